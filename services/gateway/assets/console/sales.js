import { byId } from "../common/dom.js";
import { t } from "../common/language.js";
import { run } from "./frame.js";
import { keepShowingHealth } from "./health.js";
import { showList } from "./parts.js";
import { SALE_COLUMNS } from "./sale-columns.js";

run(() => {
  keepShowingHealth(byId("health"));
  return showList(byId("list"), "/sales", {}, SALE_COLUMNS, t("admin-no-sales"));
});
