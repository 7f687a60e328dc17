// The dialog that refunds an order, and the money that is on its way back.

import { badge, el } from "../common/dom.js";
import { money, toDecimal } from "../common/format.js";
import { field, newReference, select, toMinorUnits, when } from "./parts.js";

const RESTOCK = [
  ["", "Back on sale, unless shipped or used"],
  ["true", "Put them back on sale"],
  ["false", "Take them out of the stock"],
];
const TRANSFER_STATES = {
  due: ["Being sent", "info"],
  pending: ["On its way", "info"],
  succeeded: ["Paid back", "good"],
  failed: ["Failed", "bad"],
  dropped: ["Failed, dealt with", "plain"],
};
const DISPUTE_STATES = {
  open: ["Disputed", "bad"],
  lost: ["Dispute lost", "plain"],
  won: ["Dispute won", "good"],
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
      redeemed_at && badge("Used", "plain"),
    );
  const isProviders = order.payments.some(({ state, provider }) => state === "applied" && provider);
  return [
    el(
      "p",
      {},
      isProviders
        ? "The provider sends the money back by itself."
        : "The money is listed as owed back. Your checkout, or you, must return it.",
    ),
    units > 1 &&
      (codes.length
        ? el("fieldset", {}, el("legend", {}, "Units to take back"), codes.map(codeTick))
        : field(
            "Units to take back",
            el("input", { name: "quantity", type: "number", min: 1, max: units }),
          )),
    field(
      "Amount",
      el("input", {
        name: "amount",
        inputmode: "decimal",
        placeholder: `Up to ${toDecimal(left, order.currency)}`,
      }),
    ),
    field("Reason, which the buyer is told", el("input", { name: "reason", maxlength: 500 })),
    field("The units", select("restock", RESTOCK)),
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
    amount: amount.trim() ? toMinorUnits(amount, order.currency, "Amount") : undefined,
    quantity: quantity ? Number(quantity) : undefined,
    codes: codes.length ? codes : undefined,
    reason: reason || undefined,
    restock: restock ? restock === "true" : undefined,
    reference,
  };
}

export const RETURNS = [
  ["Amount", (row) => money(row.amount, row.currency)],
  ["State", (row) => badge(...row.label)],
  ["Why", (row) => row.error],
  ["At the provider", (row) => row.id],
  ["When", (row) => when(row.at)],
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
