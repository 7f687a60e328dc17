// My orders.

import { get, Problem, pathOf, withQuery } from "../common/api.js";
import { byId, el, fill } from "../common/dom.js";
import { t } from "../common/language.js";
import { keepDoing } from "../common/time.js";
import { firstBuyer, showFailure, signInAddress, tokenFromShop, useServerClock } from "./frame.js";
import { isWorthReading, orderDetails } from "./order.js";
import { picture } from "./parts.js";

const PAGE = 20;

const sales = new Map();
/** By id: each order as it is shown, and its card. */
const shown = new Map();

async function show(order) {
  if (!sales.has(order.sale_id))
    sales.set(
      order.sale_id,
      get(`/sales/${order.sale_id}`).catch(() => null),
    );
  const before = shown.get(order.id);
  if (before?.order.version >= order.version) return;
  const card =
    before?.card ?? byId("orders").appendChild(el("article.card.order", { tabindex: -1 }));
  shown.set(order.id, { order, card });
  const sale = await sales.get(order.sale_id);
  const title = sale
    ? el("a", { href: `/sales/${sale.id}` }, sale.item.name)
    : order.item_name || t("a-past-sale");
  const variant = sale?.variants.find(({ id }) => id === order.variant_id);
  const item = sale?.items?.find(({ id }) => id === variant?.item_id) ?? sale?.item;
  const details = orderDetails(order, sale, (changed) => show(changed).then(() => card.focus()));
  fill(card, picture(item ?? { name: "·" }), el("div.stack", {}, el("h2", {}, title), details));
}

async function showPage(after) {
  const { items, next } = await get(withQuery("/orders", { limit: PAGE, after }));
  await Promise.all(items.map(show));
  byId("empty").hidden = shown.size > 0;
  byId("more").hidden = !next;
  byId("more").onclick = () => showPage(next).catch(showFailure);
}

function refresh() {
  const waiting = [...shown.values()].map(({ order }) => order).filter(isWorthReading);
  return Promise.all(waiting.map((order) => get(pathOf(order)).then(show)));
}

async function start() {
  const [buyer] = await Promise.all([firstBuyer, useServerClock()]);
  // If the shop has just sent the buyer here in vain, it would only do so again.
  if (!buyer)
    return tokenFromShop
      ? showFailure(new Problem(401, { code: "unauthenticated" }))
      : location.replace(signInAddress());
  await showPage();
  keepDoing(refresh, () => 4000);
}

start().catch(showFailure);
