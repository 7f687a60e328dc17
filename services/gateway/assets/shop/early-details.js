// On a sale's page, before the press: the details, so that a winner only has to pay, and the total.

import { byId, facts, fill } from "../common/dom.js";
import { quoteFacts } from "./amounts.js";
import { asksAnything, detailsFields, keepDraft, readDetails, readDraft } from "./details-form.js";

const form = byId("early-fields");
let drawnFrom;

/** Drawing the fields again would take the focus, so that happens only if they differ. */
function drawFields({ id, checkout }, quantity) {
  const wanted = JSON.stringify([checkout, quantity]);
  if (drawnFrom === wanted) return;
  drawnFrom = wanted;
  fill(form, detailsFields(checkout, quantity, readDraft(id)?.details));
  form.oninput = () => keepDraft(form, id, readDetails(form, checkout, quantity));
  form.onsubmit = (event) => event.preventDefault();
}

/** @param {any} sale @param {any} [variant] @param {number} typedQuantity @param {boolean} isWanted Whether an order may still come. */
export function drawBeforePress(sale, variant, typedQuantity, isWanted) {
  const { checkout, currency } = sale;
  const quantity = Math.min(Math.max(Math.floor(typedQuantity) || 1, 1), sale.max_quantity);
  byId("early-details").hidden = !(isWanted && asksAnything(checkout));
  if (!byId("early-details").hidden) drawFields(sale, quantity);

  const price =
    variant?.price ??
    (sale.variants.every((each) => each.price === sale.price) ? sale.price : null);
  const isMoreThanPrice = checkout?.tax || checkout?.shipping.length || quantity > 1;
  byId("total").hidden = !isMoreThanPrice || price === null;
  if (byId("total").hidden) return;
  const country = form.elements["address.country"]?.value;
  fill(
    byId("total"),
    facts(quoteFacts(checkout, price * quantity, country, checkout?.tax, currency)),
  );
}
