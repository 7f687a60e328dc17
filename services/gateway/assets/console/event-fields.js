// A sale's presale, event and campaign, in its form.

import { byId } from "../common/dom.js";
import { t } from "../common/language.js";
import { offerCampaigns } from "./parts.js";
import { toInstant, toWallClock } from "./typed.js";

const fields = byId("sale").elements;

/** @param {any} sale @param {string} zone */
export async function showEvent({ presale, event, campaign_id }, zone) {
  await offerCampaigns(fields.campaign_id);
  fields.campaign_id.value = campaign_id ?? "";
  fields.venue.value = event?.venue ?? "";
  const times = {
    presale_at: presale?.starts_at,
    event_at: event?.starts_at,
    event_end: event?.ends_at,
  };
  for (const [name, time] of Object.entries(times))
    fields[name].value = time ? toWallClock(Date.parse(time), zone) : "";
}

/** @param {string} zone */
export function readEvent(zone) {
  const time = (name) => (fields[name].value ? toInstant(fields[name].value, zone) : null);
  const [starts_at, ends_at, venue] = [
    time("event_at"),
    time("event_end"),
    fields.venue.value.trim(),
  ];
  if (!starts_at && (ends_at || venue)) throw new Error(t("admin-event-needs-start"));
  return {
    presale: time("presale_at") && { starts_at: time("presale_at") },
    event: starts_at && { starts_at, ends_at, venue },
    campaign_id: fields.campaign_id.value || null,
  };
}
