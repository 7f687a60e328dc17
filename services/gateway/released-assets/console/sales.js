import { badge, byId, el } from "../common/dom.js";
import { count, money } from "../common/format.js";
import { run } from "./frame.js";
import { keepShowingHealth } from "./health.js";
import { saleBadge, showList, when } from "./parts.js";

const COLUMNS = [
  ["Item", (sale) => el("a.name", { href: `/admin/sales/${sale.id}` }, sale.item.name)],
  [
    "State",
    (sale) =>
      el(
        "span.row",
        {},
        saleBadge(sale.state),
        sale.visibility !== "public" && badge(sale.visibility, "plain"),
      ),
  ],
  ["Starts", (sale) => when(sale.starts_at, sale.time_zone)],
  ["Price", (sale) => money(sale.price, sale.currency)],
  ["Available", (sale) => count(sale.remaining)],
  ["Held", (sale) => count(sale.held)],
  ["Sold", (sale) => count(sale.sold)],
];

run(() => {
  keepShowingHealth(byId("health"));
  return showList(byId("list"), "/sales", {}, COLUMNS, "There is no sale yet.");
});
