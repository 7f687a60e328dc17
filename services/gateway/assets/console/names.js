// What the API's values are called.

import { t } from "../common/language.js";

/** A value that only a newer server knows is still readable: `sold_out` is "sold out". */
const words = (value) => value.replace(/[._]/g, " ");

/** @param {Record<string, string>} names @returns {(value: string) => string} */
const namer =
  (names, otherwise = words) =>
  (value) =>
    Object.hasOwn(names, value) ? names[value] : otherwise(value);

const asItCame = (text) => text;

export const saleStateName = namer({
  upcoming: t("admin-sale-upcoming"),
  presale: t("admin-sale-presale"),
  open: t("admin-sale-open"),
  sold_out: t("admin-sale-sold-out"),
  paused: t("admin-sale-paused"),
  ended: t("admin-sale-ended"),
  called_off: t("admin-sale-called-off"),
});

export const orderStatusName = namer({
  queued: t("admin-order-queued"),
  unpaid: t("admin-order-unpaid"),
  paid: t("admin-order-paid"),
  fulfilled: t("admin-order-fulfilled"),
  cancelled: t("admin-order-cancelled"),
  expired: t("admin-order-expired"),
  refunded: t("admin-order-refunded"),
  rejected: t("admin-order-rejected"),
});

export const visibilityName = namer({
  unlisted: t("admin-visibility-unlisted"),
  draft: t("admin-visibility-draft"),
});

export const codesName = namer({
  generated: t("admin-codes-generated"),
  uploaded: t("admin-codes-uploaded"),
});

export const roleName = namer({
  admin: t("admin-role-admin"),
  support: t("admin-role-support"),
  door: t("admin-role-door"),
});

export const buyerKindName = namer({
  shop: t("admin-buyer-shop"),
  account: t("admin-buyer-account"),
  unspecified: t("admin-buyer-unspecified"),
});

export const sourceName = namer({
  waiting_list: t("admin-source-waiting-list"),
  raffle: t("admin-source-raffle"),
});

export const paymentStateName = namer({
  applied: t("admin-payment-applied"),
  refund_due: t("admin-payment-refund-due"),
  refunded: t("admin-payment-refunded"),
});

export const entryStatusName = namer({
  entered: t("admin-entry-entered"),
  waiting: t("admin-entry-waiting"),
  ordered: t("admin-entry-ordered"),
  withdrawn: t("admin-entry-withdrawn"),
  passed_over: t("admin-entry-passed-over"),
  closed: t("admin-entry-closed"),
});

export const audienceName = namer({
  buyers: t("admin-audience-buyers"),
  waiting_list: t("admin-audience-waiting-list"),
  entrants: t("admin-audience-entrants"),
  reminders: t("admin-audience-reminders"),
});

export const channelName = namer({
  mail: t("admin-channel-mail"),
  webhook: t("admin-channel-webhook"),
});

export const deliveryStateName = namer({
  pending: t("admin-delivery-pending"),
  sent: t("admin-delivery-sent"),
  skipped: t("admin-delivery-skipped"),
  failed: t("admin-delivery-failed"),
});

export const eventName = namer({
  created: t("admin-on-created"),
  rejected: t("admin-on-rejected"),
  paid: t("admin-on-paid"),
  cancelled: t("admin-on-cancelled"),
  expired: t("admin-on-expired"),
  fulfilled: t("admin-on-fulfilled"),
  refund_due: t("admin-on-refund-due"),
  refunded: t("admin-on-refunded"),
  partly_refunded: t("admin-on-partly-refunded"),
  refund_failed: t("admin-on-refund-failed"),
  disputed: t("admin-on-disputed"),
  updated: t("admin-on-updated"),
  exchanged: t("admin-on-exchanged"),
  shipped: t("admin-on-shipped"),
  called_off: t("admin-on-called-off"),
  checked_in: t("admin-on-checked-in"),
  check_in_undone: t("admin-on-check-in-undone"),
  announcement: t("admin-on-announcement"),
  verify_email: t("admin-on-verify-email"),
  reset_password: t("admin-on-reset-password"),
  sign_in_code: t("admin-on-sign-in-code"),
});

