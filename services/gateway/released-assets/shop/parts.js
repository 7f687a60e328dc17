// Pieces that several pages show.

import { badge, el } from "../common/dom.js";
import { count, money, splitDuration, twoDigits } from "../common/format.js";
import { SALE_STATES } from "../common/states.js";
import { t } from "./language.js";

/** Without an image, it shows the name's first letter. @param {{name: string, image_url: string | null}} item */
export function picture({ name, image_url }) {
  const image = image_url && el("img", { src: image_url, alt: "", loading: "lazy" });
  return el(
    "div.picture",
    { "aria-hidden": "true", "data-letter": image ? null : [...name][0] },
    image,
  );
}

/** @param {{price: number, list_price: number | null}} variant @param {string} currency */
function price({ price, list_price }, currency, isLowest) {
  const amount = price ? money(price, currency) : t("Free");
  const saved = list_price > price && Math.floor(100 - (100 * price) / list_price);
  return [
    el("strong", {}, isLowest ? t("From {amount}", { amount }) : amount),
    saved !== false &&
      el("s", {}, el("span.unseen", {}, t("Usually")), " ", money(list_price, currency)),
    saved > 0 && el("span.saving", {}, `−${saved}%`),
  ];
}

/** @param {any} sale @param {any} [chosen] Without one, the cheapest variant stands for all. */
export function offerPrice(sale, chosen) {
  if (sale.kind === "red_packet") {
    const shares = t("in {shares} random shares", { shares: count(sale.stock) });
    return [
      el("strong", {}, money(sale.packet_total, sale.currency)),
      el("span.muted", {}, shares),
    ];
  }
  const cheapest = sale.variants.find((each) => each.price === sale.price);
  const hasRange = !chosen && sale.variants.some((each) => each.price !== sale.price);
  return price(chosen ?? cheapest, sale.currency, hasRange);
}

/** @param {any} sale @param {string} state */
export const stateBadge = ({ raffle }, state) =>
  raffle && state === "open"
    ? badge(t("Raffle"), "good")
    : badge(t(SALE_STATES[state][0]), SALE_STATES[state][1]);

/** @param {number} ms */
export function timeLeft(ms) {
  const [days, ...rest] = splitDuration(ms);
  const time = rest
    .slice(days || rest[0] ? 0 : 1)
    .map(twoDigits)
    .join(":");
  return days ? t("{days} d {time}", { days, time }) : time;
}
