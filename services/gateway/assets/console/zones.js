// The time zones to choose from.

/** @param {HTMLSelectElement} list @param {string} [first] By default, the device's. */
export function offerZones(list, first = Intl.DateTimeFormat().resolvedOptions().timeZone) {
  const zones = new Set([first, "UTC", ...Intl.supportedValuesOf("timeZone")]);
  list.append(...[...zones].map((zone) => new Option(zone)));
}
