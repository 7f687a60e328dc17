// One order: its facts, payments, history and messages, and what can be done to it.

import { byId, el, facts, fill, setText } from "../common/dom.js";
import { count, money } from "../common/format.js";
import { t } from "../common/language.js";
import { keepDoing } from "../common/time.js";
import { showDeliveries } from "./delivery-list.js";
import { confirmThen, explain, read, run, send } from "./frame.js";
import {
  actorName,
  buyerKindName,
  changeName,
  paymentStateName,
  reasonName,
  sourceName,
} from "./names.js";
import { exchangeFields, exchangeRequest, shipmentFields } from "./order-fields.js";
import { addressLines, adminButton, field, orderBadge, table, when } from "./parts.js";
import {
  hasFailedRefund,
  owedOf,
  RETURNS,
  refundFields,
  refundRequest,
  returnsOf,
} from "./refund.js";
import { showSignIns } from "./sign-in-history.js";
import { toSeconds, understood } from "./typed.js";

const path = location.pathname.replace("/admin", "");

const isUnpaid = (order) => order.status === "unpaid";

/** Each with its route, its label, its question, when it applies and what it does; some with a field, and the body made from it. */
const ACTIONS = [
  [
    "mark-paid",
    t("admin-mark-paid"),
    t("admin-mark-paid-title"),
    (order) => isUnpaid(order) || order.status === "expired",
    t("admin-mark-paid-hint"),
  ],
  [
    "extend",
    t("admin-extend"),
    t("admin-extend-title"),
    isUnpaid,
    t("admin-extend-hint"),
    () =>
      field(
        t("admin-more-minutes"),
        el("input", {
          name: "minutes",
          value: 15,
          required: true,
        }),
      ),
    ({ minutes }, order) => ({
      pay_by: new Date(
        Date.parse(order.pay_by) + toSeconds(minutes, "minutes", t("admin-more-minutes")) * 1000,
      ).toISOString(),
    }),
  ],
  ["cancel", t("admin-cancel"), t("admin-cancel-title"), isUnpaid, t("admin-cancel-hint")],
  [
    "fulfil",
    t("admin-fulfil"),
    t("admin-fulfil-title"),
    (order) => order.status === "paid",
    t("admin-fulfil-hint"),
    shipmentFields,
    (values) => values,
  ],
  [
    "fulfil",
    t("admin-correct-tracking"),
    t("admin-correct-tracking-title"),
    (order) => order.status === "fulfilled",
    t("admin-correct-tracking-hint"),
    shipmentFields,
    (values) => values,
  ],
  [
    "exchange",
    t("admin-exchange"),
    t("admin-exchange-title"),
    (order, sale) =>
      ["unpaid", "paid", "fulfilled"].includes(order.status) && sale.variants.length > 1,
    t("admin-exchange-hint"),
    exchangeFields,
    exchangeRequest,
  ],
  [
    "refund",
    t("admin-refund"),
    t("admin-refund-title"),
    (order) => ["paid", "fulfilled"].includes(order.status),
    t("admin-refund-hint"),
    refundFields,
    refundRequest,
  ],
  [
    "retry-refund",
    t("admin-retry-refund"),
    t("admin-retry-refund-title"),
    hasFailedRefund,
    t("admin-retry-refund-hint"),
  ],
  [
    "mark-refunded",
    t("admin-mark-refunded"),
    t("admin-mark-refunded-title"),
    (order) =>
      hasFailedRefund(order) || order.payments.some((each) => owedOf(each) > 0 && !each.provider),
    t("admin-mark-refunded-hint"),
  ],
];

const PAYMENTS = [
  [t("admin-payment"), (payment) => payment.id],
  [t("admin-amount"), (payment) => money(payment.amount, payment.currency)],
  [t("admin-provider"), (payment) => payment.provider],
  [t("admin-state"), (payment) => paymentStateName(payment.state)],
  [t("admin-received"), (payment) => when(payment.received_at)],
];

const HISTORY = [
  [t("admin-when"), (entry) => when(entry.at)],
  [t("admin-what"), (entry) => changeName(entry.action)],
  [t("admin-status"), (entry) => orderBadge(entry.status)],
  [t("admin-actor"), (entry) => actorName(entry.actor)],
];

function actionButton(order, sale, [route, label, title, , text, fields, body]) {
  const action = async (values) =>
    send("POST", `${path}/${route}`, await understood(() => body?.(values, order))).then(show);
  const danger = route === "cancel" || route === "refund";
  return adminButton(label, () =>
    confirmThen({
      title,
      text,
      fields: fields?.(order, sale),
      yes: t("admin-confirm"),
      danger,
      action,
    }),
  );
}

