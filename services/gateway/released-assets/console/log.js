import { byId } from "../common/dom.js";
import { run } from "./frame.js";
import { linkTo, showList, when, words } from "./parts.js";

const COLUMNS = [
  ["When", (entry) => when(entry.at)],
  ["Who", (entry) => entry.operator],
  ["What", (entry) => words(entry.action)],
  ["About", (entry) => linkTo(entry.sale_id, entry.order_id)],
  ["Detail", (entry) => entry.detail || null],
];

run(() => {
  const filter = { sale_id: new URLSearchParams(location.search).get("sale") };
  return showList(byId("list"), "/log", filter, COLUMNS, "Nothing has been done yet.");
});
