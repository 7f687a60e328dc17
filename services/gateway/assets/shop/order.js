// An order, with what its buyer can do about it.

import { call, get, pathOf, patiently } from "../common/api.js";
import { ask, badge, el, facts, fill, notify, setText } from "../common/dom.js";
import { count, dateTime, money } from "../common/format.js";
import { t } from "../common/language.js";
import { ORDER_TONES } from "../common/states.js";
import { now, onReturn } from "../common/time.js";
import { amountFacts } from "./amounts.js";
import { hasCheckout, payButtons, showCheckout } from "./checkout.js";
import { timeLeft } from "./parts.js";
import { explain } from "./refusals.js";

const LABELS = {
  queued: () => t("confirming"),
  unpaid: () => t("awaiting-payment"),
  paid: () => t("paid"),
  fulfilled: () => t("fulfilled"),
  cancelled: () => t("cancelled"),
  expired: () => t("expired"),
  refunded: () => t("refunded"),
  rejected: () => t("not-completed"),
};

const LEADS = {
  queued: () => t("you-are-in"),
  unpaid: () => t("reserved"),
  paid: () => t("it-is-yours"),
  fulfilled: () => t("shop-shipped-or-handed-over"),
  cancelled: () => t("this-order-was-cancelled"),
  expired: () => t("was-not-paid-in-time"),
  refunded: () => t("whatever-paid-will-returned"),
  rejected: () => t("we-are-sorry"),
};

const SOURCES = {
  waiting_list: () => t("your-turn-has-come"),
  raffle: () => t("won-raffle"),
};

const isOwned = ({ status }) => status === "paid" || status === "fulfilled";

/** Nothing was bought, so it is not called paid. */
const isGift = (order) =>
  order.status === "paid" &&
  order.amount === 0 &&
  order.source === "purchase" &&
  !order.needs_details;

/** Its badge and its lead. */
function giftWords({ share, codes }) {
  if (share) return [t("opened"), t("lucky-share-red-packet-yours")];
  return [
    t("claimed"),
    codes.length ? t("yours-show-or-enter-code-redeem") : t("yours-there-nothing-pay"),
  ];
}

/** @param {any} order */
export function leadOf(order) {
  if (isGift(order)) return giftWords(order)[1];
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
  setText(element, leftMs > 0 ? timeLeft(leftMs) : t("time-is-up"));
  return element;
}

setInterval(() => document.querySelectorAll("[data-pay-by]").forEach(tickDeadline), 250);

function buttons(order, sale, notice, onChange) {
  const cancel = () =>
    ask({
      title: t("cancel-this-order"),
      text: t("goes-back-on-sale-at"),
      yes: t("cancel-the-order"),
      no: t("keep-it"),
      danger: true,
      action: () => patiently(() => call("POST", `${pathOf(order)}/cancel`)).then(onChange),
      explain,
    });
  return el(
    "div.actions",
    {},
    !hasCheckout(order, sale) && payButtons(pathOf(order), [undefined], notice),
    el("button.button", { type: "button", onclick: cancel }, t("cancel")),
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
      el("figcaption", {}, el("code", {}, code), redeemed_at && badge(t("redeemed"), "plain")),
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
    [t("carrier"), carrier || null],
    [t("tracking-number"), link || tracking_number],
  ];
}

/** @param {any} order @param {any} sale Missing if it is hidden now. @param {(order: any) => void} onChange */
export function orderDetails(order, sale, onChange) {
  const tone = ORDER_TONES[order.status];

  const isUnpaid = order.status === "unpaid";
  const title = sale?.items ? null : sale?.item.name;
  const notice = el("p.notice", { role: "status" });
  const checkout = order.status !== "queued" && hasCheckout(order, sale) && el("div.stack");
  if (checkout)
    showCheckout(checkout, order, onChange).catch((error) => notify(notice, explain(error)));
  const refunds = (order.refunds ?? []).flatMap(({ amount, reason }) => [
    [t("refunded"), money(amount, order.currency)],
    [t("reason"), reason],
  ]);
  // While the address is missing, the form has the amounts.
  const hasAmounts =
    !isGift(order) && !(isUnpaid && order.needs_details && sale?.checkout?.shipping.length);
  return [
    el(
      "p.row",
      {},
      badge(isGift(order) ? giftWords(order)[0] : LABELS[order.status](), tone),
      el("span.muted", {}, dateTime(order.created_at)),
    ),
    el("p", {}, leadOf(order)),
    isOwned(order) &&
      order.share &&
      el(
        "p.share.packet",
        {},
        el("span.muted", {}, t("your-share")),
        el("strong", {}, money(order.share, order.currency)),
      ),
    isOwned(order) &&
      order.codes.length > 0 && [
        codes(order),
        el("a.button", { href: `/api/v1${pathOf(order)}/tickets` }, t("print-them")),
      ],
    facts([
      [
        t("time-left-to-pay"),
        isUnpaid && tickDeadline(el("strong", { "data-pay-by": order.pay_by, role: "timer" })),
      ],
      [t("product"), order.item_name !== title && (order.item_name || null)],
      [sale?.variant_label ?? t("option"), order.variant_name || null],
      [t("quantity"), (!isGift(order) || order.quantity > 1) && count(order.quantity)],
      ...(hasAmounts ? amountFacts(order, order.currency) : []),
      ...refunds,
      [t("owed-back-to-you"), order.refund_due > 0 && money(order.refund_due, order.currency)],
      ...trackingFacts(order.shipment ?? {}),
      [t("order"), order.id],
    ]),
    checkout,
    order.paid_at &&
      order.amount > 0 &&
      el("a.button", { href: `/api/v1${pathOf(order)}/receipt` }, t("receipt")),
    isUnpaid && buttons(order, sale, notice, onChange),
    notice,
  ];
}
