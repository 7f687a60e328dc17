// Money, numbers and times in the reader's own way of writing them.

const pageLanguage = () => document.documentElement.lang;

/** The browser's region, if it goes with the page's language. */
export function locale() {
  return (
    navigator.languages.find((tag) => tag.slice(0, 2) === pageLanguage().slice(0, 2)) ??
    pageLanguage()
  );
}

/** From the server: browsers count some currencies' decimals otherwise than ISO 4217. @param {string} currency */
export function decimalsOf(currency) {
  const unusual = document.body.dataset.decimals
    .split(" ")
    .find((each) => each.startsWith(currency));
  return unusual ? Number(unusual.slice(3)) : 2;
}

/** 1999 in USD is "19.99". @param {number} amount @param {string} currency */
export function toDecimal(amount, currency) {
  const decimals = decimalsOf(currency);
  const digits = String(amount).padStart(decimals + 1, "0");
  return decimals ? `${digits.slice(0, -decimals)}.${digits.slice(-decimals)}` : digits;
}

/** @param {number} amount In the minor unit. @param {string} currency */
export function money(amount, currency) {
  const decimals = decimalsOf(currency);
  const options = { style: "currency", currency, maximumFractionDigits: decimals };
  if (amount % 10 ** decimals) options.minimumFractionDigits = decimals;
  return new Intl.NumberFormat(locale(), options).format(toDecimal(amount, currency));
}

/** @param {number} value */
export const count = (value) => value.toLocaleString(locale());

/** @param {number} value */
export const decimal = (value) => value.toLocaleString(locale(), { maximumFractionDigits: 4 });

/** With its zone, which is the device's unless one is given. @param {string | number} time @param {string} [timeZone] */
export function dateTime(time, timeZone, withSeconds = false) {
  const date = new Date(time);
  return date.toLocaleString(locale(), {
    year: "numeric",
    month: "short",
    day: "numeric",
    hour: "numeric",
    minute: "2-digit",
    second: withSeconds ? "2-digit" : undefined,
    timeZone,
    timeZoneName: "short",
  });
}

/** Days, hours, minutes and seconds; 0 only once the time is up. @param {number} ms */
export function splitDuration(ms) {
  const secs = Math.max(0, Math.ceil(ms / 1000));
  return [secs / 86400, (secs / 3600) % 24, (secs / 60) % 60, secs % 60].map(Math.floor);
}

/** @param {number} value */
export const twoDigits = (value) => String(value).padStart(2, "0");
