// What a sale's rules are, and where they stand, for its live view.

import { el, facts } from "../common/dom.js";
import { count, locale, money } from "../common/format.js";
import { t } from "../common/language.js";
import { codesName } from "./names.js";
import { when } from "./parts.js";

const listOf = (all) =>
  new Intl.ListFormat(locale(), { style: "narrow" }).format(all.filter(Boolean)) || null;

function conditions(sale) {
  const { verified_email, invited, account_before, claim, max_lapses } = sale.eligibility ?? {};
  const all = [
    sale.eligibility?.one_per_mailbox && t("admin-for-one-per-mailbox"),
    verified_email && t("admin-for-verified"),
    invited && t("admin-for-invited"),
    account_before && t("admin-for-older-accounts", { time: when(account_before, sale.time_zone) }),
    claim && `${claim.name}=${claim.value}`,
    max_lapses && t("admin-for-few-lapses", { orders: count(max_lapses) }),
  ];
  return listOf(all);
}

function asked({ address, questions = [], terms }) {
  const all = [
    address && t("admin-asks-address"),
    ...questions.map(({ label }) => t("admin-asks-question", { question: label })),
    terms && t("admin-asks-consent"),
  ];
  return listOf(all);
}

const countryName = (code) => (code === "*" ? t("admin-other-countries") : code);

function taxText(tax) {
  const percent = Number(tax.percent);
  return tax.included
    ? t("admin-percent-included", { percent })
    : t("admin-percent-added", { percent });
}

/** Empty for a plain sale. @param {any} sale @param {{arrived: number, in_line: number}} [room] */
export function ruleFacts(sale, room) {
  const { raffle, waiting_room, packet_total, currency } = sale;
  const tax = sale.checkout?.tax;
  const isUndrawn = Boolean(raffle) && !raffle.drawn_at;
  return facts([
    [t("admin-entries"), raffle && count(raffle.tickets ?? sale.entries)],
    [t("admin-drawn"), raffle && (when(raffle.drawn_at, sale.time_zone) ?? t("admin-at-the-end"))],
    [t("admin-seed-hash"), raffle?.seed_hash],
    [
      t("admin-drand-round"),
      raffle?.beacon &&
        `${raffle.beacon.round}, ${when(raffle.beacon.published_at, sale.time_zone)}`,
    ],
    [t("admin-red-packet"), packet_total && money(packet_total, currency)],
    [t("admin-unclaimed"), packet_total && money(sale.unclaimed, currency)],
    [t("admin-codes"), sale.codes && codesName(sale.codes)],
    [t("admin-presale-from"), sale.presale && when(sale.presale.starts_at, sale.time_zone)],
    [t("admin-event"), sale.event && when(sale.event.starts_at, sale.time_zone)],
    [t("admin-venue"), sale.event?.venue || null],
    [
      t("admin-campaign"),
      sale.campaign_id &&
        el("a", { href: `/admin/campaigns/${sale.campaign_id}` }, t("admin-its-campaign")),
    ],
    [
      t("admin-waiting-room"),
      waiting_room && t("admin-pass-rate", { passes: count(waiting_room.passes_per_sec) }),
    ],
    [t("admin-arrived"), room && count(room.arrived)],
    [t("admin-in-line"), room && count(room.in_line)],
    [t("admin-on-waiting-list"), sale.waiting_list && !isUndrawn && count(sale.entries)],
    [
      t("admin-challenge"),
      sale.challenge &&
        (sale.challenge.kind
          ? t("admin-captcha")
          : t("admin-challenge-keys", { keys: count(sale.challenge.work) })),
    ],
    [t("admin-only-for"), conditions(sale)],
    [t("admin-asks-for"), asked(sale.checkout ?? {})],
    ...(sale.checkout?.shipping ?? []).map(({ countries, price }) => [
      t("admin-shipping-to", { countries: listOf(countries.map(countryName)) }),
      money(price, currency),
    ]),
    [t("admin-tax"), tax && taxText(tax)],
  ]);
}
