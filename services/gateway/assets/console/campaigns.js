import { byId, el } from "../common/dom.js";
import { t } from "../common/language.js";
import { askForCampaign } from "./campaign-dialog.js";
import { run, send } from "./frame.js";
import { showList } from "./parts.js";

const COLUMNS = [
  [t("admin-name"), ({ id, name }) => el("a.name", { href: `/admin/campaigns/${id}` }, name)],
  [t("admin-description"), ({ description }) => el("span.clipped", {}, description)],
];

async function create(fields) {
  location.assign(`/admin/campaigns/${(await send("POST", "/campaigns", fields)).id}`);
}

run(() => {
  byId("add").onclick = () => askForCampaign({}, create);
  const ifEmpty = t("admin-no-campaigns");
  return showList(byId("list"), "/campaigns", {}, COLUMNS, ifEmpty);
});
