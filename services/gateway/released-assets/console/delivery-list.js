// Mails and webhooks, each of which can be sent again.

import { badge, el } from "../common/dom.js";
import { send, showFailure } from "./frame.js";
import { adminButton, linkTo, showList, when, words } from "./parts.js";

const TONES = { pending: "info", sent: "good", skipped: "plain", failed: "bad" };

function resendButton(delivery) {
  const resend = async () => {
    await send("POST", `/deliveries/${delivery.id}/resend`);
    button.replaceWith(el("span", { role: "status" }, badge("On its way", "info")));
  };
  const button = adminButton("Send again", () => resend().catch(showFailure));
  return button;
}

const COLUMNS = [
  ["When", (delivery) => when(delivery.event_at)],
  ["What", (delivery) => `${delivery.channel}: ${words(delivery.event)}`],
  ["About", (delivery) => linkTo(delivery.sale_id, delivery.order_id) ?? "An account"],
  [
    "State",
    ({ state, last_error }) =>
      el("span.row", {}, badge(state, TONES[state]), state !== "sent" && last_error),
  ],
  ["Tries", (delivery) => String(delivery.attempts)],
  ["Actions", resendButton],
];

/** @param {Element} into @param {Record<string, unknown>} filter */
export const showDeliveries = (into, filter) =>
  showList(into, "/deliveries", filter, COLUMNS, "There is none.");
