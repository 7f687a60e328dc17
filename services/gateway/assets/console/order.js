// One order: its facts, payments, history and messages, and what can be done to it.

import { byId, el, facts, fill, setText } from "../common/dom.js";
import { count, money } from "../common/format.js";
import { keepDoing } from "../common/time.js";
import { showDeliveries } from "./delivery-list.js";
import { confirmThen, explain, read, run, send } from "./frame.js";
import { exchangeFields, exchangeRequest, shipmentFields } from "./order-fields.js";
import { addressLines, adminButton, field, orderBadge, table, when, words } from "./parts.js";
import {
  hasFailedRefund,
  owedOf,
  RETURNS,
  refundFields,
  refundRequest,
  returnsOf,
} from "./refund.js";

const path = location.pathname.replace("/admin", "");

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
    "This notes that it has been shipped or handed over. With a tracking number, the buyer is told.",
    shipmentFields,
    (values) => values,
  ],
  [
    "fulfil",
    "Correct the tracking",
    (order) => order.status === "fulfilled",
    "The buyer is told the new number.",
    shipmentFields,
    (values) => values,
  ],
  [
    "exchange",
    "Exchange",
    (order, sale) =>
      ["unpaid", "paid", "fulfilled"].includes(order.status) && sale.variants.length > 1,
    "The order gets another variant and keeps its amount. A fulfilled one has to be sent again.",
    exchangeFields,
    exchangeRequest,
  ],
  [
    "refund",
    "Refund",
    (order) => ["paid", "fulfilled"].includes(order.status),
    "With no amount and no units, it refunds all that is left, and the order ends.",
    refundFields,
    refundRequest,
  ],
  [
    "retry-refund",
    "Retry the refund",
    hasFailedRefund,
    "The provider is asked again to send what has failed.",
  ],
  [
    "mark-refunded",
    "Mark as paid back",
    (order) =>
      hasFailedRefund(order) || order.payments.some((each) => owedOf(each) > 0 && !each.provider),
    "This records that you have returned all that was owed.",
  ],
];

const PAYMENTS = [
  ["Payment", (payment) => payment.id],
  ["Amount", (payment) => money(payment.amount, payment.currency)],
  ["Through", (payment) => payment.provider],
  ["State", (payment) => words(payment.state)],
  ["Received", (payment) => when(payment.received_at)],
];

const HISTORY = [
  ["When", (entry) => when(entry.at)],
  ["What", (entry) => words(entry.action)],
  ["Status", (entry) => orderBadge(entry.status)],
  ["By", (entry) => entry.actor.replace("operator:", "operator ")],
];

function actionButton(order, sale, [route, label, , text, fields, body]) {
  const action = async (values) =>
    send("POST", `${path}/${route}`, body?.(values, order)).then(show);
  const danger = route === "cancel" || route === "refund";
  return adminButton(label, () =>
    confirmThen({
      title: `${label}?`,
      text,
      fields: fields?.(order, sale),
      yes: "Confirm",
      danger,
      action,
    }),
  );
}

function detailFacts({ address, answers = {}, terms_accepted_at, needs_details }, sale) {
  const label = (key) => sale.checkout?.questions.find((each) => each.key === key)?.label ?? key;
  const answer = (one) => (one === true ? "Yes" : one === false ? "No" : one);
  return [
    ["The buyer's details", needs_details && "Not given yet"],
    ["Delivery to", address && el("span.prose", {}, addressLines(address))],
    ["Phone", address?.phone],
    ...Object.entries(answers).map(([key, value]) => [
      label(key),
      [value].flat().map(answer).join(", "),
    ]),
    ["Terms accepted", when(terms_accepted_at)],
  ];
}

function amountFacts({ amount, shipping_amount, tax_amount, tax, refunds = [], currency }) {
  const refund = (each) => [
    money(each.amount, currency),
    each.quantity > 0 && `${count(each.quantity)} taken back`,
    each.reason,
  ];
  return [
    ["Total", money(amount, currency)],
    ["Of that, shipping", shipping_amount > 0 && money(shipping_amount, currency)],
    [`Of that, ${tax?.percent}% tax`, tax && money(tax_amount, currency)],
    ...refunds.map((each) => ["Refunded", refund(each).filter(Boolean).join(" · ")]),
  ];
}

let isSending = false;

async function show() {
  const order = await read(path);
  const sale = await read(`/sales/${order.sale_id}`);
  setText(byId("number"), order.id);
  fill(byId("status"), orderBadge(order.status));
  fill(
    byId("actions"),
    ACTIONS.filter(([, , applies]) => applies(order, sale)).map((each) =>
      actionButton(order, sale, each),
    ),
    order.paid_at &&
      order.amount > 0 &&
      el("a.button", { href: `/api/v1/admin${path}/receipt` }, "Receipt"),
  );
  const lines = [
    ["Sale", el("a", { href: `/admin/sales/${sale.id}` }, sale.item.name)],
    ["Bought as", order.item_name !== sale.item.name && order.item_name],
    ["Variant", order.variant_name || null],
    ["SKU", order.sku],
    ["Quantity", count(order.quantity)],
    ...amountFacts(order),
    ["Buyer", order.buyer ? `${order.buyer} (${order.buyer_kind})` : "Erased"],
    ["Email", order.email],
    ...detailFacts(order, sale),
    ["Carrier", order.shipment?.carrier || null],
    ["Tracking number", order.shipment?.tracking_number],
    ["Payment refused", order.payment_error],
    ["Pay by", isUnpaid(order) && when(order.pay_by)],
    ["From the", order.source !== "purchase" && words(order.source)],
    ["Share", order.share && money(order.share, order.currency)],
    ...order.codes.map(({ code, redeemed_at, refunded_at }) => [
      refunded_at ? "Code, refunded" : redeemed_at ? `Code, redeemed ${when(redeemed_at)}` : "Code",
      code,
    ]),
    ["Rejected as", order.reason && words(order.reason)],
    ...Object.entries(order.metadata).map(([name, value]) => [`From the buyer: ${name}`, value]),
  ];
  fill(byId("facts"), facts(lines));
  fill(byId("payments"), table(PAYMENTS, order.payments, "No payment."));
  const returns = returnsOf(order);
  fill(byId("returns"), table(RETURNS, returns)).parentElement.hidden = returns.length === 0;
  isSending = returns.some(({ state }) => state === "due" || state === "pending");
  fill(byId("history"), table(HISTORY, order.history));
  const noLog = (error) => fill(byId("deliveries"), el("p.empty", {}, explain(error)));
  showDeliveries(byId("deliveries"), { sale_id: sale.id, order_id: order.id }).catch(noLog);
}

run(async () => {
  await show();
  keepDoing(
    async () => isSending && show(),
    () => 2000,
  );
});
