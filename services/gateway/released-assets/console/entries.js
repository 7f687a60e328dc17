// A raffle's entries, or a waiting list.

import { byId } from "../common/dom.js";
import { count } from "../common/format.js";
import { read, run } from "./frame.js";
import { linkTo, showList, when, words } from "./parts.js";

run(async () => {
  const path = `/sales/${location.pathname.split("/")[3]}`;
  const sale = await read(path);
  Object.assign(byId("sale-link"), { href: `/admin${path}`, textContent: sale.item.name });
  const columns = [
    ["Buyer", (entry) => entry.email ?? entry.buyer ?? "Erased"],
    ["Variant", (entry) => sale.variants.find(({ id }) => id === entry.variant_id).name],
    ["Quantity", (entry) => count(entry.quantity)],
    ["Status", (entry) => words(entry.status)],
    ["Place", (entry) => entry.place > 0 && count(entry.place)],
    ["Made", (entry) => when(entry.created_at)],
    ["Order", (entry) => entry.status === "ordered" && linkTo(sale.id, entry.id)],
  ];
  await showList(byId("entries"), `${path}/entries`, {}, columns, "Nobody has entered or joined.");
});
