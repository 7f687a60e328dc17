// Revenue, shipping, tax and refunds, by sale and day.

import { withQuery } from "../common/api.js";
import { byId, el, fill } from "../common/dom.js";
import { count, money } from "../common/format.js";
import { t } from "../common/language.js";
import { now } from "../common/time.js";
import { read, run, send } from "./frame.js";
import { filterOf, offerCampaigns, table, when } from "./parts.js";

const DAYS_SHOWN = 30;
const FIGURES = [
  [t("admin-revenue"), "revenue"],
  [t("admin-shipping"), "shipping"],
  [t("admin-tax"), "tax"],
  [t("admin-refunds"), "refunds"],
  [t("admin-tax-refunded"), "refunded_tax"],
];

const COLUMNS = [
  [t("admin-day"), (row) => el("span.id", {}, row.day)],
  [t("admin-sale"), (row) => el("a.name", { href: `/admin/sales/${row.sale_id}` }, row.item)],
  [t("admin-orders"), (row) => count(row.orders)],
  ...FIGURES.map(([heading, name]) => [heading, (row) => money(row[name], row.currency)]),
];

/** Each currency has its own. */
function totals(rows, currency) {
  const sum = (name) =>
    rows.reduce((total, row) => total + (row.currency === currency ? row[name] : 0), 0);
  const tile = ([heading, name]) =>
    el("div.card", {}, el("dt", {}, heading), el("dd", {}, money(sum(name), currency)));
  return el("dl.tiles.amounts", {}, FIGURES.map(tile));
}

run(async () => {
  const form = byId("filter");
  const option = ({ id, item, starts_at }) =>
    el("option", { value: id }, `${item.name}, ${when(starts_at)}`);
  form.elements.sale_id.append(...(await read("/sales?limit=1000")).items.map(option));
  await offerCampaigns(form.elements.campaign_id);
  if (!location.search)
    form.elements.from.value = new Date(now() - DAYS_SHOWN * 86400000).toISOString().slice(0, 10);
  filterOf(form);
  const scope = Object.fromEntries(new FormData(form));
  byId("export").href = withQuery("/api/v1/admin/report.csv", scope);
  const { items } = await send("GET", withQuery("/report", scope));
  fill(
    byId("totals"),
    [...new Set(items.map(({ currency }) => currency))].map((currency) => totals(items, currency)),
  );
  fill(byId("list"), table(COLUMNS, items, t("admin-report-empty")));
});
