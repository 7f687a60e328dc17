// What an order comes to, line by line.

import { money } from "../common/format.js";
import { t } from "../common/language.js";

/** Null for a country that is not served. @param {any} terms @param {string} country */
export function shippingTo({ shipping }, country) {
  const rate = (code) => shipping.find(({ countries }) => countries.includes(code));
  return shipping.length ? ((rate(country) ?? rate("*"))?.price ?? null) : 0;
}

/** As the server works it out: exactly, with a half rounded up. */
function taxOf(amount, { percent, included }) {
  const ppm = BigInt(Math.round(percent * 10000));
  const whole = 1000000n + (included ? ppm : 0n);
  return Number((2n * BigInt(amount) * ppm + whole) / (2n * whole));
}

/** The amounts of an order that is still to be. @param {number} goods @param {number} shipping @param {any} [tax] */
export function quote(goods, shipping, tax) {
  const tax_amount = tax ? taxOf(goods + shipping, tax) : 0;
  const amount = goods + shipping + (tax?.included ? 0 : tax_amount);
  return { goods_amount: goods, shipping_amount: shipping, tax_amount, tax, amount };
}

/** @param {any} amounts An order or a quote. @param {string} currency @param {boolean} [isShippingOpen] */
export function amountFacts(amounts, currency, isShippingOpen) {
  const { amount, goods_amount = amount, shipping_amount, tax_amount, tax } = amounts;
  const percent = Number(tax?.percent);
  const show = (value) => money(value, currency);
  return [
    [t("goods"), goods_amount !== amount && show(goods_amount)],
    [
      t("shipping"),
      isShippingOpen ? t("depends-on-the-country") : shipping_amount > 0 && show(shipping_amount),
    ],
    [t("percent-tax", { percent }), tax?.included === false && show(tax_amount)],
    [isShippingOpen ? t("total-before-shipping") : t("total"), show(amount)],
    [t("includes-percent-tax", { percent }), tax?.included && show(tax_amount)],
  ];
}

/** @param {any} [terms] @param {number} goods @param {string} [country] @param {any} [tax] @param {string} currency */
export function quoteFacts(terms, goods, country, tax, currency) {
  const prices = new Set(terms?.shipping.map(({ price }) => price));
  const shipping =
    prices.size > 1 ? (country ? shippingTo(terms, country) : null) : ([...prices][0] ?? 0);
  return amountFacts(quote(goods, shipping ?? 0, tax ?? undefined), currency, shipping === null);
}
