// An order, with what its buyer can do about it.

import { call, get, pathOf, patiently } from "../common/api.js";
import { ask, badge, el, facts, fill, notify, setText } from "../common/dom.js";
import { count, dateTime, money } from "../common/format.js";
import { ORDER_STATES } from "../common/states.js";
import { now, onReturn } from "../common/time.js";
import { amountFacts } from "./amounts.js";
import { hasCheckout, payButtons, showCheckout } from "./checkout.js";
import { t } from "./language.js";
import { timeLeft } from "./parts.js";
import { explain } from "./refusals.js";

const LEADS = {
  queued: () => t("You are in. We are confirming your order."),
  unpaid: () => t("It is reserved for you. Pay in time to keep it."),
  paid: () => t("It is yours. Thank you!"),
  fulfilled: () => t("The shop has shipped it or handed it over."),
  cancelled: () => t("This order was cancelled."),
  expired: () => t("It was not paid in time, so it is no longer reserved."),
  refunded: () => t("Whatever you paid for it will be returned to you."),
  rejected: () =>
    t("We are sorry: we accepted your order, but could not keep it. You owe nothing."),
};

const SOURCES = {
  waiting_list: () => t("Your turn has come."),
  raffle: () => t("You have won the raffle!"),
};

const isOwned = ({ status }) => status === "paid" || status === "fulfilled";

/** @param {any} order */
export function leadOf(order) {
  const news = (order.status === "unpaid" || isOwned(order)) && SOURCES[order.source]?.();
  return [news, LEADS[order.status]()].filter(Boolean).join(" ");
}

const READ_UNPAID_EVERY_MS = 20000;
const readAt = new Map();
// The buyer may be back from paying in another tab.
onReturn(() => readAt.clear());

/** Whether to read it again now. Each read reaches the database, so they are few. @param {any} order */
export function isWorthReading({ id, status, pay_by }) {
  const isDue = now() > Date.parse(pay_by) || now() > (readAt.get(id) ?? 0) + READ_UNPAID_EVERY_MS;
  if (isDue) readAt.set(id, now());
  return status === "queued" || (status === "unpaid" && isDue);
}

function tickDeadline(element) {
  const leftMs = Date.parse(element.dataset.payBy) - now();
  setText(element, leftMs > 0 ? timeLeft(leftMs) : t("Time is up"));
  return element;
}

setInterval(() => document.querySelectorAll("[data-pay-by]").forEach(tickDeadline), 250);

function buttons(order, sale, notice, onChange) {
  const cancel = () =>
    ask({
      title: t("Cancel this order?"),
      text: t("It goes back on sale at once, and somebody else may get it."),
      yes: t("Cancel the order"),
      no: t("Keep it"),
      danger: true,
      action: () => patiently(() => call("POST", `${pathOf(order)}/cancel`)).then(onChange),
      explain,
    });
  return el(
    "div.actions",
    {},
    !hasCheckout(order, sale) && payButtons(pathOf(order), [undefined], notice),
    el("button.button", { type: "button", onclick: cancel }, t("Cancel")),
  );
}

/** The text shows at once, and is enough if the pictures do not come. */
function codes(order) {
  const figure = ({ code, redeemed_at, refunded_at, qr }) =>
    !refunded_at &&
    el(
      "figure.code",
      {},
      qr && !redeemed_at ? el("img", { src: qr, alt: "" }) : null,
      el("figcaption", {}, el("code", {}, code), redeemed_at && badge(t("Redeemed"), "plain")),
    );
  const list = el("div.codes", {}, order.codes.map(figure));
  get(`${pathOf(order)}/codes`).then(
    ({ items }) => fill(list, items.map(figure)),
    () => {},
  );
  return list;
}

function trackingFacts({ carrier, tracking_number, tracking_url }) {
  const link = tracking_url && el("a", { href: tracking_url }, tracking_number);
  return [
    [t("Carrier"), carrier || null],
    [t("Tracking number"), link || tracking_number],
  ];
}

/** @param {any} order @param {any} sale Missing if it is hidden now. @param {(order: any) => void} onChange */
export function orderDetails(order, sale, onChange) {
  const [label, tone] = ORDER_STATES[order.status];

  const isUnpaid = order.status === "unpaid";
  const title = sale?.items ? null : sale?.item.name;
  const notice = el("p.notice", { role: "status" });
  const checkout = order.status !== "queued" && hasCheckout(order, sale) && el("div.stack");
  if (checkout)
    showCheckout(checkout, order, onChange).catch((error) => notify(notice, explain(error)));
  const refunds = (order.refunds ?? []).flatMap(({ amount, reason }) => [
    [t("Refunded"), money(amount, order.currency)],
    [t("Reason"), reason],
  ]);
  // While the address is missing, the form has the amounts.
  const hasAmounts = !(isUnpaid && order.needs_details && sale?.checkout?.shipping.length);
  return [
    el("p.row", {}, badge(t(label), tone), el("span.muted", {}, dateTime(order.created_at))),
    el("p", {}, leadOf(order)),
    isOwned(order) &&
      order.share &&
      el(
        "p.share",
        {},
        el("span.muted", {}, t("Your share")),
        el("strong", {}, money(order.share, order.currency)),
      ),
    isOwned(order) &&
      order.codes.length > 0 && [
        codes(order),
        el("a.button", { href: `/api/v1${pathOf(order)}/tickets` }, t("Print them")),
      ],
    facts([
      [
        t("Time left to pay"),
        isUnpaid && tickDeadline(el("strong", { "data-pay-by": order.pay_by, role: "timer" })),
      ],
      [t("Product"), order.item_name !== title && (order.item_name || null)],
      [t("Option"), order.variant_name || null],
      [t("Quantity"), count(order.quantity)],
      ...(hasAmounts ? amountFacts(order, order.currency) : []),
      ...refunds,
      [t("Owed back to you"), order.refund_due > 0 && money(order.refund_due, order.currency)],
      ...trackingFacts(order.shipment ?? {}),
      [t("Order"), order.id],
    ]),
    checkout,
    order.paid_at &&
      order.amount > 0 &&
      el("a.button", { href: `/api/v1${pathOf(order)}/receipt` }, t("Receipt")),
    isUnpaid && buttons(order, sale, notice, onChange),
    notice,
  ];
}
