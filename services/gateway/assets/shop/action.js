// What a sale's one button says, and what pressing it asks for.

import { t } from "../common/language.js";

export const STATE_LABELS = {
  upcoming: () => t("not-open-yet"),
  presale: () => t("buy-in-the-presale"),
  open: () => t("buy-now"),
  sold_out: () => t("sold-out"),
  paused: () => t("paused"),
  ended: () => t("ended"),
};

/**
 * @param {any} sale @param {string} state Of the chosen variant and quantity.
 * @param {boolean} hasCode Whether an access code is typed.
 * @returns {{label: string, isPossible?: boolean, isEntry?: boolean}}
 */
export function actionFor(sale, state, hasCode) {
  const can = (label, isEntry = false) => ({ label, isPossible: true, isEntry });
  if (sale.kind === "raffle" && ["open", "sold_out"].includes(state))
    return can(t("enter-the-raffle"), true);
  if (state === "upcoming" && sale.waiting_room) return can(t("enter-the-waiting-room"));
  if (state === "sold_out" && sale.waiting_list) return can(t("join-the-waiting-list"), true);
  if (state === "presale")
    return can(
      sale.waiting_room && !hasCode ? t("buy-or-enter-waiting-room") : STATE_LABELS.presale(),
    );

  if (state !== "open") return { label: STATE_LABELS[state]() };
  if (sale.kind === "red_packet") return can(t("open-the-red-packet"));
  return can(sale.codes && sale.price === 0 ? t("claim-it") : STATE_LABELS.open());
}
