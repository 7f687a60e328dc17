import { byId } from "../common/dom.js";
import { t } from "../common/language.js";
import { run } from "./frame.js";
import { actorName, logActionName } from "./names.js";
import { linkTo, showList, when } from "./parts.js";

const COLUMNS = [
  [t("admin-when"), (entry) => when(entry.at)],
  [t("admin-who"), (entry) => (entry.operator === "system" ? actorName("system") : entry.operator)],
  [t("admin-what"), (entry) => logActionName(entry.action)],
  [t("admin-about"), (entry) => linkTo(entry.sale_id, entry.order_id)],
  [t("admin-detail"), (entry) => entry.detail || null],
];

run(() => {
  const filter = { sale_id: new URLSearchParams(location.search).get("sale") };
  return showList(byId("list"), "/log", filter, COLUMNS, t("admin-log-empty"));
});
