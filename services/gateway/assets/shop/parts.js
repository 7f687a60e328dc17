// Pieces that several pages show.

import { badge, el } from "../common/dom.js";
import { count, money, splitDuration, twoDigits } from "../common/format.js";
import { t } from "../common/language.js";
import { SALE_TONES } from "../common/states.js";

const SALE_LABELS = {
  upcoming: () => t("coming-up"),
  presale: () => t("presale"),
  open: () => t("on-sale"),
  sold_out: () => t("sold-out"),
  paused: () => t("paused"),
  ended: () => t("ended"),
  called_off: () => t("called-off"),
};

/** Without an image, it shows the name's first letter. @param {{name: string, image_url: string | null}} item */
export function picture({ name, image_url }) {
  // A card crops a photo, which would cut the head off one that is upright.
  const onload = () => image.classList.toggle("tall", image.naturalHeight > image.naturalWidth);
  const image = image_url && el("img", { src: image_url, alt: "", loading: "lazy", onload });
  return el(
    "div.picture",
    { "aria-hidden": "true", "data-letter": image ? null : [...name][0] },
    image,
  );
}

/** @param {{price: number, list_price: number | null}} variant @param {string} currency */
function price({ price, list_price }, currency, isLowest) {
  const amount = price ? money(price, currency) : t("free");
  const saved = list_price > price && Math.floor(100 - (100 * price) / list_price);
  return [
    el("strong", {}, isLowest ? t("from-amount", { amount }) : amount),
    saved !== false &&
      el("s", {}, el("span.unseen", {}, t("usually")), " ", money(list_price, currency)),
    saved > 0 && el("span.saving", {}, `−${saved}%`),
  ];
}

/** @param {any} sale @param {any[]} [variants] The cheapest of them stands for all. */
export function offerPrice(sale, variants = sale.variants) {
  if (sale.kind === "red_packet") {
    const shares = t("in-shares-random-shares", { shares: count(sale.stock) });
    return [
      el("strong", {}, money(sale.packet_total, sale.currency)),
      el("span.muted", {}, shares),
    ];
  }
  const onSale = variants.filter(({ on_sale }) => on_sale !== false);
  const sorted = [...(onSale.length ? onSale : variants)].sort((a, b) => a.price - b.price);
  return price(
    sorted[0],
    sale.currency,
    sorted.some((each) => each.price !== sorted[0].price),
  );
}

/** @param {any} sale @param {string} state */
export function stateBadge({ raffle, called_off }, state) {
  if (raffle && state === "open") return badge(t("raffle"), "good");
  const shown = called_off ? "called_off" : state;
  return badge(SALE_LABELS[shown](), SALE_TONES[shown]);
}

/** @param {number} ms */
export function timeLeft(ms) {
  const [days, ...rest] = splitDuration(ms);
  const time = rest
    .slice(days || rest[0] ? 0 : 1)
    .map(twoDigits)
    .join(":");
  return days ? t("days-d-time", { days, time }) : time;
}
