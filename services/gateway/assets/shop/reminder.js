// "Remind me", on a sale's page.

import { call, get, patiently } from "../common/api.js";
import { byId, notify, setText } from "../common/dom.js";
import { t } from "../common/language.js";
import { now } from "../common/time.js";
import { signInAddress } from "./frame.js";
import { explain } from "./refusals.js";

/** Reminders have gone out by then, and the crowd that is arriving must not ask for them. */
const LEAD_MS = 900000;

let isWanted = false;
let isRead = false;

function show({ wanted }) {
  isWanted = wanted;
  setText(byId("remind"), wanted ? t("do-not-remind-me") : t("remind-me"));
  notify(byId("reminder-notice"), wanted ? t("will-email-before-starts") : "", "good");
}

/** @param {any} sale @param {any} buyer @param {boolean} isOfUse Whether an order may still come. */
export function drawReminder(sale, buyer, isOfUse) {
  const path = `/sales/${sale.id}/reminder`;
  const isEarly = Date.parse(sale.starts_at) - now() > LEAD_MS;
  byId("reminder").hidden = !(isOfUse && isEarly && (!buyer || buyer.email));
  if (byId("reminder").hidden || isRead) return;
  isRead = true;
  show({ wanted: false });
  const failed = (error) => notify(byId("reminder-notice"), explain(error));
  const change = async () => {
    const wanted = !isWanted;
    await patiently(() => call(wanted ? "PUT" : "DELETE", path));
    show({ wanted });
  };
  const known = buyer ? get(path).then(show, failed) : null;
  byId("remind").onclick = () =>
    known?.then(change).catch(failed) ?? location.assign(signInAddress());
}