export const reasonName = namer({
  sold_out: t("admin-reason-sold-out"),
  insufficient_stock: t("admin-reason-insufficient-stock"),
  already_ordered: t("admin-reason-already-ordered"),
  not_started: t("admin-reason-not-started"),
  paused: t("admin-reason-paused"),
  ended: t("admin-reason-ended"),
  called_off: t("admin-reason-called-off"),
  price_changed: t("admin-reason-price-changed"),
  raffle: t("admin-reason-raffle"),
  on_waiting_list: t("admin-reason-on-waiting-list"),
  invalid_pass: t("admin-reason-invalid-pass"),
  challenge_required: t("admin-reason-challenge-required"),
  invalid_proof: t("admin-reason-invalid-proof"),
  wrong_access_code: t("admin-reason-wrong-access-code"),
  blocked: t("admin-reason-blocked"),
  too_many_lapses: t("admin-reason-too-many-lapses"),
  unverified_email: t("admin-reason-unverified-email"),
  account_too_new: t("admin-reason-account-too-new"),
  not_invited: t("admin-reason-not-invited"),
  missing_claim: t("admin-reason-missing-claim"),
  full: t("admin-reason-full"),
  invalid_request: t("admin-reason-invalid-request"),
  not_found: t("admin-reason-not-found"),
  conflict: t("admin-reason-conflict"),
  rate_limited: t("admin-reason-rate-limited"),
  unavailable: t("admin-reason-unavailable"),
});

export const changeName = namer({
  create: t("admin-history-create"),
  offer: t("admin-history-offer"),
  draw: t("admin-history-draw"),
  cancel: t("admin-history-cancel"),
  expire: t("admin-history-expire"),
  mark_paid: t("admin-history-mark-paid"),
  fulfil: t("admin-history-fulfil"),
  exchange: t("admin-history-exchange"),
  ship: t("admin-history-ship"),
  call_off: t("admin-history-call-off"),
  extend: t("admin-history-extend"),
  refund: t("admin-history-refund"),
  payment: t("admin-history-payment"),
  refund_succeeded: t("admin-history-refund-succeeded"),
  mark_refunded: t("admin-history-mark-refunded"),
  set_metadata: t("admin-history-set-metadata"),
  set_details: t("admin-history-set-details"),
  begin_payment: t("admin-history-begin-payment"),
  await_provider: t("admin-history-await-provider"),
  retry_refund: t("admin-history-retry-refund"),
  session_update: t("admin-history-session-update"),
  refund_update: t("admin-history-refund-update"),
  dispute_update: t("admin-history-dispute-update"),
  provider_outage: t("admin-history-provider-outage"),
});

export const logActionName = namer({
  "sale.create": t("admin-log-sale-create"),
  "sale.edit": t("admin-log-sale-edit"),
  "sale.add_variant": t("admin-log-sale-add-variant"),
  "sale.stock": t("admin-log-sale-stock"),
  "sale.pause": t("admin-log-sale-pause"),
  "sale.resume": t("admin-log-sale-resume"),
  "sale.halt": t("admin-log-sale-halt"),
  "sale.end": t("admin-log-sale-end"),
  "sale.call_off": t("admin-log-sale-call-off"),
  "sale.remove": t("admin-log-sale-remove"),
  "sale.list": t("admin-log-sale-list"),
  "sale.message": t("admin-log-sale-message"),
  "sale.export": t("admin-log-sale-export"),
  "sale.repair": t("admin-log-sale-repair"),
  "order.cancel": t("admin-log-order-cancel"),
  "order.mark_paid": t("admin-log-order-mark-paid"),
  "order.fulfil": t("admin-log-order-fulfil"),
  "order.exchange": t("admin-log-order-exchange"),
  "order.ship": t("admin-log-order-ship"),
  "order.call_off": t("admin-log-order-call-off"),
  "order.extend": t("admin-log-order-extend"),
  "order.refund": t("admin-log-order-refund"),
  "order.mark_refunded": t("admin-log-order-mark-refunded"),
  "order.retry_refund": t("admin-log-order-retry-refund"),
  "campaign.create": t("admin-log-campaign-create"),
  "campaign.edit": t("admin-log-campaign-edit"),
  "campaign.export": t("admin-log-campaign-export"),
  "item.create": t("admin-log-item-create"),
  "item.edit": t("admin-log-item-edit"),
  "shop.edit": t("admin-log-shop-edit"),
  "shop.list": t("admin-log-shop-list"),
  "picture.delete": t("admin-log-picture-delete"),
  "picture.upload": t("admin-log-picture-upload"),
  "code.redeem": t("admin-log-code-redeem"),
  "code.undo": t("admin-log-code-undo"),
  "buyer.erase": t("admin-log-buyer-erase"),
  "delivery.resend": t("admin-log-delivery-resend"),
  "dead_letters.discard": t("admin-log-dead-letters-discard"),
  "operator.add": t("admin-log-operator-add"),
  "operator.remove": t("admin-log-operator-remove"),
  "operator.role": t("admin-log-operator-role"),
  "operator.token": t("admin-log-operator-token"),
  "operator.sign_out": t("admin-log-operator-sign-out"),
});

