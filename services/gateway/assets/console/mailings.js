// A sale's reminder, messages and call-off, each with how far it has come.

import { badge, el } from "../common/dom.js";
import { count } from "../common/format.js";
import { t } from "../common/language.js";
import { now } from "../common/time.js";
import { audienceName } from "./names.js";
import { table, when } from "./parts.js";

const KINDS = {
  reminder: t("admin-reminder"),
  call_off: t("admin-mailing-call-off"),
  test: t("admin-mailing-test"),
};

function progress({ at, done, recipients, finished }) {
  if (finished) return badge(t("admin-mailing-done", { people: count(done) }), "good");
  if (Date.parse(at) > now())
    return badge(t("admin-mailing-waiting", { people: count(recipients) }), "info");
  return badge(t("admin-part-of-all", { part: count(done), all: count(recipients) }), "warn");
}

/** @param {any[]} items @param {string} zone */
export function mailingsTable(items, zone) {
  const title = ({ kind, subject }) =>
    [KINDS[kind], kind !== "call_off" && subject].filter(Boolean).join(": ");
  const columns = [
    [t("admin-what"), (each) => el("strong", {}, title(each))],
    [
      t("admin-to"),
      ({ kind, audience }) => (kind === "test" ? t("admin-one-address") : audienceName(audience)),
    ],
    [t("admin-goes-out"), ({ at }) => when(at, zone)],
    [t("admin-progress"), progress],
  ];
  return table(columns, items, t("admin-no-mailings"));
}
