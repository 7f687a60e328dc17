// The fields for fulfilling an order, and for exchanging it.

import { el } from "../common/dom.js";
import { count } from "../common/format.js";
import { variantTitle } from "../common/products.js";
import { field, select, tickBox } from "./parts.js";

/** @param {any} order */
export function shipmentFields({ shipment }) {
  const input = (name, type) => el("input", { name, type, value: shipment?.[name] });
  return [
    field("Carrier", input("carrier")),
    field("Tracking number", input("tracking_number")),
    field("Link to the tracking", input("tracking_url", "url")),
  ];
}

/** @param {any} order @param {any} sale */
export function exchangeFields(order, sale) {
  const left = ({ on_sale, remaining }) => (on_sale ? `${count(remaining)} left` : "off sale");
  const option = (each) => [each.id, `${variantTitle(sale, each)} (${left(each)})`];
  const others = sale.variants.filter(({ id }) => id !== order.variant_id);
  return [
    field("For", select("variant_id", others.map(option))),
    tickBox("restock", "Put the old units back on sale", order.status !== "fulfilled"),
  ];
}

/** @param {Record<string, string>} values */
export const exchangeRequest = ({ variant_id, restock }) => ({
  variant_id,
  restock: Boolean(restock),
});
