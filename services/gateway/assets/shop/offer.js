// Draws what is live on a sale's page: the clock, the price and the stock.

import { byId, fill, setText } from "../common/dom.js";
import { count, dateTime, splitDuration, twoDigits } from "../common/format.js";
import { t } from "../common/language.js";
import { chosenVariant, drawProducts, offeredVariants } from "./choices.js";
import { offerPrice, stateBadge, timeLeft } from "./parts.js";

const form = byId("purchase");

function conditionsOf({ eligibility, presale }, state) {
  const { invited, claim, verified_email, account_before, max_lapses } = eligibility ?? {};
  return [
    presale &&
      state === "upcoming" &&
      t("presale-invited-buyers-those-with", {
        time: dateTime(presale.starts_at),
      }),
    invited && t("sale-by-invitation"),
    claim && t("sale-some-shop-customers-only"),
    verified_email && t("need-confirmed-email"),
    account_before && t("account-must-from-before-time", { time: dateTime(account_before) }),
    max_lapses === 1 && t("if-order-lapses-unpaid"),
    max_lapses > 1 &&
      t("once-times-orders-lapsed-unpaid", {
        times: count(max_lapses),
      }),
  ].filter(Boolean);
}

/** @param {any} sale @param {string} state */
export function drawOffer(sale, state) {
  drawProducts(sale);
  const { event, called_off } = sale;
  const chosen = chosenVariant(sale);
  fill(byId("price"), offerPrice(sale, chosen ? [chosen] : offeredVariants(sale)));
  byId("event").hidden = !event;
  if (event) setText(byId("event"), `${dateTime(event.starts_at, sale.time_zone)}\n${event.venue}`);
  setText(byId("called-off"), called_off?.message ?? "");
  byId("code-field").hidden = state !== "presale";
  fill(byId("state"), stateBadge(sale, state));
  setText(byId("conditions"), conditionsOf(sale, state).join(" "));
  byId("conditions").hidden = !byId("conditions").textContent;
  byId("quantity-field").hidden = sale.max_quantity === 1;
  if (sale.max_quantity === 1) form.quantity.value = 1;
  form.quantity.max = sale.max_quantity;
  setText(byId("limit"), t("up-units-each-buyer", { units: count(sale.max_quantity) }));

  document.querySelector(".sale").dataset.kind = sale.kind;
  byId("stock").hidden = state === "ended";
  Object.assign(byId("stock-bar"), { max: Math.max(sale.stock, 1), value: sale.remaining });
  setText(
    byId("stock-text"),
    t("units-of-stock-left", { units: count(sale.remaining), stock: count(sale.stock) }),
  );
  byId("may-return").hidden = !(state === "sold_out" && sale.held > 0) || sale.waiting_list;
  byId("countdown").hidden = state !== "upcoming" && state !== "presale";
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
  const endsIn = t("ends-in-time", { time: timeLeft(Date.parse(sale.ends_at) - nowMs) });
  setText(byId("ends"), state === "open" ? endsIn : "");
}
