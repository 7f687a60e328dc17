// Between instants and the wall-clock times of a zone, as datetime-local fields write them.

import { t } from "../common/language.js";

const DAY_MS = 86400000;

/** @param {number} ms @param {string} timeZone @returns {string} Such as 2030-11-11T20:00:00. */
export function toWallClock(ms, timeZone) {
  // Swedish writes dates as ISO 8601 does.
  return new Date(ms).toLocaleString("sv-SE", { timeZone }).replace(" ", "T");
}

/** Refuses a time that the zone skips or has twice. @param {string} text @param {string} zone @returns {string} */
export function toInstant(text, zone) {
  const asIfUtc = (wallClock) => Date.parse(`${wallClock}Z`);
  const wanted = asIfUtc(text);
  const offsets = [wanted - DAY_MS, wanted + DAY_MS].map(
    (ms) => asIfUtc(toWallClock(ms, zone)) - ms,
  );
  const found = [...new Set(offsets)]
    .map((offset) => wanted - offset)
    .filter((ms) => asIfUtc(toWallClock(ms, zone)) === wanted);
  if (found.length === 1) return new Date(found[0]).toISOString();
  const time = text.replace("T", " ");
  throw new Error(
    found.length ? t("admin-time-twice", { zone, time }) : t("admin-time-skipped", { zone, time }),
  );
}

/** @param {HTMLSelectElement} list @param {string} [first] By default, the device's. */
export function offerZones(list, first = Intl.DateTimeFormat().resolvedOptions().timeZone) {
  const zones = new Set([first, "UTC", ...Intl.supportedValuesOf("timeZone")]);
  list.append(...[...zones].map((zone) => new Option(zone)));
}
