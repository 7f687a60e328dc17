// One order: its facts, payments, history and messages, and what can be done to it.

import { byId, el, facts, fill, setText } from "../common/dom.js";
import { count, money } from "../common/format.js";
import { showDeliveries } from "./delivery-list.js";
import { confirmThen, explain, read, run, send } from "./frame.js";
import { adminButton, field, orderBadge, select, table, when, words } from "./parts.js";

const path = location.pathname.replace("/admin", "");

function restockField(order) {
  const choices = [
    ["true", "Put them back on sale"],
    ["false", "Take them out of the stock"],
  ];
  return field(
    "The units",
    select("restock", order.status === "paid" ? choices : choices.reverse()),
  );
}

const isUnpaid = (order) => order.status === "unpaid";

/** Each with its route, its label, when it applies and what it does; some with a field, and the body made from it. */
const ACTIONS = [
  [
    "mark-paid",
    "Mark as paid",
    (order) => isUnpaid(order) || order.status === "expired",
    "This records a payment made outside the checkout.",
  ],
  [
    "extend",
    "Extend",
    isUnpaid,
    "The buyer gets longer to pay.",
    () =>
      field(
        "More minutes",
        el("input", {
          name: "minutes",
          type: "number",
          min: 1,
          max: 100000,
          value: 15,
          required: true,
        }),
      ),
    ({ minutes }, order) => ({
      pay_by: new Date(Date.parse(order.pay_by) + minutes * 60000).toISOString(),
    }),
  ],
  ["cancel", "Cancel", isUnpaid, "Its units go back on sale at once."],
  [
    "fulfil",
    "Fulfil",
    (order) => order.status === "paid",
    "This notes that it has been shipped or handed over.",
  ],
  [
    "refund",
    "Refund",
    (order) => ["paid", "fulfilled"].includes(order.status),
    "The order ends, and its payment is listed as owed back. Your checkout, or you, must return the money.",
    restockField,
    ({ restock }) => ({ restock: restock === "true" }),
  ],
  [
    "mark-refunded",
    "Mark as paid back",
    (order) => order.refund_due > 0,
    "This records that you have returned all that was owed.",
  ],
];

const PAYMENTS = [
  ["Payment", (payment) => payment.id],
  ["Amount", (payment) => money(payment.amount, payment.currency)],
  ["State", (payment) => words(payment.state)],
  ["Received", (payment) => when(payment.received_at)],
];

const HISTORY = [
  ["When", (entry) => when(entry.at)],
  ["What", (entry) => words(entry.action)],
  ["Status", (entry) => orderBadge(entry.status)],
  ["By", (entry) => entry.actor.replace("operator:", "operator ")],
];

function actionButton(order, [route, label, , text, fields, body]) {
  const action = (values) => send("POST", `${path}/${route}`, body?.(values, order)).then(show);
  const danger = route === "cancel" || route === "refund";
  return adminButton(label, () =>
    confirmThen({
      title: `${label}?`,
      text,
      fields: fields?.(order),
      yes: "Confirm",
      danger,
      action,
    }),
  );
}

async function show() {
  const order = await read(path);
  const sale = await read(`/sales/${order.sale_id}`);
  setText(byId("number"), order.id);
  fill(byId("status"), orderBadge(order.status));
  fill(
    byId("actions"),
    ACTIONS.filter(([, , applies]) => applies(order)).map((each) => actionButton(order, each)),
  );
  const lines = [
    ["Sale", el("a", { href: `/admin/sales/${sale.id}` }, sale.item.name)],
    ["Variant", sale.variants.find(({ id }) => id === order.variant_id).name || null],
    ["SKU", order.sku],
    ["Quantity", count(order.quantity)],
    ["Total", money(order.amount, order.currency)],
    ["Buyer", order.buyer ? `${order.buyer} (${order.buyer_kind})` : "Erased"],
    ["Email", order.email],
    ["Pay by", isUnpaid(order) && when(order.pay_by)],
    ["From the", order.source !== "purchase" && words(order.source)],
    ["Share", order.share && money(order.share, order.currency)],
    ...order.codes.map(({ code, redeemed_at }) => [
      redeemed_at ? `Code, redeemed ${when(redeemed_at)}` : "Code",
      code,
    ]),
    ["Rejected as", order.reason && words(order.reason)],
    ...Object.entries(order.metadata).map(([name, value]) => [`From the buyer: ${name}`, value]),
  ];
  fill(byId("facts"), facts(lines));
  fill(byId("payments"), table(PAYMENTS, order.payments, "No payment."));
  fill(byId("history"), table(HISTORY, order.history));
  const noLog = (error) => fill(byId("deliveries"), el("p.empty", {}, explain(error)));
  showDeliveries(byId("deliveries"), { sale_id: sale.id, order_id: order.id }).catch(noLog);
}

run(show);