const serviceName = namer({
  buyer: t("admin-actor-buyer"),
  checkout: t("admin-actor-checkout"),
  sandbox: t("admin-actor-sandbox"),
  system: t("admin-actor-system"),
});

/** @param {string} actor */
export function actorName(actor) {
  const [, name] = actor.match(/^operator:(.*)/) ?? [];
  return name ? t("admin-actor-operator", { name }) : serviceName(actor);
}

export const healthName = namer({
  up: t("admin-health-up"),
  degraded: t("admin-health-degraded"),
  down: t("admin-health-down"),
  unknown: t("admin-health-unknown"),
});

export const partName = namer(
  {
    Gateway: t("admin-part-gateway"),
    Gateways: t("admin-part-gateways"),
    "Order service": t("admin-part-order-service"),
    Database: t("admin-part-database"),
    "Notification service": t("admin-part-notification-service"),
    "Mail folder": t("admin-part-mail-folder"),
    "Mail server": t("admin-part-mail-server"),
    "Webhook receiver": t("admin-part-webhook-receiver"),
    Payments: t("admin-payments"),
  },
  asItCame,
);

const fixedDetail = namer(
  {
    "test mode: no real money moves": t("admin-health-test-mode"),
    "purchases wait in the backlog": t("admin-health-backlog"),
    "its sales are stopped": t("admin-health-sales-stopped"),
    "it has a memory or disk alarm": t("admin-health-alarm"),
    "it has dead letters": t("admin-health-dead-letters"),
    "selling goes on, and commits are slower": t("admin-health-slower"),
    "SECKILL_NOTIFICATION_URL is not set": t("admin-health-no-url"),
    "no mail reaches buyers until SECKILL_SMTP_URL is set": t("admin-mail-folder"),
    "mails and webhooks wait": t("admin-health-mails-wait"),
  },
  asItCame,
);

const AGES = {
  s: (seconds) => t("admin-seconds", { seconds }),
  min: (minutes) => t("admin-minutes", { minutes }),
  h: (hours) => t("admin-hours", { hours }),
};

function queueDetail(size, length, unit, error) {
  const [messages, age] = [Number(size), AGES[unit](Number(length))];
  return error
    ? t("admin-health-queue-error", { messages, age, error })
    : t("admin-health-queue", { messages, age });
}

const COUNTED_DETAILS = [
  [/^(\d+) running$/, (n) => t("admin-health-running", { gateways: Number(n) })],
  [/^(\d+) orders wait for a call$/, (n) => t("admin-health-calls", { orders: Number(n) })],
  [/^(\d+) orders have a failed refund$/, (n) => t("admin-health-refunds", { orders: Number(n) })],
  [/^(\d+) waiting, the oldest for (\d+) (s|min|h)(?:: (.*))?$/s, queueDetail],
];

/** The API gives these as the English of app/admin/health.rs. @param {string} detail */
export function partDetail(detail) {
  for (const [pattern, say] of COUNTED_DETAILS) {
    const found = detail.match(pattern);
    if (found) return say(...found.slice(1));
  }
  return fixedDetail(detail);
}
