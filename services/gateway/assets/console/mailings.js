// A sale's reminder, messages and call-off, each with how far it has come.

import { badge, el } from "../common/dom.js";
import { count } from "../common/format.js";
import { now } from "../common/time.js";
import { table, when, words } from "./parts.js";

const KINDS = { reminder: "Reminder", call_off: "Call-off", test: "Test" };

function progress({ at, done, recipients, finished }) {
  if (finished) return badge(`Done: ${count(done)}`, "good");
  if (Date.parse(at) > now()) return badge(`${count(recipients)} waiting`, "info");
  return badge(`${count(done)} of ${count(recipients)}`, "warn");
}

/** @param {any[]} items @param {string} zone */
export function mailingsTable(items, zone) {
  const title = ({ kind, subject }) =>
    [KINDS[kind], kind !== "call_off" && subject].filter(Boolean).join(": ");
  const columns = [
    ["What", (each) => el("strong", {}, title(each))],
    ["To", ({ kind, audience }) => (kind === "test" ? "one address" : words(audience))],
    ["Goes out", ({ at }) => when(at, zone)],
    ["Progress", progress],
  ];
  return table(columns, items, "Nothing has been sent yet.");
}
