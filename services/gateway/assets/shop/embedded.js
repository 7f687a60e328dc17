// A sale's countdown and button, in a frame on the seller's own site. It knows no buyer.

import { get, insist } from "../common/api.js";
import { byId, fill, setText } from "../common/dom.js";
import { t, translatePage } from "../common/language.js";
import { stateAt } from "../common/states.js";
import { keepDoing, now, onReturn, setClock } from "../common/time.js";
import { detailOf } from "./cards.js";
import { offerPrice, stateBadge } from "./parts.js";
import { explain } from "./refusals.js";

const path = location.pathname.replace("/embed", "");

let sale;

function draw() {
  const state = stateAt(sale, now());
  setText(byId("name"), sale.item.name);
  fill(byId("price"), offerPrice(sale));
  fill(byId("state"), stateBadge(sale, state));
  setText(byId("detail"), detailOf(sale, state));
  setText(byId("go"), state === "open" ? t("buy-now") : t("go-to-the-sale"));
}

async function load() {
  sale = await insist(path);
}

async function start() {
  byId("go").href = path;
  const readClock = () => setClock(() => get("/time"));
  onReturn(readClock);
  await Promise.all([load(), readClock()]);
  draw();
  setInterval(draw, 250);
  keepDoing(load, () => 15000);
}

translatePage();
start().catch((error) => setText(byId("name"), explain(error)));
