// The tones of the states of sales and orders, and a sale's state by the clock.

export const SALE_TONES = {
  upcoming: "info",
  presale: "info",
  open: "good",
  sold_out: "warn",
  paused: "warn",
  ended: "plain",
  called_off: "bad",
};

export const ORDER_TONES = {
  queued: "info",
  unpaid: "warn",
  paid: "good",
  fulfilled: "good",
  cancelled: "plain",
  expired: "plain",
  refunded: "plain",
  rejected: "bad",
};

/** A sale as it was read may be a second old, so the clock decides. @param {any} sale @param {number} nowMs */
export function stateAt(sale, nowMs) {
  if (nowMs >= Date.parse(sale.ends_at)) return "ended";
  if (sale.state === "paused" || sale.state === "ended") return sale.state;
  if (nowMs < Date.parse(sale.starts_at))
    return nowMs >= Date.parse(sale.presale?.starts_at) ? "presale" : "upcoming";
  return sale.remaining > 0 ? "open" : "sold_out";
}
