// A sale's kind and its rules of fairness, in its form.

import { byId } from "../common/dom.js";
import { toDecimal } from "../common/format.js";
import { t } from "../common/language.js";
import { toCount, toInstant, toMinorUnits, toSeconds, toWallClock } from "./typed.js";

const fields = byId("sale").elements;

/** Shows only the fields that apply, and fills in what the kind leaves no choice about. */
export function adaptFields() {
  const isPacket = fields.kind.value === "red_packet";
  byId("packet-field").hidden = !isPacket;
  fields.packet_total.required = isPacket;
  fields.has_room.disabled = fields.kind.value === "raffle";
  fields.has_room.checked &&= !fields.has_room.disabled;
  byId("room-fields").hidden = !fields.has_room.checked;
  byId("challenge-fields").hidden = !fields.has_challenge.checked;
  byId("drand-field").hidden = fields.kind.value !== "raffle";
  if (fields.kind.disabled) return;
  const fixed = { price: isPacket, stock: fields.codes.value === "uploaded" };
  for (const [name, isFixed] of Object.entries(fixed)) {
    for (const input of byId("variants").querySelectorAll(`[name=${name}]`)) {
      if (isFixed !== input.readOnly)
        Object.assign(input, { readOnly: isFixed, value: isFixed ? "0" : "" });
    }
  }
}

fields.kind.addEventListener("input", () => {
  fields.waiting_list.checked = fields.kind.value === "raffle";
});

fields.challenge_kind.addEventListener("input", () => {
  // With a picture, the work is the way round it, and must be harder.
  fields.work.value = fields.challenge_kind.value === "image" ? 20000 : 2000;
});

/** @param {any} sale One that exists, whose kind and codes cannot change. @param {string} zone */
export function showRules(sale, zone) {
  const { verified_email, invited, account_before, claim, max_lapses } = sale.eligibility ?? {};
  const values = {
    ...sale.waiting_room,
    ...sale.challenge,
    challenge_kind: sale.challenge?.kind ?? "work",
    kind: sale.kind,
    codes: sale.codes,
    packet_total: sale.packet_total && toDecimal(sale.packet_total, sale.currency),
    account_before: account_before && toWallClock(Date.parse(account_before), zone),
    claim: claim && `${claim.name}=${claim.value}`,
    max_lapses,
  };
  for (const [name, value] of Object.entries(values)) fields[name].value = value ?? "";
  const switches = {
    has_room: sale.waiting_room,
    has_challenge: sale.challenge,
    waiting_list: sale.waiting_list,
    one_per_mailbox: sale.eligibility?.one_per_mailbox,
    drand: sale.raffle?.beacon,
    verified_email,
    invited,
  };
  for (const [name, value] of Object.entries(switches)) fields[name].checked = Boolean(value);
  for (const name of ["kind", "codes", "packet_total", "drand"]) fields[name].disabled = true;
}

/** @param {string} currency */
export function readKind(currency) {
  const kind = fields.kind.value;
  return {
    kind,
    codes: fields.codes.value || null,
    randomness: kind === "raffle" && fields.drand.checked ? "drand" : null,
    packet_total:
      kind === "red_packet"
        ? toMinorUnits(fields.packet_total.value, currency, t("admin-packet-total"))
        : null,
  };
}

/** @param {string} zone */
export function readRules(zone) {
  const label = (name) => fields[name].previousElementSibling.textContent;
  const number = (name) => toCount(fields[name].value.trim() || "0", label(name));
  const [, name, value] = fields.claim.value.trim().match(/^([^=]+)=(.+)$/) ?? [];
  const before = fields.account_before.value;
  return {
    waiting_room: fields.has_room.checked
      ? {
          passes_per_sec: number("passes_per_sec"),
          turn_secs: toSeconds(fields.turn_secs.value, "seconds", label("turn_secs")),
        }
      : null,
    challenge: fields.has_challenge.checked
      ? { kind: fields.challenge_kind.value, work: number("work") }
      : null,
    waiting_list: fields.waiting_list.checked,
    eligibility: {
      verified_email: fields.verified_email.checked,
      invited: fields.invited.checked,
      one_per_mailbox: fields.one_per_mailbox.checked,
      account_before: before ? toInstant(before, zone) : null,
      claim: name ? { name, value } : null,
      max_lapses: number("max_lapses") || null,
    },
  };
}
