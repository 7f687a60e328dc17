// Draws what is live on a sale's page: the clock, the price, the choices and the stock.

import { byId, el, fill, setText } from "../common/dom.js";
import { count, dateTime, splitDuration, twoDigits } from "../common/format.js";
import { t } from "./language.js";
import { offerPrice, stateBadge, timeLeft } from "./parts.js";

const form = byId("purchase");

/** Nothing is chosen for the buyer unless there is no choice. @param {any} sale */
export function chosenVariant(sale) {
  return sale.variants.length === 1
    ? sale.variants[0]
    : sale.variants.find(({ id }) => id === new FormData(form).get("variant"));
}

function drawVariants(sale) {
  byId("variants").hidden = !sale.variants[0].name;
  for (const variant of sale.variants) {
    const id = `variant-${variant.id}`;
    if (!byId(id)) {
      const isOnly = sale.variants.length === 1;
      const input = el("input", {
        id,
        type: "radio",
        name: "variant",
        value: variant.id,
        required: true,
        checked: isOnly,
      });
      byId("choices").append(el("label.choice", {}, input, el("span"), el("small")));
    }
    const [input, name, left] = byId(id).parentElement.children;
    input.parentElement.classList.toggle("gone", variant.remaining === 0);
    setText(name, variant.name);
    setText(
      left,
      variant.remaining ? t("{units} left", { units: count(variant.remaining) }) : t("Sold out"),
    );
  }
}

function conditionsOf({ eligibility }) {
  const { invited, claim, verified_email, account_before, max_lapses } = eligibility ?? {};
  return [
    invited && t("This sale is by invitation."),
    claim && t("This sale is for some of the shop's customers only."),
    verified_email && t("You need a confirmed mail address."),
    account_before &&
      t("Your account must be from before {time}.", { time: dateTime(account_before) }),
    max_lapses === 1 && t("If your order lapses unpaid, you cannot order again."),
    max_lapses > 1 &&
      t("Once {times} of your orders have lapsed unpaid, you cannot order again.", {
        times: count(max_lapses),
      }),
  ].filter(Boolean);
}

/** @param {any} sale @param {string} state */
export function drawOffer(sale, state) {
  drawVariants(sale);
  fill(byId("price"), offerPrice(sale, chosenVariant(sale)));
  fill(byId("state"), stateBadge(sale, state));
  setText(byId("conditions"), conditionsOf(sale).join(" "));
  byId("conditions").hidden = !sale.eligibility;
  byId("quantity-field").hidden = sale.max_quantity === 1;
  form.quantity.max = sale.max_quantity;
  setText(byId("limit"), t("Up to {units} for each buyer", { units: count(sale.max_quantity) }));

  byId("stock").hidden = state === "ended";
  Object.assign(byId("stock-bar"), { max: Math.max(sale.stock, 1), value: sale.remaining });
  setText(
    byId("stock-text"),
    t("{units} of {stock} left", { units: count(sale.remaining), stock: count(sale.stock) }),
  );
  byId("may-return").hidden = !(state === "sold_out" && sale.held > 0) || sale.waiting_list;
  byId("countdown").hidden = state !== "upcoming";
  setText(byId("starts-at"), dateTime(sale.starts_at));
}

/** @param {any} sale @param {string} state @param {number} nowMs */
export function drawClock(sale, state, nowMs) {
  const parts = splitDuration(Date.parse(sale.starts_at) - nowMs);
  byId("digits")
    .querySelectorAll("strong")
    .forEach((digits, index) => {
      setText(digits, twoDigits(parts[index]));
    });
  byId("digits").firstElementChild.hidden = parts[0] === 0;
  const endsIn = t("Ends in {time}", { time: timeLeft(Date.parse(sale.ends_at) - nowMs) });
  setText(byId("ends"), state === "open" ? endsIn : "");
}
