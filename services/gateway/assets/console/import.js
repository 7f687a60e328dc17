// Importing sales from a spreadsheet: first what was understood, and then the import.

import { withQuery } from "../common/api.js";
import { byId, el, fill, leaveFor, onSubmit, setText } from "../common/dom.js";
import { count, dateTime, money } from "../common/format.js";
import { t } from "../common/language.js";
import { explain, run, send } from "./frame.js";
import { filterOf, offerCampaigns, table } from "./parts.js";
import { chosenFile, showUnderstood } from "./upload.js";
import { offerZones } from "./zones.js";

const form = byId("import");
const COLUMNS = [
  [t("admin-item"), ({ sale }) => sale.item.name],
  [t("admin-variant"), ({ name }) => name || null],
  [t("admin-price"), ({ sale, price }) => money(price, sale.currency)],
  [t("admin-stock"), ({ stock }) => count(stock)],
  [t("admin-starts"), ({ sale }) => dateTime(sale.starts_at, sale.time_zone)],
  [t("admin-ends"), ({ sale }) => dateTime(sale.ends_at, sale.time_zone)],
];
const CHANGES = [
  COLUMNS[0],
  [t("admin-variant"), ({ variant }) => variant || null],
  [t("admin-changed-field"), ({ field }) => field],
  [t("admin-changed-from"), ({ from }) => from || null],
  [t("admin-changed-to"), ({ to }) => to],
];
/** What the preview was made from, so that just that is imported. */
let checked;

const upload = ({ file, ...options }, dry_run) =>
  send("POST", withQuery("/sales/import-file", { ...options, dry_run }), file);

async function check(fields) {
  byId("preview").hidden = true;
  checked = { ...fields, file: await chosenFile(form, 16) };
  const { items, understood, changes, ...counts } = await upload(checked, true);
  const rows = items.flatMap((sale) => sale.variants.map((variant) => ({ ...variant, sale })));
  setText(
    byId("found"),
    t("admin-import-found", {
      sales: items.length,
      units: rows.reduce((sum, { stock }) => sum + stock, 0),
    }),
  );
  const changed = changes.map((change) => ({ ...change, sale: items[change.index] }));
  fill(
    byId("rows"),
    el(
      "p",
      {},
      t("admin-import-counts", { fresh: counts.new, changed: counts.changed, same: counts.same }),
    ),
    showUnderstood(understood),
    changed.length > 0 && table(CHANGES, changed),
    table(COLUMNS, rows),
  );
  byId("preview").hidden = false;
  byId("found").focus();
}

async function importAll() {
  await upload(checked, false);
  return leaveFor(checked.campaign_id ? `/admin/campaigns/${checked.campaign_id}` : "/admin/sales");
}

run(async () => {
  await offerCampaigns(form.elements.campaign_id);
  offerZones(form.elements.tz);
  filterOf(form);
  form.addEventListener("input", () => {
    byId("preview").hidden = true;
  });
  onSubmit(form, check, explain);
  onSubmit(byId("preview"), importAll, explain);
});
