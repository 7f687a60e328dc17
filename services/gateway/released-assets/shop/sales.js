// The list of sales.

import { insist } from "../common/api.js";
import { byId, el, fill, setText } from "../common/dom.js";
import { count } from "../common/format.js";
import { stateAt } from "../common/states.js";
import { keepDoing, now } from "../common/time.js";
import { showFailure, useServerClock } from "./frame.js";
import { t } from "./language.js";
import { offerPrice, picture, stateBadge, timeLeft } from "./parts.js";

const ORDER = ["open", "upcoming", "paused", "sold_out", "ended"];

let sales = [];
/** By sale. Cards are kept and only rewritten, so that none loses the keyboard's focus. */
const cards = new Map();

function cardOf(sale) {
  const state = stateAt(sale, now());
  const amounts = el("p.price", {}, offerPrice(sale));
  const drawnFrom = JSON.stringify([sale.item, amounts.textContent, state]);
  const card = cards.get(sale.id) ?? el("a.card.offer", { href: `/sales/${sale.id}` });
  cards.set(sale.id, card);
  if (card.drawnFrom !== drawnFrom) {
    const status = el("p.row", {}, stateBadge(sale, state), el("span.muted.detail"));
    fill(
      card,
      picture(sale.item),
      el("div.stack", {}, el("h2", {}, sale.item.name), amounts, status),
    );
    Object.assign(card, { drawnFrom }).dataset.state = state;
  }
  const details = {
    upcoming: t("Starts in {time}", { time: timeLeft(Date.parse(sale.starts_at) - now()) }),
    open: t("{units} left", { units: count(sale.remaining) }),
  };
  setText(card.querySelector(".detail"), details[state] ?? "");
  return card;
}

function draw() {
  const rank = (sale) => ORDER.indexOf(stateAt(sale, now()));
  const away = (sale) => Math.abs(Date.parse(sale.starts_at) - now());
  const shown = sales.sort((a, b) => rank(a) - rank(b) || away(a) - away(b)).map(cardOf);
  const list = byId("sales");
  if (shown.length !== list.children.length || shown.some((card, at) => card !== list.children[at]))
    fill(list, shown);
  byId("empty").hidden = shown.length > 0;
}

async function load() {
  sales = (await insist("/sales?limit=200")).items;
}

async function start() {
  await Promise.all([load(), useServerClock()]);
  draw();
  setInterval(draw, 500);
  keepDoing(load, () => 15000);
}

start().catch(showFailure);
