// The front page: what is open now, and then what comes next, by campaign and round.

import { get, insist, withQuery } from "../common/api.js";
import { byId, el, setText } from "../common/dom.js";
import { dateTime } from "../common/format.js";
import { keepDoing, now } from "../common/time.js";
import { arrange, cardOf } from "./cards.js";
import { showFailure, useServerClock } from "./frame.js";

const PAGE = 48;

let sales = [];
let pages = 1;
/** By id: each a promise of its name. */
const campaigns = new Map();
/** By period, campaign and start. They are kept, as their cards are. */
const groups = new Map();

function periodOf({ starts_at, ends_at, state }) {
  if (state === "ended" || now() >= Date.parse(ends_at)) return "ended";
  return now() >= Date.parse(starts_at) ? "open" : "upcoming";
}

function roundHeading({ campaign_id, starts_at }) {
  const link = el("a", { href: `/campaigns/${campaign_id}` }, "…");
  if (!campaigns.has(campaign_id))
    campaigns.set(campaign_id, get(`/campaigns/${campaign_id}?rounds=false`));
  campaigns.get(campaign_id).then(
    ({ name }) => setText(link, name),
    () => campaigns.delete(campaign_id),
  );
  return el("h3.row", {}, link, el("span.muted", {}, dateTime(starts_at)));
}

/** The sales that are in no campaign share one group. */
function groupOf(period, sale) {
  const key = sale.campaign_id ? `${period} ${sale.campaign_id} ${sale.starts_at}` : period;
  if (!groups.has(key))
    groups.set(key, el("div.stack", {}, sale.campaign_id && roundHeading(sale), el("div.offers")));
  return groups.get(key);
}

function draw() {
  const nowMs = now();
  const away = (sale) => Math.abs(Date.parse(sale.starts_at) - nowMs);
  sales.sort((a, b) => away(a) - away(b));
  for (const period of ["open", "upcoming", "ended"]) {
    const cards = new Map();
    for (const sale of sales.filter((each) => periodOf(each) === period)) {
      const group = groupOf(period, sale);
      cards.set(group, [...(cards.get(group) ?? []), cardOf(sale)]);
    }
    for (const [group, own] of cards) arrange(group.lastChild, own);
    arrange(byId(period).lastChild, [...cards.keys()]);
    byId(period).hidden = cards.size === 0;
  }
  byId("empty").hidden = sales.length > 0;
}

async function load() {
  const found = new Map();
  let after;
  for (let page = 0; page < pages && after !== null; page++) {
    const { items, next } = await insist(
      withQuery("/sales", { order: "current", limit: PAGE, after }),
    );
    for (const sale of items) found.set(sale.id, sale);
    after = next;
  }
  sales = [...found.values()];
  byId("more").hidden = !after;
}

async function start() {
  await Promise.all([load(), useServerClock()]);
  draw();
  byId("more").onclick = () => {
    pages += 1;
    load().catch(showFailure);
  };
  setInterval(draw, 500);
  keepDoing(load, () => 15000);
}

start().catch(showFailure);
