import { byId, el } from "../common/dom.js";
import { t } from "../common/language.js";
import { run } from "./frame.js";
import { showList } from "./parts.js";

const COLUMNS = [
  [
    t("admin-name"),
    (item) =>
      el(
        "span.row",
        {},
        item.image_url && el("img.thumbnail", { src: item.image_url, alt: "" }),
        el("strong", {}, item.name),
      ),
  ],
  [t("admin-description"), (item) => el("span.clipped", {}, item.description)],
  [
    t("admin-actions"),
    (item) =>
      el(
        "span.row.for-admins",
        {},
        el("a.button", { href: `/admin/items/${item.id}` }, t("admin-edit")),
        el("a.button", { href: `/admin/sales/new?item=${item.id}` }, t("admin-put-on-sale")),
      ),
  ],
];

run(() => showList(byId("list"), "/items", {}, COLUMNS, t("admin-no-items")));
