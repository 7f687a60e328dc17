// The fields for fulfilling an order, and for exchanging it.

import { el } from "../common/dom.js";
import { count } from "../common/format.js";
import { t } from "../common/language.js";
import { variantTitle } from "../common/products.js";
import { field, select, tickBox } from "./parts.js";

/** @param {any} order */
export function shipmentFields({ shipment }) {
  const input = (name, type) => el("input", { name, type, value: shipment?.[name] });
  return [
    field(t("admin-carrier"), input("carrier")),
    field(t("admin-tracking-number"), input("tracking_number")),
    field(t("admin-tracking-link"), input("tracking_url", "url")),
  ];
}

/** @param {any} order @param {any} sale */
export function exchangeFields(order, sale) {
  const option = (each) => {
    const variant = variantTitle(sale, each);
    const label = each.on_sale
      ? t("admin-variant-left", { variant, units: count(each.remaining) })
      : t("admin-variant-off-sale", { variant });
    return [each.id, label];
  };
  const others = sale.variants.filter(({ id }) => id !== order.variant_id);
  return [
    field(t("admin-exchange-for"), select("variant_id", others.map(option))),
    tickBox("restock", t("admin-exchange-restock"), order.status !== "fulfilled"),
  ];
}

/** @param {Record<string, string>} values */
export const exchangeRequest = ({ variant_id, restock }) => ({
  variant_id,
  restock: Boolean(restock),
});
