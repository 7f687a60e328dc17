// A sale's packing list, and the tracking numbers that come back from the warehouse.

import { withQuery } from "../common/api.js";
import { byId, el, fill, notify, onSubmit, setText } from "../common/dom.js";
import { count } from "../common/format.js";
import { confirmThen, explain, read, run, send } from "./frame.js";
import { addressLines, boughtAs, linkTo, showSaleLink, table } from "./parts.js";

const path = `/sales/${location.pathname.split("/")[3]}`;
const form = byId("upload");
/** More would make a page that no browser prints. The CSV has them all. */
const MOST_SHOWN = 5000;

const unitsOf = ({ quantity, refunds = [] }) =>
  refunds.reduce((left, each) => left - each.quantity, quantity);

const PARCELS = [
  ["Order", (order) => linkTo(order.sale_id, order.id)],
  ["To", ({ address, email }) => (address ? el("span.prose", {}, addressLines(address)) : email)],
  ["Product", boughtAs],
  ["SKU", (order) => order.sku],
  ["Quantity", (order) => count(unitsOf(order))],
];

function pickList(orders) {
  const lines = new Map();
  for (const order of orders) {
    const units = (lines.get(order.variant_id)?.units ?? 0) + unitsOf(order);
    lines.set(order.variant_id, { ...order, units });
  }
  const sorted = [...lines.values()].sort((a, b) =>
    boughtAs(a).localeCompare(boughtAs(b), "en", { numeric: true }),
  );
  return table([...PARCELS.slice(2, 4), ["Units", ({ units }) => count(units)]], sorted);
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
    `To send: ${count(ready.length)}`,
    waiting && `${count(waiting)} more have not given their details`,
    next && "there are more in the CSV",
  ];
  setText(byId("summary"), summary.filter(Boolean).join(" · "));
  fill(byId("pick"), ready.length > 0 && pickList(ready));
  fill(byId("list"), table(PARCELS, ready, "No paid order is waiting to be sent."));
}

async function check({ file, carrier }) {
  const upload = (dry_run) =>
    send("POST", withQuery(`${path}/shipments`, { carrier, dry_run }), file);
  const { changed, unchanged, skipped } = await upload(true);
  const text = `Rows that have their number already: ${count(unchanged)}. Rows without a number: ${count(skipped)}.`;
  if (!changed) throw new Error(`The file has nothing new. ${text}`);
  confirmThen({
    title: changed === 1 ? "Fulfil 1 order?" : `Fulfil ${count(changed)} orders?`,
    text,
    yes: "Fulfil and tell the buyers",
    action: async () => {
      const done = await upload(false);
      form.elements.file.value = "";
      notify(form.querySelector(".notice"), `Fulfilled: ${count(done.changed)}.`, "good");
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
