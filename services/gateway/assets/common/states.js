// What the states of sales and orders are called, and their tones.

export const SALE_STATES = {
  upcoming: ["Coming up", "info"],
  presale: ["Presale", "info"],
  open: ["On sale", "good"],
  sold_out: ["Sold out", "warn"],
  paused: ["Paused", "warn"],
  ended: ["Ended", "plain"],
  called_off: ["Called off", "bad"],
};

export const ORDER_STATES = {
  queued: ["Confirming", "info"],
  unpaid: ["Awaiting payment", "warn"],
  paid: ["Paid", "good"],
  fulfilled: ["Fulfilled", "good"],
  cancelled: ["Cancelled", "plain"],
  expired: ["Expired", "plain"],
  refunded: ["Refunded", "plain"],
  rejected: ["Not completed", "bad"],
};

/** A sale as it was read may be a second old, so the clock decides. @param {any} sale @param {number} nowMs */
export function stateAt(sale, nowMs) {
  if (nowMs >= Date.parse(sale.ends_at)) return "ended";
  if (sale.state === "paused" || sale.state === "ended") return sale.state;
  if (nowMs < Date.parse(sale.starts_at))
    return nowMs >= Date.parse(sale.presale?.starts_at) ? "presale" : "upcoming";
  return sale.remaining > 0 ? "open" : "sold_out";
}
