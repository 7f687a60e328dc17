// Searching orders, and those for which a refund is due.

import { withQuery } from "../common/api.js";
import { badge, byId, el } from "../common/dom.js";
import { count, money } from "../common/format.js";
import { t } from "../common/language.js";
import { confirmThen, read, run, send } from "./frame.js";
import { adminButton, boughtAs, filterOf, linkTo, orderBadge, showList, when } from "./parts.js";
import { hasFailedRefund, owedOf } from "./refund.js";

const owed = (order) => order.payments.filter((payment) => owedOf(payment) > 0);
const isDisputed = ({ disputes = [] }) => disputes.some(({ state }) => state === "open");

const COLUMNS = [
  [t("admin-order"), (order) => linkTo(order.sale_id, order.id)],
  [
    t("admin-status"),
    (order) =>
      el(
        "span.row",
        {},
        orderBadge(order.status),
        owed(order).map((each) =>
          badge(t("admin-owed", { amount: money(owedOf(each), each.currency) }), "bad"),
        ),
        hasFailedRefund(order) && badge(t("admin-refund-failed"), "bad"),
        isDisputed(order) && badge(t("admin-disputed"), "bad"),
        order.needs_details && order.status === "paid" && badge(t("admin-no-details"), "warn"),
      ),
  ],
  [
    t("admin-customer"),
    ({ customer_name, email, buyer }) =>
      el(
        "span.prose",
        {},
        [customer_name, email ?? buyer ?? t("admin-erased")].filter(Boolean).join("\n"),
      ),
  ],
  [t("admin-item"), boughtAs],
  [t("admin-quantity"), (order) => count(order.quantity)],
  [t("admin-total"), (order) => el("span.amount", {}, money(order.amount, order.currency))],
  [t("admin-placed"), (order) => when(order.created_at)],
];

async function showSaleTools(path, showOrders) {
  const sale = await read(path);
  const exportLink = (name, label) =>
    el("a.button", { href: `/api/v1/admin${path}/${name}.csv`, download: true }, label);
  const fulfilAll = () =>
    confirmThen({
      title: t("admin-fulfil-all-title"),
      text: t("admin-fulfil-all-hint", { name: sale.item.name }),
      yes: t("admin-fulfil-all-yes"),
      action: () => send("POST", `${path}/all-orders/fulfil`).then(showOrders),
    });
  byId("scope").append(el("a", { href: `/admin${path}` }, sale.item.name));
  byId("actions").append(
    exportLink("orders", t("admin-export-orders")),
    exportLink("payments", t("admin-export-payments")),
    adminButton(t("admin-fulfil-all"), fulfilAll),
  );
}

run(async () => {
  const { q, status } = filterOf(byId("filter"));
  const isRefunds = location.pathname === "/admin/refunds";
  const path = location.pathname.match(/\/sales\/\d+/)?.[0] ?? "";
  const filter = { status, refund_due: isRefunds };
  const text = q?.trim();
  // A whole id or e-mail has an index. Anything else has to be looked for in every order.
  if (text) {
    const { items } = await send("GET", withQuery(`${path}/orders`, { q: text, limit: 1 }));
    filter[items.length ? "q" : "customer"] = text;
  }
  const showOrders = () =>
    showList(
      byId("list"),
      `${path}/orders`,
      filter,
      COLUMNS,
      isRefunds ? t("admin-no-refunds") : t("admin-no-orders"),
    );
  await Promise.all([showOrders(), path && showSaleTools(path, showOrders)]);
});
