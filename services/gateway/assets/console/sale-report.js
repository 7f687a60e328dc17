// How one sale went.

import { byId, el, fill } from "../common/dom.js";
import { count, locale, money } from "../common/format.js";
import { t } from "../common/language.js";
import { variantTitle } from "../common/products.js";
import { drawLines } from "./chart.js";
import { read, run } from "./frame.js";
import { showSaleLink, soldOutAfter, table } from "./parts.js";

const path = `/sales/${location.pathname.split("/")[3]}`;
const share = (part, all) => (part / all).toLocaleString(locale(), { style: "percent" });

function showFunnel({ queued, bought, paid, variants, currency }) {
  const revenue = variants.reduce((sum, each) => sum + each.revenue, 0);
  const tiles = [
    queued !== null && [t("admin-queued"), count(queued)],
    [
      t("admin-bought"),
      count(bought),
      queued >= bought && queued > 0 && t("admin-of-queued", { share: share(bought, queued) }),
    ],
    [
      t("admin-order-paid"),
      count(paid),
      bought > 0 && t("admin-of-bought", { share: share(paid, bought) }),
    ],
    [t("admin-revenue"), money(revenue, currency), t("admin-after-refunds")],
  ];
  const tile = ([title, figure, hint]) =>
    el(
      "div.card",
      {},
      el("dt", {}, title),
      el(title === t("admin-revenue") ? "dd.sums" : "dd", {}, figure),
      hint && el("dd.muted", {}, hint),
    );
  fill(byId("funnel"), tiles.filter(Boolean).map(tile));
}

run(async () => {
  const [sale, report] = await Promise.all([showSaleLink(path), read(`${path}/report`)]);
  byId("by-day").search = `sale_id=${sale.id}`;
  showFunnel(report);
  const sold = [0];
  for (const units of report.units) sold.push(sold.at(-1) + units);
  const label = t("admin-sold-in-all", { units: sold.at(-1) });
  drawLines(byId("chart"), report, { accepted: sold }, label, sale);
  const rows = sale.variants.map((each) => ({
    ...each,
    ...report.variants.find(({ variant_id }) => variant_id === each.id),
  }));
  const columns = [
    [sale.variant_label ?? t("admin-variant"), (row) => variantTitle(sale, row) || sale.item.name],
    [
      t("admin-sold"),
      ({ units = 0, stock }) =>
        el(
          "span.row",
          {},
          el("meter", { value: units, max: stock, "aria-hidden": "true" }),
          t("admin-part-of-all", { part: units, all: stock }),
        ),
    ],
    [t("admin-revenue"), ({ revenue = 0 }) => money(revenue, sale.currency)],
    [t("admin-sold-out-after"), (row) => soldOutAfter(sale, row)],
  ];
  fill(byId("variants"), table(columns, rows));
});
