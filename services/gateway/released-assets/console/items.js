import { byId, el } from "../common/dom.js";
import { run } from "./frame.js";
import { showList } from "./parts.js";

const COLUMNS = [
  [
    "Name",
    (item) =>
      el(
        "span.row",
        {},
        item.image_url && el("img.thumbnail", { src: item.image_url, alt: "" }),
        el("strong", {}, item.name),
      ),
  ],
  ["Description", (item) => el("span.clipped", {}, item.description)],
  [
    "Actions",
    (item) =>
      el(
        "span.row.for-admins",
        {},
        el("a.button", { href: `/admin/items/${item.id}` }, "Edit"),
        el("a.button", { href: `/admin/sales/new?item=${item.id}` }, "Put on sale"),
      ),
  ],
];

run(() => showList(byId("list"), "/items", {}, COLUMNS, "There is no item yet."));
