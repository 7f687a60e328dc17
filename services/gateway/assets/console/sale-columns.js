// A sale in a table.

import { el } from "../common/dom.js";
import { count, money } from "../common/format.js";
import { t } from "../common/language.js";
import { pictureOf } from "../common/products.js";
import { saleBadges, when } from "./parts.js";

function nameOf(sale) {
  const src = pictureOf(sale).image_url;
  return el(
    "a.name.pictured",
    { href: `/admin/sales/${sale.id}` },
    src && el("img.thumbnail", { loading: "lazy", src, alt: "" }),
    sale.item.name,
  );
}

export const START_COLUMN = [t("admin-starts"), (sale) => when(sale.starts_at, sale.time_zone)];

export const SALE_COLUMNS = [
  [t("admin-item"), nameOf],
  [t("admin-state"), (sale) => el("span.row", {}, saleBadges(sale))],
  START_COLUMN,
  [t("admin-price"), (sale) => money(sale.packet_total ?? sale.price, sale.currency)],
  [t("admin-available"), (sale) => count(sale.remaining)],
  [t("admin-held"), (sale) => count(sale.held)],
  [t("admin-sold"), (sale) => count(sale.sold)],
];
