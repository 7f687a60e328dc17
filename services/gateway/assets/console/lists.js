// A sale's invitation list, block list, access codes and uploaded codes, or the shop's block list.

import { withQuery } from "../common/api.js";
import { byId, el, fill, notify, onSubmit } from "../common/dom.js";
import { count } from "../common/format.js";
import { t } from "../common/language.js";
import { variantTitle } from "../common/products.js";
import { confirmThen, explain, read, run, send } from "./frame.js";
import { showList, showSaleLink } from "./parts.js";
import { chosenFile, showUnderstood } from "./upload.js";

const isShop = location.pathname.startsWith("/admin/shop/");
const path = isShop ? "/shop" : `/sales/${location.pathname.split("/")[3]}`;
const form = byId("upload");
const TITLES = {
  invited: (size) => t("admin-invited-count", { size }),
  blocked: (size) => t("admin-blocked-count", { size }),
  access: (size) => t("admin-access-count", { size }),
  codes: (size) => t("admin-codes-count", { size }),
};

async function panel(sale, list) {
  const address = `${path}/lists/${list}`;
  const rows = el("div");
  const columns = [
    [["codes", "access"].includes(list) ? t("admin-code") : t("admin-buyer"), (value) => value],
  ];
  const [{ size }] = await Promise.all([
    read(`${address}?limit=1`),
    showList(rows, address, {}, columns, t("admin-list-empty")),
  ]);
  const isUnused = list === "invited" && size > 0 && !sale.eligibility?.invited && !sale.presale;
  return el(
    "section.card.stack",
    {},
    el("h2", {}, TITLES[list](count(size))),
    isUnused && el("p.notice", { "data-tone": "warn" }, t("admin-list-unused")),
    rows,
  );
}

run(async () => {
  const sale = isShop ? { variants: [] } : await showSaleLink(path);
  const fields = form.elements;
  if (isShop) fields.list.querySelector("[value=invited]").remove();
  if (sale.codes === "uploaded") fields.list.value = "codes";
  else fields.list.querySelector("[value=codes]").remove();
  if (!sale.presale) fields.list.querySelector("[value=access]").remove();
  fields.variant_id.append(
    ...sale.variants.map((each) => el("option", { value: each.id }, variantTitle(sale, each))),
  );
  const adapt = () => {
    byId("variant-field").hidden = fields.list.value !== "codes" || sale.variants.length === 1;
  };
  form.addEventListener("input", adapt);
  adapt();

  const lists = [...fields.list.options].map((option) => option.value);
  const show = async () =>
    fill(byId("lists"), await Promise.all(lists.map((list) => panel(sale, list))));
  const change = async ({ list, change, values, file, ...options }) => {
    if (file.name && values.trim()) throw new Error(t("admin-lines-or-file"));
    const body = file.name ? await chosenFile(form, 5) : new Blob([values]);
    const upload = (dry_run) =>
      send("POST", withQuery(`${path}/lists/${list}${change}`, { ...options, dry_run }), body);
    const action = async () => {
      const answer = await upload(false);
      for (const name of ["values", "file", "column", "sheet", "encoding"]) fields[name].value = "";
      const [lines, changed] = [answer.read, answer.changed].map(count);
      const done = change
        ? t("admin-list-removed", { lines, changed })
        : t("admin-list-added", { lines, changed });
      await show();
      notify(form.querySelector(".notice"), done, "good");
    };
    const preview = await upload(true);
    const changed = count(preview.changed);
    confirmThen({
      title: change
        ? t("admin-list-would-remove", { changed })
        : t("admin-list-would-add", { changed }),
      fields: showUnderstood(preview.understood),
      yes: t("admin-list-save"),
      action,
    });
  };
  onSubmit(form, change, explain);
  await show();
});
