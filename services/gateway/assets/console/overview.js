// What a seller asks first: what is live, what has come in, and what needs attention.

import { withQuery } from "../common/api.js";
import { badge, byId, el, fill, notify, setText } from "../common/dom.js";
import { count, money } from "../common/format.js";
import { t } from "../common/language.js";
import { keepDoing, now } from "../common/time.js";
import { showChecklist } from "./checklist.js";
import { read, run, send, showStale } from "./frame.js";
import { isMailFolder } from "./health.js";
import { partDetail, partName } from "./names.js";
import { table } from "./parts.js";
import { SALE_COLUMNS } from "./sale-columns.js";

const MOST_SHOWN = 8;
/** The figures are counted from the orders, so a large shop gets them less often. */
const SHARE_OF_TIME = 0.02;
let overview;
let countingTookMs = 0;
let countingFault;
let faults = [];

/** Drawing takes the keyboard's focus off a link, so what has not changed stays. */
function redraw(into, ...children) {
  const drawn = el("div", {}, children);
  if (drawn.innerHTML !== into.innerHTML) fill(into, [...drawn.childNodes]);
}

function drawAttention() {
  const { refunds_due, to_send = [] } = overview ?? {};
  const parcels = ({ sale_id, item, orders }) => [
    "info",
    t("admin-parcels"),
    t("admin-attention-parcels", { item, orders }),
    `/admin/sales/${sale_id}/parcels`,
  ];
  const all = [
    ...faults,
    countingFault,
    refunds_due && [
      "warn",
      t("admin-refunds"),
      t("admin-attention-refunds", { orders: refunds_due }),
      "/admin/refunds",
    ],
    ...to_send.slice(-MOST_SHOWN).map(parcels),
    to_send.length > MOST_SHOWN && [
      "info",
      t("admin-parcels"),
      t("admin-attention-more-parcels", { sales: to_send.length - MOST_SHOWN }),
      "/admin/orders?status=paid",
    ],
  ].filter(Boolean);
  const line = ([tone, topic, text, href]) =>
    el("li", {}, badge(topic, tone), el("a", { href }, text));
  redraw(
    byId("attention"),
    all.length ? all.map(line) : overview && el("li.muted", {}, t("admin-all-is-well")),
  );
}

function drawFigures() {
  const { revenue, units, orders } = overview.periods[byId("period").value];
  const sums = Object.entries(revenue).map(([currency, amount]) => money(amount, currency));
  setText(byId("revenue"), sums.join("\n") || "0");
  setText(byId("units"), count(units));
  setText(byId("orders"), count(orders));
}

async function countFigures() {
  const [started, midnight] = [performance.now(), new Date(new Date(now()).setHours(0, 0, 0, 0))];
  try {
    overview = await send("GET", withQuery("/overview", { day_start: midnight.toISOString() }));
    drawFigures();
    countingFault = null;
  } catch (error) {
    countingFault = ["warn", t("admin-revenue"), error.message, "/admin/health"];
  }
  countingTookMs = performance.now() - started;
  drawAttention();
}

async function findFaults() {
  const [{ parts }, failed] = await Promise.all([
    read("/health"),
    // Its health says why there is no answer.
    send("GET", "/deliveries?state=failed&limit=1").catch(() => ({ items: [] })),
  ]);
  const fault = ({ name, state, detail }) => [
    state === "down" ? "bad" : "warn",
    partName(name),
    partDetail(detail) || t("admin-health-down"),
    ["Mail server", "Webhook receiver"].includes(name)
      ? "/admin/deliveries?state=pending"
      : "/admin/health",
  ];
  faults = [
    ...parts.filter(({ state }) => state === "down" || state === "degraded").map(fault),
    failed.items.length && [
      "bad",
      t("admin-messages"),
      t("admin-attention-failed"),
      "/admin/deliveries",
    ],
    parts.some(isMailFolder) && [
      "warn",
      t("admin-messages"),
      t("admin-mail-folder"),
      "/admin/deliveries?state=sent",
    ],
  ];
  drawAttention();
  return parts;
}

async function showSales(state, ifEmpty) {
  const { items } = await read(`/sales?state=${state}&limit=1000`);
  items.reverse().sort((a, b) => b.sold + b.held - a.sold - a.held);
  const all =
    items.length > MOST_SHOWN &&
    el(
      "a.button.more",
      { href: `/admin/sales?state=${state}` },
      t("admin-show-all", { sales: items.length }),
    );
  redraw(byId(state), table(SALE_COLUMNS, items.slice(0, MOST_SHOWN), ifEmpty), all);
}

const showLive = () => showSales("open", t("admin-nothing-live"));
const showNext = () => showSales("upcoming", t("admin-nothing-next"));

async function refresh() {
  await Promise.all([findFaults(), showLive()]).then(() => notify(byId("notice"), ""), showStale);
}

run(async () => {
  byId("period").oninput = () => overview && drawFigures();
  keepDoing(refresh, () => 4000);
  keepDoing(showNext, () => 15000);
  const counting = countFigures();
  const [parts, shop, sales] = await Promise.all([
    findFaults(),
    read("/shop"),
    read("/sales?limit=1"),
    showLive(),
    showNext(),
  ]);
  showChecklist(shop, sales.items.length > 0, parts);
  await counting;
  keepDoing(countFigures, () => Math.max(10000, countingTookMs / SHARE_OF_TIME));
});
