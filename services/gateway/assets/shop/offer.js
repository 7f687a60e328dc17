// Draws what is live on a sale's page: the clock, the price and the stock.

import { byId, fill, setText } from "../common/dom.js";
import { count, dateTime, splitDuration, twoDigits } from "../common/format.js";
import { chosenVariant, drawProducts, offeredVariants } from "./choices.js";
import { t } from "./language.js";
import { offerPrice, stateBadge, timeLeft } from "./parts.js";

const form = byId("purchase");

function conditionsOf({ eligibility, presale }, state) {
  const { invited, claim, verified_email, account_before, max_lapses } = eligibility ?? {};
  return [
    presale &&
      state === "upcoming" &&
      t("A presale for invited buyers and those with an access code starts on {time}.", {
        time: dateTime(presale.starts_at),
      }),
    invited && t("This sale is by invitation."),
    claim && t("This sale is for some of the shop's customers only."),
    verified_email && t("You need a confirmed e-mail."),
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
  form.quantity.max = sale.max_quantity;
  setText(byId("limit"), t("Up to {units} for each buyer", { units: count(sale.max_quantity) }));

  byId("stock").hidden = state === "ended";
  Object.assign(byId("stock-bar"), { max: Math.max(sale.stock, 1), value: sale.remaining });
  setText(
    byId("stock-text"),
    t("{units} of {stock} left", { units: count(sale.remaining), stock: count(sale.stock) }),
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
  const endsIn = t("Ends in {time}", { time: timeLeft(Date.parse(sale.ends_at) - nowMs) });
  setText(byId("ends"), state === "open" ? endsIn : "");
}
