// A raffle's entries, or a waiting list.

import { byId } from "../common/dom.js";
import { count } from "../common/format.js";
import { t } from "../common/language.js";
import { run } from "./frame.js";
import { entryStatusName } from "./names.js";
import { linkTo, showList, showSaleLink, when } from "./parts.js";

run(async () => {
  const path = `/sales/${location.pathname.split("/")[3]}`;
  const sale = await showSaleLink(path);
  const columns = [
    [t("admin-buyer"), (entry) => entry.email ?? entry.buyer ?? t("admin-erased")],
    [t("admin-variant"), (entry) => sale.variants.find(({ id }) => id === entry.variant_id).name],
    [t("admin-quantity"), (entry) => count(entry.quantity)],
    [t("admin-status"), (entry) => entryStatusName(entry.status)],
    [t("admin-place"), (entry) => entry.place > 0 && count(entry.place)],
    [t("admin-entry-made"), (entry) => when(entry.created_at)],
    [t("admin-order"), (entry) => entry.status === "ordered" && linkTo(sale.id, entry.id)],
  ];
  await showList(byId("entries"), `${path}/entries`, {}, columns, t("admin-no-entries"));
});
