// Mails and webhooks, each of which can be sent again.

import { badge, el } from "../common/dom.js";
import { t } from "../common/language.js";
import { read, send, showFailure } from "./frame.js";
import { isMailFolder } from "./health.js";
import { channelName, deliveryStateName, eventName } from "./names.js";
import { adminButton, linkTo, showList, when } from "./parts.js";

const TONES = { pending: "info", sent: "good", skipped: "plain", failed: "bad" };

let hasMailFolder = false;

function resendButton(delivery) {
  const resend = async () => {
    await send("POST", `/deliveries/${delivery.id}/resend`);
    button.replaceWith(el("span", { role: "status" }, badge(t("admin-on-its-way"), "info")));
  };
  const button = adminButton(t("admin-resend"), () => resend().catch(showFailure));
  return button;
}

const COLUMNS = [
  [t("admin-when"), (delivery) => when(delivery.event_at)],
  [
    t("admin-what"),
    (delivery) =>
      t("admin-delivery-what", {
        channel: channelName(delivery.channel),
        event: eventName(delivery.event),
      }),
  ],
  [
    t("admin-about"),
    (delivery) => linkTo(delivery.sale_id, delivery.order_id) ?? t("admin-an-account"),
  ],
  [
    t("admin-state"),
    ({ state, channel, last_error }) =>
      el(
        "span.row",
        {},
        hasMailFolder && channel === "mail" && state === "sent"
          ? badge(t("admin-only-in-folder"), "warn")
          : badge(deliveryStateName(state), TONES[state]),
        state !== "sent" && last_error,
      ),
  ],
  [t("admin-tries"), (delivery) => String(delivery.attempts)],
  [t("admin-actions"), resendButton],
];

/** @param {Element} into @param {Record<string, unknown>} filter */
export async function showDeliveries(into, filter) {
  hasMailFolder = (await read("/health")).parts.some(isMailFolder);
  await showList(into, "/deliveries", filter, COLUMNS, t("admin-no-deliveries"));
}
