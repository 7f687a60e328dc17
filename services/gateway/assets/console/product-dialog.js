// Asks for a further product of a drop, with its sizes.

import { byId, el } from "../common/dom.js";
import { t } from "../common/language.js";
import { confirmThen, read, send } from "./frame.js";
import { itemFields } from "./item-fields.js";
import { field, select } from "./parts.js";
import { toCount, toMinorUnits, understood } from "./typed.js";

/** @param {string} currency @param {(product: any, variants: any[]) => void} onAdd */
export async function askForProduct(currency, onAdd) {
  const { items } = await read("/items?limit=1000");
  const which = select("item_id", [
    ["", t("admin-a-new-item")],
    ...items.map(({ id, name }) => [id, name]),
  ]);
  const fresh = el("fieldset", {}, byId("product-fields").content.cloneNode(true));
  which.oninput = () => Object.assign(fresh, { hidden: which.value, disabled: which.value });
  const fields = [
    field(t("admin-product"), which),
    fresh,
    field(t("admin-sizes"), el("textarea", { name: "sizes", rows: 4 })),
    field(t("admin-price"), el("input", { name: "price", inputmode: "decimal", required: true })),
    field(
      t("admin-stock-of-each"),
      el("input", { name: "stock", inputmode: "numeric", required: true }),
    ),
  ];
  const action = async ({ item_id, sizes, price, stock }) => {
    const each = await understood(() => ({
      price: toMinorUnits(price, currency, t("admin-price")),
      stock: toCount(stock, t("admin-stock-of-each")),
    }));
    const names = sizes
      .split("\n")
      .map((name) => name.trim())
      .filter(Boolean);
    const product =
      items.find(({ id }) => id === item_id) ?? (await send("POST", "/items", await item.read()));
    onAdd(
      product,
      (names.length ? names : [""]).map((name) => ({ ...each, name })),
    );
  };
  confirmThen({ title: t("admin-add-product"), fields, yes: t("admin-add-it"), action });
  const item = itemFields(fresh.form);
}
