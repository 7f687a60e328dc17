// What a sale asks of its winners, in its form.

import { byId, el } from "../common/dom.js";
import { toDecimal } from "../common/format.js";
import { t } from "../common/language.js";
import { field, select } from "./parts.js";
import { toMinorUnits } from "./typed.js";

const fields = byId("sale").elements;
const KINDS = [
  ["text", t("admin-answer-text")],
  ["choice", t("admin-answer-choice")],
  ["checkbox", t("admin-answer-tick")],
];

function addRow(list, attributes, ...cells) {
  const remove = el(
    "button.button",
    { type: "button", onclick: () => row.remove() },
    t("admin-remove"),
  );
  const row = el("div.entry-row", attributes, cells, remove);
  list.append(row);
  return row;
}

function addRate(rate, currency) {
  addRow(
    byId("rates"),
    {},
    field(
      t("admin-countries"),
      el("input", { name: "countries", value: rate?.countries.join(", "), required: true }),
    ),
    field(
      t("admin-shipping-price"),
      el("input", {
        name: "shipping_price",
        value: rate && toDecimal(rate.price, currency),
        inputmode: "decimal",
        required: true,
      }),
    ),
  );
}

function addQuestion(question = { required: true, kind: "text", choices: [] }) {
  const tick = (name, label) =>
    el("label.row", {}, el("input", { type: "checkbox", name, checked: question[name] }), label);
  const kind = Object.assign(select("answer_kind", KINDS), { value: question.kind });
  const choices = field(
    t("admin-choices"),
    el("textarea", { name: "choices", rows: 2 }, question.choices.join("\n")),
  );
  kind.oninput = () => {
    choices.hidden = kind.value !== "choice";
  };
  kind.oninput();
  addRow(
    byId("questions"),
    { "data-key": question.key },
    field(
      t("admin-question"),
      el("input", { name: "label", value: question.label, maxlength: 200, required: true }),
    ),
    field(t("admin-answer"), kind),
    choices,
    el("div", {}, tick("required", t("admin-required")), tick("per_unit", t("admin-per-unit"))),
  );
}

function adapt() {
  byId("shipping-fields").hidden = !fields.ask_address.checked;
  for (const input of byId("rates").querySelectorAll("input"))
    input.disabled = !fields.ask_address.checked;
}

byId("add-rate").onclick = () => addRate();
byId("add-question").onclick = () => addQuestion();
fields.ask_address.addEventListener("input", adapt);
adapt();

/** @param {any} sale */
export function showCheckout({ checkout, currency }) {
  if (!checkout) return;
  fields.ask_address.checked = checkout.address;
  fields.ask_consent.checked = checkout.terms;
  fields.tax_percent.value = checkout.tax?.percent ?? "";
  fields.tax_included.value = checkout.tax?.included ?? true;
  for (const rate of checkout.shipping) addRate(rate, currency);
  for (const question of checkout.questions) addQuestion(question);
  adapt();
}

/** A question keeps its key, since orders have their answers under it. */
function keyOf(row, label) {
  const taken = [...byId("questions").children].map((each) => each.dataset.key);
  const stem =
    label
      .toLowerCase()
      .match(/[a-z0-9]+/g)
      ?.join("_")
      .slice(0, 30) ?? "question";
  for (let number = 1; !row.dataset.key; number++) {
    const key = number > 1 ? `${stem}_${number}` : stem;
    if (!taken.includes(key)) row.dataset.key = key;
  }
  return row.dataset.key;
}

const inputsOf = (row) =>
  Object.fromEntries([...row.querySelectorAll("[name]")].map((each) => [each.name, each]));

/** @param {string} currency */
export function readCheckout(currency) {
  const rate = (row) => {
    const { countries, shipping_price } = inputsOf(row);
    return {
      countries: countries.value.split(/[\s,;]+/).filter(Boolean),
      price: toMinorUnits(shipping_price.value, currency, t("admin-shipping-price")),
    };
  };
  const question = (row) => {
    const { label, answer_kind, choices, required, per_unit } = inputsOf(row);
    const kind = answer_kind.value;
    const lines = choices.value.split("\n").filter((line) => kind === "choice" && line.trim());
    return {
      key: keyOf(row, label.value),
      label: label.value.trim(),
      kind,
      choices: lines,
      required: required.checked,
      per_unit: per_unit.checked,
    };
  };
  const [address, percent] = [fields.ask_address.checked, fields.tax_percent.value.trim()];
  return {
    address,
    shipping: address ? [...byId("rates").children].map(rate) : [],
    tax: percent ? { percent, included: fields.tax_included.value === "true" } : null,
    questions: [...byId("questions").children].map(question),
    terms: fields.ask_consent.checked,
  };
}
