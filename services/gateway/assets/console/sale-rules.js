// What a sale's rules are, and where they stand, for its live view.

import { el, facts } from "../common/dom.js";
import { count, money } from "../common/format.js";
import { when } from "./parts.js";

function conditions(sale) {
  const { verified_email, invited, account_before, claim, max_lapses } = sale.eligibility ?? {};
  const all = [
    verified_email && "verified e-mails",
    invited && "invited buyers",
    account_before && `accounts from before ${when(account_before, sale.time_zone)}`,
    claim && `${claim.name}=${claim.value}`,
    max_lapses && `fewer than ${count(max_lapses)} lapsed`,
  ];
  return all.filter(Boolean).join(", ") || null;
}

function asked({ address, questions = [], terms }) {
  const all = [
    address && "an address",
    ...questions.map(({ label }) => `“${label}”`),
    terms && "consent to the terms",
  ];
  return all.filter(Boolean).join(", ") || null;
}

/** Empty for a plain sale. @param {any} sale @param {{arrived: number, in_line: number}} [room] */
export function ruleFacts(sale, room) {
  const { raffle, waiting_room, packet_total, currency } = sale;
  const tax = sale.checkout?.tax;
  const isUndrawn = Boolean(raffle) && !raffle.drawn_at;
  return facts([
    ["Entries", raffle && count(raffle.tickets ?? sale.entries)],
    ["Drawn", raffle && (when(raffle.drawn_at, sale.time_zone) ?? "At the end")],
    ["Hash of the seed", raffle?.seed_hash],
    ["Red packet", packet_total && money(packet_total, currency)],
    ["Unclaimed", packet_total && money(sale.unclaimed, currency)],
    ["Codes", sale.codes],
    ["Presale from", sale.presale && when(sale.presale.starts_at, sale.time_zone)],
    ["Event", sale.event && when(sale.event.starts_at, sale.time_zone)],
    ["Venue", sale.event?.venue || null],
    [
      "Campaign",
      sale.campaign_id && el("a", { href: `/admin/campaigns/${sale.campaign_id}` }, "Its campaign"),
    ],
    ["Waiting room", waiting_room && `${count(waiting_room.passes_per_sec)} passes a second`],
    ["Have arrived", room && count(room.arrived)],
    ["Still in line", room && count(room.in_line)],
    ["On the waiting list", sale.waiting_list && !isUndrawn && count(sale.entries)],
    ["Challenge", sale.challenge && `${count(sale.challenge.work)} keys`],
    ["Only for", conditions(sale)],
    ["Asks for", asked(sale.checkout ?? {})],
    ...(sale.checkout?.shipping ?? []).map(({ countries, price }) => [
      `Shipping to ${countries.join(", ").replace("*", "all others")}`,
      money(price, currency),
    ]),
    ["Tax", tax && `${tax.percent}%, ${tax.included ? "included" : "added"}`],
  ]);
}
