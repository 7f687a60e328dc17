// The live view of a sale.

import { call, withQuery } from "../common/api.js";
import { badge, byId, el, facts, fill, notify, setText } from "../common/dom.js";
import { count, money } from "../common/format.js";
import { keepDoing, now } from "../common/time.js";
import { drawChart } from "./chart.js";
import { explain, read, run, send, showFailure } from "./frame.js";
import { keepShowingHealth } from "./health.js";
import { saleBadge, table, when, words } from "./parts.js";
import { saleActions } from "./sale-actions.js";
import { ruleFacts } from "./sale-rules.js";

const path = `/sales/${location.pathname.split("/")[3]}`;
/** An audit counts every order, so a large sale gets one less often. */
const AUDIT_SHARE_OF_TIME = 0.02;

let sale;
let room;
let auditTookMs = 0;

const once = (rest) => call("GET", `/admin${path}${rest}`);

function soldOutText() {
  if (!sale.sold_out_at) return "Not yet";
  const secs = (Date.parse(sale.sold_out_at) - Date.parse(sale.starts_at)) / 1000;
  return secs < 600 ? `${Math.max(secs, 0).toFixed(1)} s` : `${count(Math.round(secs / 60))} min`;
}

function showSale(next) {
  const hasNewActions = sale?.state !== next.state || sale.paused !== next.paused;
  sale = next;
  document.title = `${sale.item.name} · Console`;
  setText(byId("name"), sale.item.name);
  fill(
    byId("state"),
    saleBadge(sale.state),
    sale.visibility !== "public" && badge(sale.visibility, "plain"),
  );
  setText(
    byId("window"),
    `${when(sale.starts_at, sale.time_zone)} to ${when(sale.ends_at, sale.time_zone)} ${sale.time_zone === "UTC" ? "" : ` (${sale.time_zone})`}`,
  );
  byId("shop-link").hidden = sale.visibility === "draft";
  if (hasNewActions)
    fill(
      byId("actions"),
      saleActions(() => sale, showSale),
    );

  const figures = {
    available: sale.remaining,
    held: sale.held,
    sold: sale.sold,
    backlog: sale.backlog,
  };
  for (const [id, figure] of Object.entries(figures)) setText(byId(id), count(figure));
  setText(byId("of-stock"), `of ${count(sale.stock)}`);
  setText(byId("sold-out"), soldOutText());
  setText(byId("sold-out-at"), when(sale.sold_out_at, sale.time_zone) ?? "");
  const rules = ruleFacts(sale, sale.waiting_room && room);
  fill(byId("rules"), rules).parentElement.hidden = !rules.hasChildNodes();
  byId("entries-link").hidden = !(sale.raffle || sale.waiting_list || sale.entries);
  const columns = [
    ["Variant", (variant) => variant.name || sale.item.name],
    ["Price", (variant) => money(variant.price, sale.currency)],
    ["Stock", (variant) => count(variant.stock)],
    ["Available", (variant) => count(variant.remaining)],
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
  drawChart(byId("chart"), traffic, sale.sold_out_at, sale.time_zone);
  const sum = (counts) => count(counts.reduce((total, each) => total + each, 0));
  setText(byId("accepted"), sum(traffic.accepted));
  setText(byId("refused"), sum(traffic.refused));
  const reasons = Object.entries(traffic.reasons).sort(([, a], [, b]) => b - a);
  const lines = reasons.map(([reason, times]) => [words(reason), count(times)]);
  fill(
    byId("reasons"),
    lines.length ? facts(lines) : el("p.muted", {}, "Nobody was refused in this time."),
  );
}

async function refresh() {
  try {
    if (sale.waiting_room) room = await once("/waiting-room").catch(() => undefined);
    showSale(await once(""));
    await showTraffic();
    notify(byId("notice"), "");
  } catch (error) {
    if (error.mayPass)
      notify(byId("notice"), `These figures are not up to date. ${explain(error)}`, "warn");
    else showFailure(error);
  }
}

async function audit() {
  const started = performance.now();
  try {
    const { consistent, problems, revenue, codes } = await send("GET", `${path}/audit`);
    const verdict = consistent ? badge("Consistent", "good") : badge("Inconsistent", "bad");
    const lines = [
      ["Revenue", money(revenue, sale.currency)],
      ["Codes redeemed", codes && `${count(codes.redeemed)} of ${count(codes.issued)}`],
      ["Checked", when(now(), sale.time_zone)],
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
      el("p", {}, badge("No verdict", "warn")),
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
