// Between instants and the wall-clock times of a zone, as datetime-local fields write them.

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
  const fault = found.length
    ? "comes twice, as the clocks go back"
    : "does not exist, as the clocks go forward";
  throw new Error(`In ${zone}, ${text.replace("T", " ")} ${fault}. Choose another time, or UTC.`);
}
