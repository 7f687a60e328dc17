// Searching orders, and those for which a refund is due.

import { badge, byId, el } from "../common/dom.js";
import { count, money } from "../common/format.js";
import { confirmThen, read, run, send } from "./frame.js";
import { adminButton, boughtAs, filterOf, linkTo, orderBadge, showList, when } from "./parts.js";
import { hasFailedRefund, owedOf } from "./refund.js";

const owed = (order) => order.payments.filter((payment) => owedOf(payment) > 0);
const isDisputed = ({ disputes = [] }) => disputes.some(({ state }) => state === "open");

const COLUMNS = [
  ["Order", (order) => linkTo(order.sale_id, order.id)],
  [
    "Status",
    (order) =>
      el(
        "span.row",
        {},
        orderBadge(order.status),
        owed(order).map((each) => badge(`${money(owedOf(each), each.currency)} owed`, "bad")),
        hasFailedRefund(order) && badge("Refund failed", "bad"),
        isDisputed(order) && badge("Disputed", "bad"),
        order.needs_details && order.status === "paid" && badge("No details yet", "warn"),
      ),
  ],
  [
    "Customer",
    ({ address, email, buyer }) =>
      el("span.prose", {}, [address?.name, email ?? buyer ?? "Erased"].filter(Boolean).join("\n")),
  ],
  ["Item", boughtAs],
  ["Quantity", (order) => count(order.quantity)],
  ["Total", (order) => money(order.amount, order.currency)],
  ["Placed", (order) => when(order.created_at)],
];

async function showSaleTools(path, showOrders) {
  const sale = await read(path);
  const exportLink = (name) =>
    el("a.button", { href: `/api/v1/admin${path}/${name}.csv`, download: true }, `Export ${name}`);
  const fulfilAll = () =>
    confirmThen({
      title: "Fulfil all paid orders?",
      text: `Every paid order of “${sale.item.name}” is noted as shipped or handed over, whatever the filter.`,
      yes: "Fulfil them",
      action: () => send("POST", `${path}/all-orders/fulfil`).then(showOrders),
    });
  byId("scope").append(el("a", { href: `/admin${path}` }, sale.item.name));
  byId("actions").append(
    exportLink("orders"),
    exportLink("payments"),
    adminButton("Fulfil all paid", fulfilAll),
  );
}

run(async () => {
  const { q, status } = filterOf(byId("filter"));
  const isRefunds = location.pathname === "/admin/refunds";
  const path = location.pathname.match(/\/sales\/\d+/)?.[0] ?? "";
  const filter = { q: q?.trim(), status, refund_due: isRefunds };
  const showOrders = () =>
    showList(
      byId("list"),
      `${path}/orders`,
      filter,
      COLUMNS,
      isRefunds ? "No refund is due." : "No order matches.",
    );
  await Promise.all([showOrders(), path && showSaleTools(path, showOrders)]);
});
