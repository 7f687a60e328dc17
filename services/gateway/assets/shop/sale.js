// A sale's page: its button, and what comes of pressing it.

import { get, insist, pathOf } from "../common/api.js";
import { byId, fill, notify, setText } from "../common/dom.js";
import { stateAt } from "../common/states.js";
import { keepDoing, now, sleep } from "../common/time.js";
import { firstBuyer, readBuyer, showFailure, signInAddress, useServerClock } from "./frame.js";
import { t, withStorage } from "./language.js";
import { chosenVariant, drawClock, drawOffer } from "./offer.js";
import { isWorthReading, leadOf, orderDetails } from "./order.js";
import { KEEP_TRYING_MS, purchase, settled } from "./purchase.js";
import { explain } from "./refusals.js";

const form = byId("purchase");
const saleId = form.dataset.sale;
/** A purchase that is under way, so that a reload goes on with it. */
const WISH = `seckill-wish-${saleId}`;
const REFRESH_MS = { upcoming: 8000, open: 2500, sold_out: 4000, paused: 4000, ended: 60000 };
const LABELS = {
  upcoming: () => t("Not open yet"),
  open: () => t("Buy now"),
  sold_out: () => t("Sold out"),
  paused: () => t("Paused"),
  ended: () => t("Ended"),
};

let sale;
let buyer;
let order = null;
let state;
let isBuying = false;

const holdsOrder = () => ["queued", "unpaid", "paid", "fulfilled"].includes(order?.status);
const say = (text, tone) => notify(byId("outcome"), text, tone);

/** A sign-in that would run out at zero is renewed shortly before, while there is still time. */
function isSignedIn() {
  if (!buyer?.expires_at) return Boolean(buyer);
  const [endMs, startMs] = [buyer.expires_at, sale.starts_at].map(Date.parse);
  const isInLastMinutes = now() > startMs - 120000 && now() < startMs - 10000;
  return endMs > (isInLastMinutes ? startMs + 30000 : now());
}

function draw() {
  const before = state;
  state = stateAt(sale, now());
  drawOffer(sale, state);
  drawClock(sale, state, now());
  const mustSignIn = !isSignedIn() && state !== "ended";
  const shownState = state === "open" && chosenVariant(sale)?.remaining === 0 ? "sold_out" : state;
  form.hidden = holdsOrder();
  Object.assign(byId("sign-in-first"), { hidden: !mustSignIn, href: signInAddress() });
  byId("buy").hidden = mustSignIn;
  // Not `disabled`, which would take the keyboard's focus off a button that is about to come alive.
  byId("buy").ariaDisabled = String(isBuying || shownState !== "open");
  setText(byId("buy"), isBuying ? t("Getting it for you…") : LABELS[shownState]());
  if (before && before !== state && !isBuying) {
    if (state === "open") say("");
    setText(byId("announcement"), state === "open" ? t("The sale is open.") : LABELS[state]());
  }
}

function tick() {
  if (stateAt(sale, now()) === state) drawClock(sale, state, now());
  else draw();
  // On the second, counted from the start, so that the button comes alive at zero exactly.
  const toNextMs = (((Date.parse(sale.starts_at) - now()) % 1000) + 1000) % 1000;
  setTimeout(tick, Math.min(toNextMs + 1, 250));
}

function showOrder(next, takeFocus = false) {
  // Answers can overtake each other, and ids rise with time.
  if (
    !next ||
    (order &&
      (order.id === next.id ? order.version >= next.version : BigInt(next.id) < BigInt(order.id)))
  )
    return;
  order = next;
  byId("order").hidden = false;
  fill(
    byId("order-details"),
    orderDetails(order, sale, (changed) => showOrder(changed, true)),
  );
  setText(byId("announcement"), leadOf(order));
  draw();
  if (takeFocus) byId("order").focus();
}

async function readSale() {
  sale = await insist(`/sales/${saleId}`);
}

async function findOrder() {
  showOrder((await insist(`/sales/${saleId}/orders/current`)).order);
}

async function buy(wish) {
  isBuying = true;
  byId("order").hidden = true;
  say("");
  draw();
  withStorage(() => sessionStorage.setItem(WISH, JSON.stringify({ wish, atMs: now() })));
  try {
    const onRetry = () =>
      say(t("It is very busy. We keep trying for you, so there is no need to reload."), "info");
    const placed = await purchase(saleId, wish, onRetry);
    say("");
    showOrder(placed, true);
    showOrder(await settled(placed));
  } catch (error) {
    say(explain(error), "warn");
    if (error.code !== "sold_out") lookAgain().catch(() => {});
  }
  withStorage(() => sessionStorage.removeItem(WISH));
  // The button must not come alive again on an old count of the stock.
  await Promise.race([readSale().catch(() => {}), sleep(2000)]);
  isBuying = false;
  draw();
}

/** An earlier try may have got through, although the last one was refused. */
async function lookAgain() {
  buyer = await readBuyer();
  if (buyer) await findOrder();
  if (holdsOrder()) say("");
  draw();
}

async function refresh() {
  await readSale();
  draw();
  if (order && !isBuying && isWorthReading(order)) showOrder(await get(pathOf(order)));
}

async function start() {
  [buyer] = await Promise.all([firstBuyer, readSale(), useServerClock()]);
  form.addEventListener("change", draw);
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    if (byId("buy").ariaDisabled === "true" || !isSignedIn()) return;
    buy({ variant_id: chosenVariant(sale).id, quantity: Number(form.quantity.value) });
  });
  form.inert = false;
  tick();
  keepDoing(refresh, () => REFRESH_MS[state]);
  // A sign-in that runs out during the countdown must not be found out at zero.
  keepDoing(
    async () => {
      if (state === "upcoming") buyer = await readBuyer();
    },
    () => 60000,
  );

  const interrupted = withStorage(() => JSON.parse(sessionStorage.getItem(WISH)));
  if (buyer) await findOrder();
  if (isBuying) return;
  if (buyer && !order && now() - interrupted?.atMs < KEEP_TRYING_MS) return buy(interrupted.wish);
  withStorage(() => sessionStorage.removeItem(WISH));
  if (order) showOrder(await settled(order));
}

start().catch(showFailure);
