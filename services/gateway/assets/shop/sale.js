// A sale's page: its button, and what comes of pressing it.

import { call, get, insist, pathOf } from "../common/api.js";
import { byId, fill, notify, setText } from "../common/dom.js";
import { t, withStorage } from "../common/language.js";
import { stateAt } from "../common/states.js";
import { keepDoing, now, sleep } from "../common/time.js";
import { actionFor, STATE_LABELS } from "./action.js";
import { prepareProof } from "./challenge.js";
import { chosenVariant } from "./choices.js";
import { drawBeforePress } from "./early-details.js";
import { drawEntry, drawRaffle, isOpen } from "./entry.js";
import { firstBuyer, readBuyer, showFailure, signInAddress, useServerClock } from "./frame.js";
import { drawClock, drawOffer } from "./offer.js";
import { isWorthReading, leadOf, orderDetails } from "./order.js";
import { KEEP_TRYING_MS, settled, takePart } from "./purchase.js";
import { explain } from "./refusals.js";
import { drawReminder } from "./reminder.js";
import { askAgainNow, closeRoom, isInRoom, waitInRoom } from "./room.js";

const form = byId("purchase");
const saleId = form.dataset.sale;
const isPreview = location.pathname.endsWith("/preview");
/** A purchase that is under way, so that a reload goes on with it. */
const WISH = `seckill-wish-${saleId}`;
const REFRESH_MS = {
  upcoming: 8000,
  presale: 4000,
  open: 2500,
  sold_out: 4000,
  paused: 4000,
  ended: 60000,
};
/** A position is read from the database, so only when the list has changed, or this often. */
const READ_ENTRY_EVERY_MS = 30000;
const SOLVE_AHEAD_MS = 300000;

let sale;
let buyer;
let order = null;
let entry = null;
let entryRead = {};
let state;
let action;
let isBuying = false;

