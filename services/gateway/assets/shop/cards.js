// A sale in a list.

import { el, fill, setText } from "../common/dom.js";
import { count, dateTime } from "../common/format.js";
import { t } from "../common/language.js";
import { pictureOf } from "../common/products.js";
import { stateAt } from "../common/states.js";
import { now } from "../common/time.js";
import { offerPrice, picture, stateBadge, timeLeft } from "./parts.js";

/** @param {any} sale @param {string} state @returns {string} */
export function detailOf({ starts_at, remaining }, state) {
  const time = timeLeft(Date.parse(starts_at) - now());
  if (state === "upcoming") return t("starts-in-time", { time });
  if (state === "presale") return t("for-everybody-in-time", { time });
  return state === "open" ? t("units-left", { units: count(remaining) }) : "";
}

const eventLine = ({ event, time_zone }) =>
  [dateTime(event.starts_at, time_zone), event.venue].filter(Boolean).join(" · ");

/** By sale. Cards are kept and only rewritten, so that none loses the keyboard's focus. */
const cards = new Map();

/** @param {any} sale */
export function cardOf(sale) {
  const state = stateAt(sale, now());
  const amounts = el("p.price", {}, offerPrice(sale));
  const drawnFrom = JSON.stringify([
    sale.item,
    sale.event,
    amounts.textContent,
    state,
    sale.called_off,
  ]);
  const card = cards.get(sale.id) ?? el("a.card.offer", { href: `/sales/${sale.id}` });
  cards.set(sale.id, card);
  if (card.drawnFrom !== drawnFrom) {
    const status = el("p.row", {}, stateBadge(sale, state), el("span.muted.detail"));
    fill(
      card,
      picture(pictureOf(sale)),
      el(
        "div.stack",
        {},
        el("strong.title", {}, sale.item.name),
        sale.event && el("p.muted", {}, eventLine(sale)),
        amounts,
        status,
      ),
    );
    Object.assign(card, { drawnFrom }).dataset.state = state;
    card.dataset.kind = sale.kind;
  }
  setText(card.querySelector(".detail"), detailOf(sale, state));
  return card;
}

/** Leaves the list alone if it is right already. @param {Element} list @param {Element[]} wanted */
export function arrange(list, wanted) {
  const isRight = wanted.every((each, at) => each === list.children[at]);
  if (!isRight || wanted.length !== list.children.length) fill(list, wanted);
}
