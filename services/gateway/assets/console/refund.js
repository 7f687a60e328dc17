// The dialog that refunds an order, and the money that is on its way back.

import { badge, el } from "../common/dom.js";
import { money, toDecimal } from "../common/format.js";
import { t } from "../common/language.js";
import { field, newReference, select, when } from "./parts.js";
import { toCount, toMinorUnits } from "./typed.js";

const RESTOCK = [
  ["", t("admin-restock-unless-gone")],
  ["true", t("admin-restock-always")],
  ["false", t("admin-restock-never")],
];
const TRANSFER_STATES = {
  due: [t("admin-being-sent"), "info"],
  pending: [t("admin-on-its-way"), "info"],
  succeeded: [t("admin-paid-back"), "good"],
  failed: [t("admin-failed"), "bad"],
  dropped: [t("admin-failed-dealt-with"), "plain"],
};
const DISPUTE_STATES = {
  open: [t("admin-disputed"), "bad"],
  lost: [t("admin-dispute-lost"), "plain"],
  won: [t("admin-dispute-won"), "good"],
};

/** @param {any} payment */
export const owedOf = ({ owed, state, amount }) => owed ?? (state === "refund_due" ? amount : 0);

/** @param {any} order */
export const hasFailedRefund = ({ transfers = [] }) =>
  transfers.some(({ state }) => state === "failed");

/** @param {any} order */
export function refundFields(order) {
  const left = order.amount - (order.refunded_amount ?? 0);
  const units =
    order.quantity - (order.refunds ?? []).reduce((sum, { quantity }) => sum + quantity, 0);
  const codes = order.codes.filter(({ refunded_at }) => !refunded_at);
  const codeTick = ({ code, redeemed_at }) =>
    el(
      "label.row",
      {},
      el("input", { type: "checkbox", name: `code:${code}` }),
      code,
      redeemed_at && badge(t("admin-code-used"), "plain"),
    );
  const isProviders = order.payments.some(({ state, provider }) => state === "applied" && provider);
  return [
    el("p", {}, isProviders ? t("admin-refund-by-provider") : t("admin-refund-by-you")),
    units > 1 &&
      (codes.length
        ? el("fieldset", {}, el("legend", {}, t("admin-refund-units")), codes.map(codeTick))
        : field(t("admin-refund-units"), el("input", { name: "quantity", inputmode: "numeric" }))),
    field(
      t("admin-amount"),
      el("input", {
        name: "amount",
        inputmode: "decimal",
        placeholder: t("admin-refund-up-to", { amount: toDecimal(left, order.currency) }),
      }),
    ),
    field(t("admin-refund-reason"), el("input", { name: "reason", maxlength: 500 })),
    field(t("admin-refund-restock"), select("restock", RESTOCK)),
    el("input", { type: "hidden", name: "reference", value: newReference() }),
  ];
}

/** @param {Record<string, string>} values @param {any} order */
export function refundRequest(values, order) {
  const { amount, quantity, reason, restock, reference } = values;
  const codes = Object.keys(values)
    .filter((name) => name.startsWith("code:"))
    .map((name) => name.slice(5));
  return {
    amount: amount.trim() ? toMinorUnits(amount, order.currency, t("admin-amount")) : undefined,
    quantity: quantity ? toCount(quantity, t("admin-refund-units")) : undefined,
    codes: codes.length ? codes : undefined,
    reason: reason || undefined,
    restock: restock ? restock === "true" : undefined,
    reference,
  };
}

export const RETURNS = [
  [t("admin-amount"), (row) => money(row.amount, row.currency)],
  [t("admin-state"), (row) => badge(...row.label)],
  [t("admin-why"), (row) => row.error],
  [t("admin-id-at-provider"), (row) => row.id],
  [t("admin-when"), (row) => when(row.at)],
];

/** The rows for those columns. @param {any} order */
export function returnsOf({ transfers = [], disputes = [], payments }) {
  const row = (states) => (each) => ({
    ...each,
    label: states[each.state],
    currency: payments.find(({ id }) => id === each.payment_id).currency,
  });
  const refunds = transfers.filter(({ id }) => !disputes.some((dispute) => dispute.id === id));
  return [...refunds.map(row(TRANSFER_STATES)), ...disputes.map(row(DISPUTE_STATES))];
}
