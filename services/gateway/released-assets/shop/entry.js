// A buyer's entry in a raffle or place on a waiting list, and what is public about a raffle.

import { call, patiently } from "../common/api.js";
import { ask, byId, el, facts, fill, setText } from "../common/dom.js";
import { count, dateTime } from "../common/format.js";
import { t } from "./language.js";
import { explain } from "./refusals.js";

/** @param {any} entry */
export const isOpen = (entry) => ["entered", "waiting"].includes(entry?.status);

function leadOf({ status, ticket }) {
  if (status === "entered") return t("You are in the draw. If you win, your order appears here.");
  if (status === "ordered") return t("It has become your order.");
  if (status === "waiting" && ticket)
    return t("You were not drawn first, and are on the waiting list in drawn order.");
  if (status === "waiting")
    return t("You are on the waiting list. If your turn comes, your order appears here.");
  return t("You are no longer on the waiting list.");
}

/** A try whose answer was lost may have withdrawn it. */
const unlessGone = (error) => error.status === 404 || Promise.reject(error);

function withdrawButton(entry, onChange) {
  const withdraw = () => patiently(() => call("DELETE", `/sales/${entry.sale_id}/entries/current`));
  const label = entry.status === "entered" ? t("Withdraw") : t("Leave the list");
  const question = {
    title: t("Give up your place?"),
    yes: label,
    no: t("Keep it"),
    danger: true,
    action: () =>
      withdraw()
        .catch(unlessGone)
        .then(() => onChange()),
    explain,
  };
  return el(
    "div.actions",
    {},
    el("button.button", { type: "button", onclick: () => ask(question) }, label),
  );
}

let drawnFrom;

/** A ticket stays in view for good, so that its owner can find it in the public list. @param {any} entry @param {any} sale @param {() => void} onChange */
export function drawEntry(entry, sale, onChange) {
  byId("entry").hidden = !(isOpen(entry) || entry?.ticket || entry?.status === "closed");
  if (!entry || drawnFrom === JSON.stringify(entry)) return;
  drawnFrom = JSON.stringify(entry);
  fill(
    byId("entry-details"),
    el("p", {}, leadOf(entry)),
    facts([
      [t("Your place in line"), entry.position && count(entry.position)],
      [t("Option"), sale.variants.find(({ id }) => id === entry.variant_id)?.name || null],
      [t("Quantity"), count(entry.quantity)],
      [t("Your ticket"), entry.ticket],
    ]),
    isOpen(entry) && withdrawButton(entry, onChange),
  );
  if (isOpen(entry)) setText(byId("announcement"), leadOf(entry));
}

let raffleDrawnFrom;

/** @param {any} sale */
export function drawRaffle({ id, raffle, entries, ends_at }) {
  byId("raffle").hidden = !raffle;
  const shown = JSON.stringify([raffle, entries, ends_at]);
  if (!raffle || raffleDrawnFrom === shown) return;
  raffleDrawnFrom = shown;
  const code = (text) => text && el("code", {}, text);
  fill(
    byId("raffle-details"),
    facts([
      [raffle.drawn_at ? t("Drawn") : t("The draw"), dateTime(raffle.drawn_at ?? ends_at)],
      [t("Entries"), count(raffle.tickets ?? entries)],
      [t("Hash of the seed"), code(raffle.seed_hash)],
      [t("Seed"), code(raffle.seed)],
      [t("Hash of the list"), code(raffle.entries_hash)],
    ]),
    raffle.drawn_at
      ? [
          el(
            "a",
            { href: `/api/v1/sales/${id}/raffle/tickets?limit=1000` },
            t("The list of tickets"),
          ),
          el(
            "p.muted",
            {},
            t("Anybody can work the winners out again:"),
            " ",
            code(`seckill raffle verify ${id} --url ${location.origin}`),
          ),
        ]
      : el(
          "p.muted",
          {},
          t("The seed is fixed already. Note its hash, and you can check the draw afterwards."),
        ),
  );
}
