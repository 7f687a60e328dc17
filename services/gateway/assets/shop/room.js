// The waiting room, as its guest sees it.

import { byId, facts, fill, setText } from "../common/dom.js";
import { count, money } from "../common/format.js";
import { t } from "../common/language.js";
import { variantTitle } from "../common/products.js";
import { now } from "../common/time.js";

let wake = () => {};
let hasLeft = false;

/** Has the guest ask again now, such as when the sale has sold out. */
export const askAgainNow = () => wake();

byId("leave-room").onclick = () => {
  hasLeft = true;
  wake();
};

/** The guest may also leave while a request is under way. */
export function throwIfLeft() {
  if (hasLeft) throw Object.assign(new Error(), { code: "left_room" });
}

export const isInRoom = () => !byId("room").hidden;

export function closeRoom() {
  byId("room").hidden = true;
  hasLeft = false;
}

function leadOf({ started, sold_out }) {
  if (!started) return t("at-the-start");
  if (sold_out) return t("it-has-sold-out");
  return t("when-your-turn-comes");
}

/** Before the start, `position` is the size of the crowd, and the shuffle may put the guest last. */
function expectedWait({ position }, { starts_at, waiting_room }) {
  const untilStartSecs = Math.max(0, Date.parse(starts_at) - now()) / 1000;
  const secs = untilStartSecs + position / (waiting_room?.passes_per_sec ?? Infinity);
  return secs < 60
    ? t("under-a-minute")
    : t("about-minutes-min", { minutes: count(Math.round(secs / 60)) });
}

/**
 * Shows the place until it is time to ask again. Throws if the guest leaves.
 * @param {{position: number, retry_after_secs: number, started: boolean, sold_out: boolean}} place
 * @param {any} sale @param {any} wish
 */
export async function waitInRoom(place, sale, wish) {
  if (!isInRoom()) {
    byId("room").hidden = false;
    byId("room").focus();
  }
  setText(byId("position-label"), place.started ? t("your-place-in-line") : t("people-waiting"));
  setText(byId("position"), count(place.position));
  setText(byId("room-lead"), leadOf(place));
  const variant = sale.variants.find(({ id }) => id === wish.variant_id);
  const lines = [
    [
      t("we-will-order"),
      `${count(wish.quantity)} × ${variantTitle(sale, variant ?? {}) || sale.item.name}`,
    ],
    [t("goods"), money(wish.quantity * wish.expected_price, sale.currency)],
    [t("expected-wait"), expectedWait(place, sale)],
  ];
  fill(byId("room-facts"), facts(lines));
  await new Promise((resolve) => {
    wake = resolve;
    setTimeout(resolve, 1000 * (place.retry_after_secs + Math.random() / 2));
  });
  throwIfLeft();
}
