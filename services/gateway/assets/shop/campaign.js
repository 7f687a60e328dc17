// A campaign's page: its sales in rounds, with the current round first.

import { insist } from "../common/api.js";
import { badge, byId, el, fill, setText } from "../common/dom.js";
import { dateTime } from "../common/format.js";
import { t } from "../common/language.js";
import { stateAt } from "../common/states.js";
import { keepDoing, now } from "../common/time.js";
import { arrange, cardOf } from "./cards.js";
import { showFailure, useServerClock } from "./frame.js";

const shopName = document.querySelector(".brand span").textContent;

let campaign;
/** By start. */
const sections = new Map();

function sectionOf({ starts_at, sales }, isCurrent) {
  if (!sections.has(starts_at))
    sections.set(starts_at, el("section.stack", {}, el("h2.row"), el("div.offers")));
  const section = sections.get(starts_at);
  const [heading, offers] = section.children;
  if (section.ariaCurrent !== String(isCurrent))
    fill(heading, dateTime(starts_at), isCurrent && badge(t("current-round"), "good"));
  section.ariaCurrent = String(isCurrent);
  arrange(offers, sales.map(cardOf));
  return section;
}

function draw() {
  setText(byId("name"), campaign.name);
  setText(byId("description"), campaign.description);
  document.title = `${campaign.name} · ${shopName}`;
  const isOver = ({ sales }) => sales.every((sale) => stateAt(sale, now()) === "ended");
  const [over, left] = [
    campaign.rounds.filter(isOver),
    campaign.rounds.filter((it) => !isOver(it)),
  ];
  const begun = left.filter(({ starts_at }) => Date.parse(starts_at) <= now()).reverse();
  const rounds = [
    ...begun.slice(0, 1),
    ...left.slice(begun.length),
    ...begun.slice(1),
    ...over.reverse(),
  ];
  arrange(
    byId("rounds"),
    rounds.map((round) => sectionOf(round, round === begun[0])),
  );
  byId("empty").hidden = rounds.length > 0;
}

async function load() {
  campaign = await insist(location.pathname);
}

async function start() {
  await Promise.all([load(), useServerClock()]);
  draw();
  setInterval(draw, 500);
  keepDoing(load, () => 15000);
}

start().catch(showFailure);
