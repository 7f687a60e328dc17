// Asks for a further product of a drop, with its sizes.

import { byId, el } from "../common/dom.js";
import { confirmThen, read, send } from "./frame.js";
import { itemFields } from "./item-fields.js";
import { field, select, toMinorUnits } from "./parts.js";

/** @param {string} currency @param {(product: any, variants: any[]) => void} onAdd */
export async function askForProduct(currency, onAdd) {
  const { items } = await read("/items?limit=1000");
  const which = select("item_id", [["", "A new item"], ...items.map(({ id, name }) => [id, name])]);
  const fresh = el("fieldset", {}, byId("product-fields").content.cloneNode(true));
  which.oninput = () => Object.assign(fresh, { hidden: which.value, disabled: which.value });
  const fields = [
    field("Product", which),
    fresh,
    field("Sizes, one on each line", el("textarea", { name: "sizes", rows: 4 })),
    field("Price", el("input", { name: "price", inputmode: "decimal", required: true })),
    field("Stock of each", el("input", { name: "stock", type: "number", min: 0, required: true })),
  ];
  const action = async ({ item_id, sizes, price, stock }) => {
    const each = { price: toMinorUnits(price, currency, "Price"), stock };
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
  confirmThen({ title: "Add a product", fields, yes: "Add it", action });
  const item = itemFields(fresh.form);
}
