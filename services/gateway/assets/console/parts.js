// Pieces that several console pages show.

import { withQuery } from "../common/api.js";
import { badge, byId, el, fill } from "../common/dom.js";
import { dateTime, locale } from "../common/format.js";
import { t } from "../common/language.js";
import { ORDER_TONES, SALE_TONES, stateAt } from "../common/states.js";
import { now } from "../common/time.js";
import { read, showFailure } from "./frame.js";
import { orderStatusName, saleStateName, visibilityName } from "./names.js";

const PAGE = 50;

/** @typedef {[string, (row: any) => unknown][]} Columns Each with its heading and its cell. */

/** @param {Columns} columns @param {any} item */
function row(columns, item) {
  return el(
    "tr",
    {},
    columns.map(([heading, cell]) => el("td", { "data-heading": heading }, cell(item))),
  );
}

/** @param {Columns} columns @param {any[]} items @param {string} [ifEmpty] */
export function table(columns, items, ifEmpty) {
  if (!items.length) return el("p.empty", {}, ifEmpty);
  const head = el(
    "tr",
    {},
    columns.map(([heading]) => el("th", { scope: "col" }, heading)),
  );
  return el(
    "table",
    {},
    el("thead", {}, head),
    el(
      "tbody",
      {},
      items.map((item) => row(columns, item)),
    ),
  );
}

/**
 * A list of the API, a page at a time.
 * @param {Element} into @param {string} path @param {Record<string, unknown>} filter
 * @param {Columns} columns @param {string} ifEmpty
 */
export async function showList(into, path, filter, columns, ifEmpty) {
  const page = (after) => read(withQuery(path, { ...filter, limit: PAGE, after }));
  let { items, next } = await page();
  const showMore = async () => {
    more.hidden = true;
    try {
      ({ items, next } = await page(next));
      into.querySelector("tbody").append(...items.map((item) => row(columns, item)));
    } catch (error) {
      showFailure(error);
    }
    more.hidden = !next;
  };
  const more = el(
    "button.button.more",
    { type: "button", hidden: !next, onclick: showMore },
    t("admin-show-more"),
  );
  fill(into, table(columns, items, ifEmpty), more);
}

/** A filter form submits itself into the address, so that any list can be bookmarked. @param {HTMLFormElement} form */
export function filterOf(form) {
  const filter = Object.fromEntries(new URLSearchParams(location.search));
  for (const field of form.elements) field.value = filter[field.name] ?? field.value;
  return filter;
}

/** @param {HTMLSelectElement} list */
export async function offerCampaigns(list) {
  const { items } = await read("/campaigns?limit=1000");
  list.append(...items.map(({ id, name }) => el("option", { value: id }, name)));
}

/** Only what was edited is sent, so that a form that was open for long undoes nobody's change. @param {object} before @param {object} after */
export function changes(before, after) {
  const isChanged = ([name, value]) => JSON.stringify(value) !== JSON.stringify(before[name]);
  return Object.fromEntries(Object.entries(after).filter(isChanged));
}

/** Names a request, so that sending it again after a lost answer does nothing twice. */
export const newReference = () => `console-${crypto.getRandomValues(new BigUint64Array(1))[0]}`;

/** Reads a sale, and links to it below the page's heading. @param {string} path */
export async function showSaleLink(path) {
  const sale = await read(path);
  Object.assign(byId("sale-link"), {
    href: `/admin${path}`,
    textContent: sale.item.name,
    hidden: false,
  });
  return sale;
}

/** Hidden from read-only operators. @param {string} label @param {() => void} onclick */
export const adminButton = (label, onclick) =>
  el("button.button.for-admins", { type: "button", onclick }, label);

/** @param {string} label @param {Element} input */
export const field = (label, input) => el("label.field", {}, el("span", {}, label), input);

/** @param {string} name @param {[string, string][]} options Each with its value and its label. */
export const select = (name, options) =>
  el(
    "select",
    { name },
    options.map(([value, label]) => el("option", { value }, label)),
  );

/** @param {string | null} time @param {string} [zone] */
export const when = (time, zone) => time && dateTime(time, zone, true);

/** @param {any} sale */
export function saleBadges(sale) {
  const isPresale = sale.state === "upcoming" && stateAt(sale, now()) === "presale";
  const state = sale.called_off ? "called_off" : isPresale ? "presale" : sale.state;
  return [
    badge(saleStateName(state), SALE_TONES[state]),
    sale.visibility !== "public" && badge(visibilityName(sale.visibility), "plain"),
  ];
}

/** @param {string} name @param {string} label @param {boolean} [checked] */
export const tickBox = (name, label, checked) =>
  el("label.row", {}, el("input", { name, type: "checkbox", checked }), label);

/** @param {string} status */
export const orderBadge = (status) => badge(orderStatusName(status), ORDER_TONES[status]);

/** @param {string | null} saleId @param {string | null} orderId */
export function linkTo(saleId, orderId) {
  if (orderId) return el("a.id", { href: `/admin/sales/${saleId}/orders/${orderId}` }, orderId);
  return (
    saleId &&
    el("a", { href: `/admin/sales/${saleId}` }, t("admin-sale-by-id", { digits: saleId.slice(-6) }))
  );
}

/** @param {any} address @returns {string} */
export const addressLines = ({ name, line1, line2, postal_code, city, region, country }) =>
  [name, line1, line2, `${postal_code ?? ""} ${city}`.trim(), region, country]
    .filter(Boolean)
    .join("\n");

/** @param {{name: string, event: any, time_zone: string}} sale As the door knows it. */
export const eventTitle = ({ name, event, time_zone }) =>
  event ? `${name}, ${dateTime(event.starts_at, time_zone)}` : name;

/** @param {any} order @returns {string} */
export const boughtAs = ({ item_name, variant_name }) =>
  [item_name, variant_name].filter(Boolean).join(", ");

/** @param {any} sale @param {{sold_out_at?: string}} part The sale, or one of its variants. */
export function soldOutAfter(sale, { sold_out_at }) {
  if (!sold_out_at) return t("admin-not-sold-out");
  const secs = (Date.parse(sold_out_at) - Date.parse(sale.starts_at)) / 1000;
  if (sale.presale && secs < 0) return t("admin-sold-out-in-presale");
  if (secs >= 600) return t("admin-minutes", { minutes: Math.round(secs / 60) });
  const tenths = { minimumFractionDigits: 1, maximumFractionDigits: 1 };
  return t("admin-seconds", { seconds: Math.max(secs, 0).toLocaleString(locale(), tenths) });
}
