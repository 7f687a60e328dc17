// The rows of a sale's variants.

import { byId, el } from "../common/dom.js";
import { toDecimal } from "../common/format.js";
import { t } from "../common/language.js";
import { field, tickBox } from "./parts.js";
import { toCount, toMinorUnits } from "./typed.js";

const rows = byId("variants");

/**
 * @param {any} [variant] One that exists keeps its place, and has its stock changed elsewhere.
 * @param {string} [currency] @param {{id: string, name: string}} [product] In a drop.
 */
export function addVariant(variant, currency, product) {
  const input = (name, value, more) => el("input", { name, value, ...more });
  const amount = (name, more) => {
    const value = variant?.[name] ?? null;
    return input(name, value !== null && toDecimal(value, currency), {
      inputmode: "decimal",
      ...more,
    });
  };
  const remove = el(
    "button.button",
    { type: "button", onclick: () => row.remove() },
    t("admin-remove"),
  );
  const row = el(
    "div.variant",
    { "data-id": variant?.id, "data-item": product?.id },
    product && el("strong.product", {}, product.name),
    field(
      t("admin-variant"),
      input("variant_name", variant?.name, {
        maxlength: 200,
        placeholder: t("admin-variant-example"),
      }),
    ),
    field(t("admin-price"), amount("price", { required: true })),
    field(t("admin-list-price"), amount("list_price")),
    field(
      t("admin-stock"),
      input("stock", variant?.stock, {
        inputmode: "numeric",
        required: true,
        disabled: Boolean(variant?.id),
      }),
    ),
    field(t("admin-sku"), input("sku", variant?.sku, { maxlength: 200 })),
    variant?.id ? tickBox("on_sale", t("admin-variant-on-sale"), variant.on_sale) : remove,
  );
  rows.append(row);
}

/** @param {string} currency */
export function readVariants(currency) {
  return [...rows.children].map((row) => {
    const value = (name) => row.querySelector(`[name=${name}]`).value.trim();
    return {
      ...(row.dataset.id
        ? { id: row.dataset.id, on_sale: row.querySelector("[name=on_sale]").checked }
        : { stock: toCount(value("stock"), t("admin-stock")), item_id: row.dataset.item }),
      name: value("variant_name"),
      price: toMinorUnits(value("price"), currency, t("admin-price")),
      list_price: value("list_price")
        ? toMinorUnits(value("list_price"), currency, t("admin-list-price"))
        : null,
      sku: value("sku") || null,
    };
  });
}

/** A row that nobody has typed in makes way for a drop's products. */
export function removeEmptyVariants() {
  for (const row of [...rows.children])
    if ([...row.querySelectorAll("input")].every(({ value }) => !value)) row.remove();
}

/** With the last row's product and prices. */
export function addVariantLikeLast() {
  const last = rows.lastElementChild;
  const id = last?.dataset.item;
  addVariant(undefined, undefined, id && { id, name: last.firstChild.textContent });
  for (const input of ["[name=price]", "[name=list_price]"])
    rows.lastElementChild.querySelector(input).value = last?.querySelector(input).value ?? "";
}
