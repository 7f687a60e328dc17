// What a sale's one button says, and what pressing it asks for.

import { t } from "./language.js";

export const STATE_LABELS = {
  upcoming: () => t("Not open yet"),
  open: () => t("Buy now"),
  sold_out: () => t("Sold out"),
  paused: () => t("Paused"),
  ended: () => t("Ended"),
};

/**
 * @param {any} sale @param {string} state Of the chosen variant.
 * @returns {{label: string, isPossible?: boolean, isEntry?: boolean}}
 */
export function actionFor(sale, state) {
  const can = (label, isEntry = false) => ({ label, isPossible: true, isEntry });
  if (sale.kind === "raffle" && ["open", "sold_out"].includes(state))
    return can(t("Enter the raffle"), true);
  if (state === "upcoming" && sale.waiting_room) return can(t("Enter the waiting room"));
  if (state === "sold_out" && sale.waiting_list) return can(t("Join the waiting list"), true);
  if (state !== "open") return { label: STATE_LABELS[state]() };
  if (sale.kind === "red_packet") return can(t("Open the red packet"));
  return can(sale.codes && sale.price === 0 ? t("Claim it") : STATE_LABELS.open());
}
