import { byId, el } from "../common/dom.js";
import { askForCampaign } from "./campaign-dialog.js";
import { run, send } from "./frame.js";
import { showList } from "./parts.js";

const COLUMNS = [
  ["Name", ({ id, name }) => el("a.name", { href: `/admin/campaigns/${id}` }, name)],
  ["Description", ({ description }) => el("span.clipped", {}, description)],
];

async function create(fields) {
  location.assign(`/admin/campaigns/${(await send("POST", "/campaigns", fields)).id}`);
}

run(() => {
  byId("add").onclick = () => askForCampaign({}, create);
  const ifEmpty = "There is no campaign yet. A campaign groups sales, and has a page of its own.";
  return showList(byId("list"), "/campaigns", {}, COLUMNS, ifEmpty);
});
