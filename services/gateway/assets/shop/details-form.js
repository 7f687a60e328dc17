// The fields for a buyer's address, answers and consent. What is typed is kept for this tab.

import { byId, el, setText } from "../common/dom.js";
import { t, withStorage } from "../common/language.js";
import { shippingTo } from "./amounts.js";

const draftKey = (saleId) => `seckill-details-${saleId}`;

/** @param {string} saleId @returns {{details: any, isComplete: boolean} | null} */
export const readDraft = (saleId) =>
  withStorage(() => JSON.parse(sessionStorage.getItem(draftKey(saleId))));

/** @param {string} saleId */
export const dropDraft = (saleId) => withStorage(() => sessionStorage.removeItem(draftKey(saleId)));

/** @param {any} [terms] */
export const asksAnything = (terms) =>
  Boolean(terms?.address || terms?.terms || terms?.questions.length);

/** @param {string} code */
export const countryName = (code) =>
  new Intl.DisplayNames(document.documentElement.lang, { type: "region" }).of(code);

let fieldsMade = 0;

/** A control's name is the path by which the API refuses its value. */
function field(label, control, kind = "field") {
  const problem = el("small.problem", { id: `problem-${fieldsMade++}` });
  control.setAttribute("aria-describedby", problem.id);
  const text = el("span", {}, label);
  return el(
    "div",
    {},
    el(`label.${kind}`, {}, kind === "tick" ? [control, text] : [text, control]),
    problem,
  );
}

function select(attributes, options, chosen) {
  const option = ([value, label]) => el("option", { value, selected: value === chosen }, label);
  return el("select", attributes, [["", t("please-choose")], ...options].map(option));
}

function addressFields(terms, address) {
  const input = (name, autocomplete, more) =>
    el("input", {
      name: `address.${name}`,
      autocomplete: `shipping ${autocomplete}`,
      value: address[name],
      maxlength: 200,
      ...more,
    });
  const served = document.body.dataset.countries
    .split(" ")
    .filter((code) => shippingTo(terms, code) !== null);
  const options = served
    .map((code) => [code, countryName(code)])
    .sort((a, b) => a[1].localeCompare(b[1]));
  const country = { name: "address.country", autocomplete: "shipping country", required: true };
  const required = { required: true };
  return [
    field(t("full-name"), input("name", "name", required)),
    field(
      t("country"),
      select(country, options, served.length === 1 ? served[0] : address.country),
    ),
    field(t("street-and-number"), input("line1", "address-line1", required)),
    field(t("flat-floor-or-company-optional"), input("line2", "address-line2")),
    el(
      "div.pair",
      {},
      field(t("postal-code"), input("postal_code", "postal-code")),
      field(t("city"), input("city", "address-level2", required)),
    ),
    el(
      "div.pair",
      {},
      field(t("state-or-region-optional"), input("region", "address-level1")),
      field(t("phone-optional"), input("phone", "tel", { type: "tel" })),
    ),
  ];
}

function questionField({ kind, required, choices }, label, name, value) {
  if (kind === "checkbox")
    return field(
      label,
      el("input", { type: "checkbox", name, required, checked: value === true }),
      "tick",
    );
  const options = choices.map((choice) => [choice, choice]);
  const control =
    kind === "choice"
      ? select({ name, required }, options, value)
      : el("input", { name, required, value, maxlength: 500 });
  return field(required ? label : t("label-optional", { label }), control);
}

const unitsOf = (quantity) => [...Array(quantity).keys()];

function questionFields(question, quantity, answer) {
  const { key, label, per_unit } = question;
  if (!per_unit) return questionField(question, label, `answers.${key}`, answer);
  return unitsOf(quantity).map((unit) =>
    questionField(
      question,
      quantity > 1 ? `${label} (${unit + 1})` : label,
      `answers.${key}[${unit}]`,
      answer?.[unit],
    ),
  );
}

function consentField(checked) {
  const link =
    byId("terms") && el("a", { href: byId("terms").href, target: "_blank" }, t("read-them"));
  const box = el("input", { type: "checkbox", name: "accept_terms", required: true, checked });
  return field([t("i-accept-the-terms"), link && [" ", link]], box, "tick");
}

/** @param {any} terms @param {number} quantity @param {any} [given] As the API takes details. */
export function detailsFields(terms, quantity, given) {
  return [
    terms.address && addressFields(terms, given?.address ?? {}),
    terms.questions.map((question) =>
      questionFields(question, quantity, given?.answers?.[question.key]),
    ),
    terms.terms && consentField(Boolean(given?.accept_terms)),
  ];
}

/** @param {HTMLFormElement} form @param {any} terms @param {number} quantity */
export function readDetails(form, terms, quantity) {
  const value = (name) => {
    const control = form.elements[name];
    return control.type === "checkbox" ? control.checked : control.value;
  };
  const answer = ({ key, per_unit }) => [
    key,
    per_unit
      ? unitsOf(quantity).map((unit) => value(`answers.${key}[${unit}]`))
      : value(`answers.${key}`),
  ];
  const parts = [...form.querySelectorAll("[name^='address.']")].map((part) => [
    part.name.split(".")[1],
    part.value,
  ]);
  return {
    address: terms.address ? Object.fromEntries(parts) : undefined,
    answers: Object.fromEntries(terms.questions.map(answer)),
    accept_terms: terms.terms && value("accept_terms"),
  };
}

/** @param {HTMLFormElement} form @param {string} saleId @param {any} details */
export function keepDraft(form, saleId, details) {
  const draft = JSON.stringify({ details, isComplete: !form.querySelector(":invalid") });
  withStorage(() => sessionStorage.setItem(draftKey(saleId), draft));
}

/** @param {Element} control @param {string} text Empty takes the mark away. */
export function mark(control, text) {
  control.ariaInvalid = text ? "true" : null;
  setText(control.closest("div").querySelector(".problem"), text);
}

function inWords(name, why, code) {
  if (code === "payment_started") return t("your-payment-has-begun");
  if (why.includes("not be empty")) return t("please-fill-this-in");
  if (why.includes("be ticked")) return t("tick-go-on");
  if (why.includes("not deliver")) return t("shop-does-not-deliver-there");
  return name === "address.phone" ? t("not-phone-number") : t("please-check-this");
}

/** Says whether the refusal was about one of the fields. @param {HTMLFormElement} form @param {Error & {code?: string}} error */
export function markRefused(form, { message, code }) {
  const [name, why = ""] = message.split(": ");
  const control = form.elements.namedItem(name);
  if (control) mark(control, inWords(name, why, code));
  control?.focus();
  return Boolean(control);
}

/** Says whether any is. @param {HTMLFormElement} form */
export function markMissing(form) {
  const missing = [...form.querySelectorAll(":invalid")];
  for (const control of missing)
    mark(control, control.type === "checkbox" ? t("tick-go-on") : t("please-fill-this-in"));
  missing[0]?.focus();
  return missing.length > 0;
}
