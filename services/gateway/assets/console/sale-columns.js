// A sale in a table.

import { el } from "../common/dom.js";
import { count, money } from "../common/format.js";
import { saleBadges, when } from "./parts.js";

export const SALE_COLUMNS = [
  ["Item", (sale) => el("a.name", { href: `/admin/sales/${sale.id}` }, sale.item.name)],
  ["State", (sale) => el("span.row", {}, saleBadges(sale))],
  ["Starts", (sale) => when(sale.starts_at, sale.time_zone)],
  ["Price", (sale) => money(sale.price, sale.currency)],
  ["Available", (sale) => count(sale.remaining)],
  ["Held", (sale) => count(sale.held)],
  ["Sold", (sale) => count(sale.sold)],
];