const holdsOrder = () => ["queued", "unpaid", "paid", "fulfilled"].includes(order?.status);
const isBeforeStart = () => state === "upcoming" || state === "presale";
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
  drawRaffle(sale);
  drawEntry(entry, sale, () => findEntry());
  const mustSignIn = !isSignedIn() && state !== "ended" && !isPreview;
  const left = chosenVariant(sale)?.remaining;
  const isShort = left === 0 || (sale.waiting_list && left < Number(form.quantity.value));
  const shownState = ["open", "presale"].includes(state) && isShort ? "sold_out" : state;
  action = actionFor(sale, shownState, Boolean(form.access_code.value.trim()));
  action.isPossible &&= !isPreview;
  drawReminder(sale, buyer, !isPreview && state !== "ended" && !holdsOrder());
  form.hidden = holdsOrder() || isOpen(entry) || isInRoom() || Boolean(sale.called_off);
  drawBeforePress(
    sale,
    chosenVariant(sale),
    Number(form.quantity.value),
    !holdsOrder() && state !== "ended",
  );
  // It follows the screen only if there is nothing above it to choose or to read first.
  const above = ["products", "variants", "quantity-field", "code-field", "total", "conditions"];
  byId("buy").parentElement.classList.toggle(
    "in-reach",
    above.every((id) => byId(id).hidden),
  );
  Object.assign(byId("sign-in-first"), { hidden: !mustSignIn, href: signInAddress() });
  byId("buy").hidden = mustSignIn;
  // Not `disabled`, which would take the keyboard's focus off a button that is about to come alive.
  byId("buy").ariaDisabled = String(isBuying || !action.isPossible);
  setText(byId("buy"), isBuying ? t("getting-it-for-you") : action.label);
  if (before && before !== state && !isBuying) {
    if (state === "open") say("");
    setText(byId("announcement"), state === "open" ? t("the-sale-is-open") : STATE_LABELS[state]());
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
  // Answers can overtake each other.
  if (
    !next ||
    (order &&
      (order.id === next.id
        ? order.version >= next.version
        : Date.parse(next.created_at) < Date.parse(order.created_at)))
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
  sale = await insist(isPreview ? location.pathname + location.search : `/sales/${saleId}`);
}

async function findOrder() {
  showOrder((await insist(`/sales/${saleId}/orders/current`)).order);
}

const listMark = () => `${sale.entries} ${sale.waiting_list} ${sale.raffle?.drawn_at}`;

async function findEntry() {
  if (!sale.raffle && !sale.waiting_list && !entry) return;
  entryRead = { mark: listMark(), atMs: now() };
  ({ entry } = await insist(`/sales/${saleId}/entries/current`));
  if (entry?.status === "ordered" && entry.id !== order?.id) showOrder(await insist(pathOf(entry)));
  draw();
}

function isEntryWorthReading() {
  if (entry?.status === "entered") return Boolean(sale.raffle.drawn_at);
  return (
    isOpen(entry) && (entryRead.mark !== listMark() || now() > entryRead.atMs + READ_ENTRY_EVERY_MS)
  );
}

async function buy(wish, isEntry) {
  isBuying = true;
  byId("order").hidden = true;
  say("");
  draw();
  const remember = () =>
    withStorage(() => sessionStorage.setItem(WISH, JSON.stringify({ wish, isEntry, atMs: now() })));
  remember();
  const onRetry = () => say(t("it-is-very-busy"), "info");
  const onWait = (place) => {
    remember();
    say("");
    form.hidden = true;
    return waitInRoom(place, sale, wish);
  };
  try {
    const result = await takePart(sale, wish, isEntry, { onRetry, onWait }).finally(closeRoom);
    say("");
    if (result.order) {
      showOrder(result.order, true);
      showOrder(await settled(result.order));
    } else {
      entry = result.entry;
      draw();
      byId("entry").focus();
      if (!isOpen(entry)) await findEntry();
    }
  } catch (error) {
    draw();
    const isUninvited = state === "presale" && error.code === "not_started";
    say(
      isUninvited ? t("need-invitation-or-access-code") : explain(error),
      error.code === "left_room" ? "info" : "warn",
    );
    // A shop's own buyer, whose sign-in has an expiry, has no account here.
    if (error.code === "unverified_email" && !buyer.expires_at)
      call("POST", "/email-verifications").catch(() => {});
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
  if (buyer) await Promise.all([findOrder(), findEntry()]);
  if (holdsOrder() || isOpen(entry)) say("");
  draw();
}

async function refresh() {
  const soldOut = () => sale.variants.filter(({ remaining }) => remaining === 0).length;
  const [before, start] = [soldOut(), sale.starts_at];
  await readSale();
  draw();
  if (soldOut() > before || state === "ended" || sale.starts_at !== start) askAgainNow();
  if (isBuying) return;
  solveAhead();
  if (isEntryWorthReading()) await findEntry();
  if (order && isWorthReading(order)) showOrder(await get(pathOf(order)));
}

function solveAhead() {
  const isSoon = isBeforeStart() && Date.parse(sale.starts_at) - now() < SOLVE_AHEAD_MS;
  if (sale.challenge && !sale.challenge.kind && !sale.waiting_room && isSoon && isSignedIn())
    prepareProof(saleId);
}

async function start() {
  [buyer] = await Promise.all([firstBuyer, readSale(), useServerClock()]);
  for (const each of [form, byId("early-fields")]) each.addEventListener("input", draw);
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    if (byId("buy").ariaDisabled === "true" || !isSignedIn()) return;
    const { id, price } = chosenVariant(sale);
    const access_code = (state === "presale" && form.access_code.value.trim()) || undefined;
    const quantity = Number(form.quantity.value);
    buy({ variant_id: id, quantity, expected_price: price, access_code }, action.isEntry);
  });
  form.removeAttribute("inert");
  tick();
  if (isPreview) return notify(byId("notice"), t("this-is-a-preview"), "info");
  solveAhead();
  // A draw and a waiting list go on after the end.
  const isLive = () =>
    isOpen(entry) || order?.status === "unpaid" || (sale.raffle && !sale.raffle.drawn_at);
  keepDoing(refresh, () => REFRESH_MS[state === "ended" && isLive() ? "sold_out" : state]);
  // A sign-in that runs out during the countdown must not be found out at zero.
  keepDoing(
    async () => {
      if (isBeforeStart()) buyer = await readBuyer();
    },
    () => 60000,
  );

  const interrupted = withStorage(() => JSON.parse(sessionStorage.getItem(WISH)));
  if (buyer) await Promise.all([findOrder(), findEntry()]);
  if (isBuying) return;
  if (buyer && !holdsOrder() && !isOpen(entry) && now() - interrupted?.atMs < KEEP_TRYING_MS)
    return buy(interrupted.wish, interrupted.isEntry);
  withStorage(() => sessionStorage.removeItem(WISH));
  if (order) showOrder(await settled(order));
}

start().catch(showFailure);
