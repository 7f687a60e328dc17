// From a won order to its payment: the details, and the ways to pay.

import { call, get, pathOf, patiently } from "../common/api.js";
import { el, facts, fill, notify, onSubmit } from "../common/dom.js";
import { t } from "../common/language.js";
import { quoteFacts } from "./amounts.js";
import {
  asksAnything,
  countryName,
  detailsFields,
  dropDraft,
  keepDraft,
  mark,
  markMissing,
  markRefused,
  readDetails,
  readDraft,
} from "./details-form.js";
import { explain } from "./refusals.js";

/** In a rush, a provider's rate limit makes a line of many minutes. */
const WAIT_FOR_PROVIDER_MS = 1800000;

const LABELS = {
  stripe: () => t("pay-by-card"),
  alipay: () => t("pay-with-alipay"),
  sandbox: () => t("pay-in-the-sandbox"),
  by_hand: () => t("pay-another-way"),
  shop: () => t("pay-at-the-shop"),
};

/** @param {string} path The order's. @param {(string | undefined)[]} methods @param {Element} notice @param {string} [query] */
export function payButtons(path, methods, notice, query = "") {
  let isPaying = false;
  const onRetry = () => notify(notice, t("many-paying-at-once"), "info");
  const pay = async (method) => {
    if (isPaying) return;
    isPaying = true;
    try {
      const ask = () => call("POST", `${path}/payment${query}`, { method });
      const { payment_url, instructions } = await patiently(ask, {
        forMs: WAIT_FOR_PROVIDER_MS,
        onRetry,
      });
      if (payment_url) location.assign(payment_url);
      else notify(notice, instructions, "info");
    } catch (error) {
      notify(notice, explain(error));
    }
    isPaying = false;
  };
  return methods.map((method) =>
    el(
      "button.button.primary",
      { type: "button", onclick: () => pay(method) },
      methods.length > 1 ? LABELS[method]() : t("pay-now"),
    ),
  );
}

function summary({ address, answers }, terms) {
  const words = (answer) =>
    [answer]
      .flat()
      .map((one) => (one === true ? t("yes") : one === false ? t("no") : one))
      .join(", ");
  const lines = address && [
    address.name,
    address.line1,
    address.line2,
    `${address.postal_code ?? ""} ${address.city}`.trim(),
    address.region,
    countryName(address.country),
    address.phone,
  ];
  return facts([
    [t("delivery-to"), lines && el("span.prose", {}, lines.filter(Boolean).join("\n"))],
    ...terms.questions.map(({ key, label }) => [
      label,
      Object.keys(answers).includes(key) && words(answers[key]),
    ]),
  ]);
}

function detailsForm(order, terms, given, save) {
  const total = el("div");
  const form = el(
    "form.stack",
    { novalidate: true },
    el("h2", {}, t("your-details")),
    detailsFields(terms, order.quantity, given),
    total,
    el("p.notice", { role: "alert" }),
    el(
      "button.button.primary",
      { type: "submit" },
      order.status === "unpaid" ? t("continue") : t("save"),
    ),
  );
  const read = () => readDetails(form, terms, order.quantity);
  const showTotal = () => {
    if (order.status === "unpaid" && terms.shipping.length)
      fill(
        total,
        facts(
          quoteFacts(terms, order.goods_amount, read().address.country, order.tax, order.currency),
        ),
      );
  };
  form.addEventListener("input", ({ target }) => {
    mark(target, "");
    keepDraft(form, order.sale_id, read());
    showTotal();
  });
  const submit = async () =>
    markMissing(form) ||
    save(read()).catch((error) => markRefused(form, error) || Promise.reject(error));
  onSubmit(form, submit, explain);
  showTotal();
  return form;
}

/** Whether it needs more than the one button. @param {any} order @param {any} [sale] */
export const hasCheckout = (order, sale) =>
  order.needs_details ||
  (["unpaid", "paid", "fulfilled"].includes(order.status) && asksAnything(sale?.checkout)) ||
  (order.status === "unpaid" && "hasProviders" in document.body.dataset);

/**
 * A form that was completed before the start is sent at once, so that the winner only has to pay.
 * @param {Element} into @param {{sale_id: string, id: string}} which @param {(order: any) => void} onChange
 * @param {string} [query] With the key of the order's link.
 */
export async function showCheckout(into, which, onChange, query = "") {
  const path = pathOf(which);
  const { order, checkout, methods } = await get(`${path}/checkout${query}`);
  const terms = checkout ?? { shipping: [], questions: [], address: false, terms: false };
  const { address, answers, terms_accepted_at } = order;
  const stored = { address, answers, accept_terms: Boolean(terms_accepted_at) };
  const canEdit = order.status !== "fulfilled";

  const save = async (details) => {
    const saved = await patiently(() => call("PUT", `${path}/checkout${query}`, details));
    dropDraft(order.sale_id);
    if (saved.version > order.version) onChange(saved);
    else showSummary();
  };
  const edit = (given) => fill(into, detailsForm(order, terms, given, save)).firstChild;
  const showSummary = () => {
    const notice = el("p.notice", { role: "status" });
    const change = () => edit(stored).elements[0].focus();
    fill(
      into,
      asksAnything(terms) && summary(order, terms),
      order.status === "unpaid" &&
        el("div.stack.ways", {}, payButtons(path, methods, notice, query)),
      notice,
      canEdit &&
        asksAnything(terms) &&
        el("button.button", { type: "button", onclick: change }, t("change-your-details")),
    );
  };

  const draft = readDraft(order.sale_id);
  const isUntouched = !address && !terms_accepted_at && Object.keys(answers).length === 0;
  if (
    !canEdit ||
    !(order.needs_details || (draft?.isComplete && isUntouched && asksAnything(terms)))
  )
    return showSummary();
  const form = edit(draft?.details);
  if (draft?.isComplete && !form.querySelector(":invalid"))
    form.dispatchEvent(new Event("submit", { cancelable: true }));
}
