// A sale's packing list, and the tracking numbers that come back from the warehouse.

import { withQuery } from "../common/api.js";
import { byId, el, fill, notify, onSubmit, setText } from "../common/dom.js";
import { count, locale } from "../common/format.js";
import { t } from "../common/language.js";
import { confirmThen, explain, read, run, send } from "./frame.js";
import { addressLines, boughtAs, linkTo, showSaleLink, table } from "./parts.js";
import { chosenFile, showUnderstood } from "./upload.js";

const path = `/sales/${location.pathname.split("/")[3]}`;
const form = byId("upload");
/** More would make a page that no browser prints. The CSV has them all. */
const MOST_SHOWN = 5000;

const unitsOf = ({ quantity, refunds = [] }) =>
  refunds.reduce((left, each) => left - each.quantity, quantity);

const PARCELS = [
  [t("admin-order"), (order) => linkTo(order.sale_id, order.id)],
  [
    t("admin-to"),
    ({ address, email }) => (address ? el("span.prose", {}, addressLines(address)) : email),
  ],
  [t("admin-product"), boughtAs],
  [t("admin-sku"), (order) => order.sku],
  [t("admin-quantity"), (order) => count(unitsOf(order))],
];

function pickList(orders) {
  const lines = new Map();
  for (const order of orders) {
    const units = (lines.get(order.variant_id)?.units ?? 0) + unitsOf(order);
    lines.set(order.variant_id, { ...order, units });
  }
  const sorted = [...lines.values()].sort((a, b) =>
    boughtAs(a).localeCompare(boughtAs(b), locale(), { numeric: true }),
  );
  return table([...PARCELS.slice(2, 4), [t("admin-units"), ({ units }) => count(units)]], sorted);
}

async function show() {
  let [orders, next] = [[], undefined];
  do {
    const page = await read(
      withQuery(`${path}/orders`, { status: "paid", limit: 1000, after: next }),
    );
    [orders, next] = [[...orders, ...page.items], page.next];
  } while (next && orders.length < MOST_SHOWN);
  const ready = orders.filter((order) => !order.needs_details && unitsOf(order) > 0);
  const waiting = orders.filter((order) => order.needs_details).length;
  const summary = [
    t("admin-to-send", { parcels: count(ready.length) }),
    waiting && t("admin-without-details", { buyers: count(waiting) }),
    next && t("admin-more-in-csv"),
  ];
  setText(byId("summary"), summary.filter(Boolean).join(" · "));
  fill(byId("pick"), ready.length > 0 && pickList(ready));
  fill(byId("list"), table(PARCELS, ready, t("admin-no-parcels")));
}

async function check({ carrier, sheet, encoding }) {
  const file = await chosenFile(form, 5);
  const upload = (dry_run) =>
    send("POST", withQuery(`${path}/shipments`, { carrier, sheet, encoding, dry_run }), file);
  const { changed, unchanged, skipped, understood } = await upload(true);
  const text = t("admin-rows-left-out", { unchanged, skipped });
  if (!changed) throw new Error(t("admin-nothing-new", { why: text }));
  confirmThen({
    title: changed === 1 ? t("admin-ship-one") : t("admin-ship-many", { orders: count(changed) }),
    text,
    fields: showUnderstood(understood),
    yes: t("admin-ship-yes"),
    action: async () => {
      const done = await upload(false);
      form.elements.file.value = "";
      notify(
        form.querySelector(".notice"),
        t("admin-shipped", { orders: count(done.changed) }),
        "good",
      );
      await show();
    },
  });
}

run(async () => {
  await showSaleLink(path);
  byId("export").href = `/api/v1/admin${path}/packing.csv`;
  byId("print").onclick = () => print();
  onSubmit(form, check, explain);
  await show();
});
