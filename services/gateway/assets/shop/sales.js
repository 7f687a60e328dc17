// The list of sales.

import { insist } from "../common/api.js";
import { byId } from "../common/dom.js";
import { stateAt } from "../common/states.js";
import { keepDoing, now } from "../common/time.js";
import { arrange, cardOf } from "./cards.js";
import { showFailure, useServerClock } from "./frame.js";

const ORDER = ["open", "presale", "upcoming", "paused", "sold_out", "ended"];

let sales = [];

function draw() {
  const rank = (sale) => ORDER.indexOf(stateAt(sale, now()));
  const away = (sale) => Math.abs(Date.parse(sale.starts_at) - now());
  const shown = sales.sort((a, b) => rank(a) - rank(b) || away(a) - away(b)).map(cardOf);
  arrange(byId("sales"), shown);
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
