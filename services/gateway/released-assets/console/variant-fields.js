// The rows of a sale's variants.

import { byId, el } from "../common/dom.js";
import { decimalsOf, toDecimal } from "../common/format.js";
import { field } from "./parts.js";

const rows = byId("variants");

/** Nothing is ever rounded. @param {string} text @param {string} currency @param {string} label */
export function toMinorUnits(text, currency, label) {
  const decimals = decimalsOf(currency);
  const [, whole, fraction = ""] = text.trim().match(/^(\d+)(?:[.,](\d+))?$/) ?? [];
  const mayBeThousands = text.includes(",") && fraction.length === 3;
  if (whole && fraction.length <= decimals && !mayBeThousands)
    return Number(whole + fraction.padEnd(decimals, "0"));
  throw new Error(
    `${label}: write it like ${toDecimal(1999, currency)}, with no separator for thousands.`,
  );
}

/** @param {any} [variant] One that exists keeps its place, and has its stock changed elsewhere. @param {string} [currency] */
export function addVariant(variant, currency) {
  const input = (name, value, more) => el("input", { name, value, ...more });
  const amount = (name, more) => {
    const value = variant?.[name] ?? null;
    return input(name, value !== null && toDecimal(value, currency), {
      inputmode: "decimal",
      ...more,
    });
  };
  const remove = el("button.button", { type: "button", onclick: () => row.remove() }, "Remove");
  const row = el(
    "div.variant",
    { "data-id": variant?.id },
    field(
      "Variant",
      input("variant_name", variant?.name, { maxlength: 200, placeholder: "Size or class" }),
    ),
    field("Price", amount("price", { required: true })),
    field("List price", amount("list_price")),
    field(
      "Stock",
      input("stock", variant?.stock, {
        type: "number",
        min: 0,
        required: true,
        disabled: Boolean(variant),
      }),
    ),
    field("SKU", input("sku", variant?.sku, { maxlength: 200 })),
    !variant && remove,
  );
  rows.append(row);
}

/** @param {string} currency */
export function readVariants(currency) {
  return [...rows.children].map((row) => {
    const value = (name) => row.querySelector(`[name=${name}]`).value.trim();
    return {
      ...(row.dataset.id ? { id: row.dataset.id } : { stock: Number(value("stock")) }),
      name: value("variant_name"),
      price: toMinorUnits(value("price"), currency, "Price"),
      list_price: value("list_price")
        ? toMinorUnits(value("list_price"), currency, "List price")
        : null,
      sku: value("sku") || null,
    };
  });
}
