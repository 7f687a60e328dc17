// The waiting room, as its guest sees it.

import { byId, setText } from "../common/dom.js";
import { count } from "../common/format.js";
import { t } from "./language.js";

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
  if (!started) return t("At the start, everybody here is shuffled. Coming earlier gains nothing.");
  if (sold_out) return t("It has sold out. Stay, and you join the waiting list in your turn.");
  return t("When your turn comes, we get it for you. Reloading keeps your place.");
}

/**
 * Shows the place until it is time to ask again. Throws if the guest leaves.
 * @param {{position: number, retry_after_secs: number, started: boolean, sold_out: boolean}} place
 */
export async function waitInRoom(place) {
  if (!isInRoom()) {
    byId("room").hidden = false;
    byId("room").focus();
  }
  setText(byId("position-label"), place.started ? t("Your place in line") : t("People waiting"));
  setText(byId("position"), count(place.position));
  setText(byId("room-lead"), leadOf(place));
  await new Promise((resolve) => {
    wake = resolve;
    setTimeout(resolve, 1000 * (place.retry_after_secs + Math.random() / 2));
  });
  throwIfLeft();
}
