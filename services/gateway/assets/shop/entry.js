// A buyer's entry in a raffle or place on a waiting list, and what is public about a raffle.

import { call, patiently } from "../common/api.js";
import { ask, byId, el, facts, fill, setText } from "../common/dom.js";
import { count, dateTime } from "../common/format.js";
import { t } from "../common/language.js";
import { variantTitle } from "../common/products.js";
import { explain } from "./refusals.js";

/** @param {any} entry */
export const isOpen = (entry) => ["entered", "waiting"].includes(entry?.status);

function leadOf({ status, ticket }) {
  if (status === "entered") return t("in-draw");
  if (status === "ordered") return t("become-order");
  if (status === "waiting" && ticket) return t("were-not-drawn-first");
  if (status === "waiting") return t("on-waiting-list");
  return t("no-longer-on-waiting-list");
}

/** A try whose answer was lost may have withdrawn it. */
const unlessGone = (error) => error.status === 404 || Promise.reject(error);

function withdrawButton(entry, onChange) {
  const withdraw = () => patiently(() => call("DELETE", `/sales/${entry.sale_id}/entries/current`));
  const label = entry.status === "entered" ? t("withdraw") : t("leave-the-list");
  const question = {
    title: t("give-up-your-place"),
    yes: label,
    no: t("keep-it"),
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
      [t("your-place-in-line"), entry.position && count(entry.position)],
      [
        sale.variant_label ?? t("option"),
        variantTitle(sale, sale.variants.find(({ id }) => id === entry.variant_id) ?? {}) || null,
      ],
      [t("quantity"), count(entry.quantity)],
      [t("your-ticket"), entry.ticket],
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
      [
        raffle.drawn_at ? t("drawn") : t("the-draw"),
        dateTime(raffle.drawn_at ?? raffle.beacon?.published_at ?? ends_at),
      ],
      [t("entries"), count(raffle.tickets ?? entries)],
      [t("hash-of-the-seed"), code(raffle.seed_hash)],
      [t("drand-round"), code(raffle.beacon && `${raffle.beacon.round}`)],
      [t("seed"), code(raffle.seed)],
      [t("hash-of-the-list"), code(raffle.entries_hash)],
    ]),
    raffle.drawn_at
      ? [
          el(
            "a",
            { href: `/api/v1/sales/${id}/raffle/tickets?limit=1000` },
            t("the-list-of-tickets"),
          ),
          el(
            "p.muted",
            {},
            t("anybody-can-work-winners-out"),
            " ",
            code(`seckill raffle verify ${id} --url ${location.origin}`),
          ),
        ]
      : el("p.muted", {}, t("seed-fixed-already")),
  );
}
