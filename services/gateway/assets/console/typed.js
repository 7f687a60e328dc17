// What operators type is read by the server, with the parsers and the time zone rules of files and
// flags. A form is read inside `understood`, which fetches all that it needs at once.

import { toDecimal } from "../common/format.js";
import { t } from "../common/language.js";
import { send } from "./frame.js";

const known = new Map();
/** The questions so far, while a form is read for them. */
let asked;

/** @template T @param {() => T} read Runs more than once. @returns {Promise<T>} */
export async function understood(read) {
  for (;;) {
    const questions = new Set();
    asked = questions;
    try {
      const result = read();
      if (!questions.size) return result;
    } catch (error) {
      if (!questions.size) throw error;
    } finally {
      asked = undefined;
    }
    const values = [...questions].map((question) => JSON.parse(question));
    const { items } = await send("POST", "/values", { values });
    for (const [at, question] of [...questions].entries()) known.set(question, items[at]);
  }
}

/** @param {object} typed @param {(error: string) => string} explain */
function answer(typed, explain) {
  const question = JSON.stringify(typed);
  if (!known.has(question)) return void asked.add(question);
  const { value, error } = known.get(question);
  if (error) throw new Error(explain(error));
  return value;
}

/** Nothing is ever rounded. @param {string} text @param {string} currency @param {string} label */
export const toMinorUnits = (text, currency, label) =>
  answer({ kind: "amount", text, in: currency }, (error) =>
    error.includes("ISO 4217")
      ? error
      : t("admin-bad-amount", { field: label, example: toDecimal(1999, currency) }),
  );

/** @param {string} text @param {string} label */
export const toCount = (text, label) =>
  answer({ kind: "count", text }, () => t("admin-bad-count", { field: label }));

/** @param {string} text @param {"minutes" | "seconds"} kind What a number alone counts. @param {string} label */
export const toSeconds = (text, kind, label) =>
  answer({ kind, text }, () => t("admin-bad-duration", { field: label }));

/** @param {number} ms @param {string} zone @returns {string} As datetime-local fields write it. */
export const toWallClock = (ms, zone) =>
  answer({ kind: "wall_clock", text: new Date(ms).toISOString(), in: zone }, String);

/** Refuses a time that the zone skips or has twice. @param {string} text @param {string} zone @returns {string} */
export function toInstant(text, zone) {
  const time = text?.replace("T", " ");
  const explain = (error) => {
    if (error.includes("comes twice")) return t("admin-time-twice", { zone, time });
    return error.includes("does not exist") ? t("admin-time-skipped", { zone, time }) : error;
  };
  return text && answer({ kind: "time", text, in: zone }, explain);
}
