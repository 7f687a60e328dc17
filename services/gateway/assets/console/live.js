// The live view of a sale.

import { call, withQuery } from "../common/api.js";
import { badge, byId, el, facts, fill, notify, setText } from "../common/dom.js";
import { count, money } from "../common/format.js";
import { t } from "../common/language.js";
import { variantTitle } from "../common/products.js";
import { keepDoing, now } from "../common/time.js";
import { drawTraffic } from "./chart.js";
import { explain, read, run, send, showStale } from "./frame.js";
import { keepShowingHealth } from "./health.js";
import { mailingsTable } from "./mailings.js";
import { reasonName } from "./names.js";
import { saleBadges, soldOutAfter, table, when } from "./parts.js";
import { saleActions } from "./sale-actions.js";
import { ruleFacts } from "./sale-rules.js";

const path = `/sales/${location.pathname.split("/")[3]}`;
/** An audit counts every order, so a large sale gets one less often. */
const AUDIT_SHARE_OF_TIME = 0.02;

let sale;
let room;
let auditTookMs = 0;

const once = (rest) => call("GET", `/admin${path}${rest}`);

function windowText({ starts_at, ends_at, time_zone: zone }) {
  const [start, end] = [when(starts_at, zone), when(ends_at, zone)];
  return zone === "UTC"
    ? t("admin-window", { start, end })
    : t("admin-window-in-zone", { start, end, zone });
}

function showSale(next) {
  const hasNewActions =
    sale?.state !== next.state ||
    sale.paused !== next.paused ||
    sale.visibility !== next.visibility ||
    !sale.called_off !== !next.called_off;
  sale = next;
  document.title = t("admin-tab-title", { name: sale.item.name });
  setText(byId("name"), sale.item.name);
  fill(byId("state"), saleBadges(sale));
  setText(byId("window"), windowText(sale));
  byId("shop-link").hidden = sale.visibility === "draft";
  byId("preview-link").hidden = sale.visibility !== "draft";
  setText(byId("called-off"), sale.called_off?.message ?? "");
  if (hasNewActions) {
    const { usual, rare } = saleActions(() => sale, showSale);
    fill(byId("actions"), usual);
    fill(byId("rare-actions"), rare);
  }

  const figures = {
    available: sale.remaining,
    held: sale.held,
    sold: sale.sold,
    backlog: sale.backlog,
  };
  for (const [id, figure] of Object.entries(figures)) setText(byId(id), count(figure));
  setText(byId("of-stock"), t("admin-of-stock", { stock: count(sale.stock) }));
  setText(byId("sold-out"), soldOutAfter(sale, sale));
  setText(byId("sold-out-at"), when(sale.sold_out_at, sale.time_zone) ?? "");
  const rules = ruleFacts(sale, sale.waiting_room && room);
  fill(byId("rules"), rules).parentElement.hidden = !rules.hasChildNodes();
  byId("entries-link").hidden = !(sale.raffle || sale.waiting_list || sale.entries);
  const columns = [
    [
      t("admin-variant"),
      (variant) =>
        el(
          "span.row",
          {},
          variantTitle(sale, variant) || sale.item.name,
          !variant.on_sale && badge(t("admin-off-sale"), "plain"),
        ),
    ],
    [t("admin-price"), (variant) => money(variant.price, sale.currency)],
    [t("admin-stock"), (variant) => count(variant.stock)],
    [t("admin-available"), (variant) => count(variant.remaining)],
    [t("admin-sold"), (variant) => count(variant.sold)],
    [t("admin-sold-out-after"), (variant) => soldOutAfter(sale, variant)],
  ];
  fill(byId("variants"), table(columns, sale.variants));
}

async function showTraffic() {
  const span = byId("span").value;
  const window =
    span === "opening"
      ? { from: new Date(Date.parse(sale.starts_at) - 5000).toISOString(), secs: 60 }
      : { secs: span };
  const traffic = await once(withQuery("/traffic", window));
  drawTraffic(byId("chart"), traffic, sale);
  const sum = (counts) => count(counts.reduce((total, each) => total + each, 0));
  setText(byId("accepted"), t("admin-accepted", { purchases: sum(traffic.accepted) }));
  setText(byId("refused"), t("admin-refused", { purchases: sum(traffic.refused) }));
  const reasons = Object.entries(traffic.reasons).sort(([, a], [, b]) => b - a);
  const lines = reasons.map(([reason, times]) => [reasonName(reason), count(times)]);
  fill(byId("reasons"), lines.length ? facts(lines) : el("p.muted", {}, t("admin-no-refusals")));
}

async function showMailings() {
  const { items } = await once("/messages");
  const current = items.filter(
    ({ kind, finished }) => !finished || kind === "call_off" || kind === "reminder",
  );
  fill(byId("mailings"), mailingsTable(current, sale.time_zone)).parentElement.hidden =
    !current.length;
}

async function refresh() {
  try {
    if (sale.waiting_room) room = await once("/waiting-room").catch(() => undefined);
    showSale(await once(""));
    await Promise.all([showTraffic(), showMailings()]);
    notify(byId("notice"), "");
  } catch (error) {
    showStale(error);
  }
}

async function audit() {
  const started = performance.now();
  try {
    const { consistent, problems, revenue, codes } = await send("GET", `${path}/audit`);
    const verdict = consistent
      ? badge(t("admin-consistent"), "good")
      : badge(t("admin-inconsistent"), "bad");
    const lines = [
      [t("admin-revenue"), money(revenue, sale.currency)],
      [
        t("admin-codes-redeemed"),
        codes && t("admin-part-of-all", { part: count(codes.redeemed), all: count(codes.issued) }),
      ],
      [t("admin-audited-at"), when(now(), sale.time_zone)],
    ];
    fill(
      byId("audit"),
      el("p", {}, verdict),
      problems.map((problem) => el("p", {}, problem)),
      facts(lines),
    );
  } catch (error) {
    fill(
      byId("audit"),
      el("p", {}, badge(t("admin-no-verdict"), "warn")),
      el("p.muted", {}, explain(error)),
    );
  }
  auditTookMs = performance.now() - started;
}

run(async () => {
  keepShowingHealth(byId("health"));
  showSale(await read(path));
  for (const link of document.querySelectorAll("[data-href]"))
    link.href = link.dataset.href.replace("SALE", sale.id);
  if (now() - Date.parse(sale.starts_at) > 120000 && sale.state !== "open")
    byId("span").value = "opening";
  byId("span").onchange = refresh;
  byId("audit-now").onclick = audit;
  byId("live").hidden = false;
  await Promise.all([refresh(), audit()]);
  keepDoing(refresh, () => 1000);
  keepDoing(audit, () => Math.max(10000, auditTookMs / AUDIT_SHARE_OF_TIME));
});