function detailFacts({ address, answers = {}, terms_accepted_at, needs_details }, sale) {
  const label = (key) => sale.checkout?.questions.find((each) => each.key === key)?.label ?? key;
  const answer = (one) => (one === true ? t("admin-yes") : one === false ? t("admin-no") : one);
  return [
    [t("admin-buyer-details"), needs_details && t("admin-not-given")],
    [t("admin-delivery-to"), address && el("span.prose", {}, addressLines(address))],
    [t("admin-phone"), address?.phone],
    ...Object.entries(answers).map(([key, value]) => [
      label(key),
      [value].flat().map(answer).join(", "),
    ]),
    [t("admin-terms-accepted"), when(terms_accepted_at)],
  ];
}

function amountFacts({ amount, shipping_amount, tax_amount, tax, refunds = [], currency }) {
  const refund = (each) => [
    money(each.amount, currency),
    each.quantity > 0 && t("admin-taken-back", { units: count(each.quantity) }),
    each.reason,
  ];
  return [
    [t("admin-total"), money(amount, currency)],
    [t("admin-of-that-shipping"), shipping_amount > 0 && money(shipping_amount, currency)],
    [t("admin-of-that-tax", { percent: Number(tax?.percent) }), tax && money(tax_amount, currency)],
    ...refunds.map((each) => [
      t("admin-refunded-amount"),
      refund(each).filter(Boolean).join(" · "),
    ]),
  ];
}

let isSending = false;

async function show() {
  const order = await read(path);
  const sale = await read(`/sales/${order.sale_id}`);
  setText(byId("number"), t("admin-order-number", { number: order.id }));
  fill(byId("status"), orderBadge(order.status));
  fill(
    byId("actions"),
    ACTIONS.filter(([, , , applies]) => applies(order, sale)).map((each) =>
      actionButton(order, sale, each),
    ),
    order.paid_at &&
      order.amount > 0 &&
      el("a.button", { href: `/api/v1/admin${path}/receipt` }, t("admin-receipt")),
  );
  const lines = [
    [t("admin-sale"), el("a", { href: `/admin/sales/${sale.id}` }, sale.item.name)],
    [t("admin-bought-as"), order.item_name !== sale.item.name && order.item_name],
    [t("admin-variant"), order.variant_name || null],
    [t("admin-sku"), order.sku],
    [t("admin-quantity"), count(order.quantity)],
    ...amountFacts(order),
    [
      t("admin-buyer"),
      order.buyer ? `${order.buyer} (${buyerKindName(order.buyer_kind)})` : t("admin-erased"),
    ],
    [t("admin-email"), order.email],
    ...detailFacts(order, sale),
    [t("admin-carrier"), order.shipment?.carrier || null],
    [t("admin-tracking-number"), order.shipment?.tracking_number],
    [t("admin-payment-refused"), order.payment_error],
    [t("admin-pay-by"), isUnpaid(order) && when(order.pay_by)],
    [t("admin-source"), order.source !== "purchase" && sourceName(order.source)],
    [t("admin-share"), order.share && money(order.share, order.currency)],
    ...order.codes.map(({ code, redeemed_at, refunded_at }) => [
      refunded_at
        ? t("admin-code-refunded")
        : redeemed_at
          ? t("admin-code-redeemed", { time: when(redeemed_at) })
          : t("admin-code"),
      code,
    ]),
    [t("admin-rejected-as"), order.reason && reasonName(order.reason)],
    ...Object.entries(order.metadata).map(([name, value]) => [
      t("admin-from-buyer", { name }),
      value,
    ]),
  ];
  fill(byId("facts"), facts(lines));
  fill(byId("payments"), table(PAYMENTS, order.payments, t("admin-no-payments")));
  const returns = returnsOf(order);
  fill(byId("returns"), table(RETURNS, returns)).parentElement.hidden = returns.length === 0;
  isSending = returns.some(({ state }) => state === "due" || state === "pending");
  fill(byId("history"), table(HISTORY, order.history));
  const noLog = (error) => fill(byId("deliveries"), el("p.empty", {}, explain(error)));
  showDeliveries(byId("deliveries"), { sale_id: sale.id, order_id: order.id }).catch(noLog);
  showSignIns(byId("sign-ins"), order.buyer).catch((error) =>
    fill(byId("sign-ins"), el("p.empty", {}, explain(error))),
  );
}

run(async () => {
  await show();
  keepDoing(
    async () => isSending && show(),
    () => 2000,
  );
});
