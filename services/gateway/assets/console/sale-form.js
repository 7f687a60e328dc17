// Creating and editing a sale, together with its item.

import { byId, leaveFor, onSubmit, setText } from "../common/dom.js";
import { t } from "../common/language.js";
import { productsOf } from "../common/products.js";
import { now } from "../common/time.js";
import { readCheckout, showCheckout } from "./checkout-fields.js";
import { readEvent, showEvent } from "./event-fields.js";
import { explain, read, run, send, showFailure } from "./frame.js";
import { itemFields } from "./item-fields.js";
import { changes, newReference, when } from "./parts.js";
import { askForProduct } from "./product-dialog.js";
import { adaptFields, readKind, readRules, showRules } from "./rule-fields.js";
import { toCount, toInstant, toSeconds, toWallClock, understood } from "./typed.js";
import {
  addVariant,
  addVariantLikeLast,
  readVariants,
  removeEmptyVariants,
} from "./variant-fields.js";
import { offerZones } from "./zones.js";

const HOUR_MS = 3600000;
const form = byId("sale");
const fields = form.elements;
const item = itemFields(form);

function showTerms(sale) {
  offerZones(fields.time_zone, sale.time_zone);
  for (const name of ["starts_at", "ends_at"])
    fields[name].value = toWallClock(new Date(sale[name]).getTime(), sale.time_zone);
  for (const name of ["currency", "max_quantity", "visibility"]) fields[name].value = sale[name];
  const secs = sale.pay_within_secs;
  fields.pay_within.value = secs % 60 ? `${secs}s` : secs / 60;
  fields.send_mail.checked = sale.send_mail;
  fields.markdown.checked = sale.description_format === "markdown";
  fields.variant_label.value = sale.variant_label ?? "";
}

function readTerms() {
  const zone = fields.time_zone.value;
  return {
    starts_at: toInstant(fields.starts_at.value, zone),
    ends_at: toInstant(fields.ends_at.value, zone),
    time_zone: zone,
    max_quantity: toCount(fields.max_quantity.value, t("admin-most-units")),
    pay_within_secs: toSeconds(fields.pay_within.value, "minutes", t("admin-minutes-to-pay")),
    visibility: fields.visibility.value,
    send_mail: fields.send_mail.checked,
    description_format: fields.markdown.checked ? "markdown" : "plain",
    variant_label: fields.variant_label.value.trim(),
    variants: readVariants(fields.currency.value.toUpperCase()),
    checkout: readCheckout(fields.currency.value.toUpperCase()),
    ...readRules(zone),
    ...readEvent(zone),
  };
}

/** The sale keeps its length. */
function moveEndWithStart() {
  const wallMs = (name) => Date.parse(`${fields[name].value}Z`);
  let lengthMs;
  const measure = () => {
    lengthMs = wallMs("ends_at") - wallMs("starts_at");
  };
  measure();
  fields.ends_at.addEventListener("input", measure);
  fields.starts_at.addEventListener("input", () => {
    const end = new Date(wallMs("starts_at") + lengthMs);
    if (lengthMs > 0 && end.getTime()) fields.ends_at.value = end.toISOString().slice(0, -5);
  });
}

async function spellOutStart() {
  const typed = () => [fields.starts_at.value, fields.time_zone.value];
  const asked = typed();
  const text = await understood(() => toInstant(...asked)).then(
    (start) => start && t("admin-start-is", { utc: when(start, "UTC"), local: when(start) }),
    (error) => error.message,
  );
  if (`${typed()}` === `${asked}`) setText(byId("start-is"), text);
}

/** @param {any} [existing] Gives a function that saves the edits to it. */
async function editItem(existing) {
  item.show(existing);
  const before = await item.read();
  return async () => {
    const edits = changes(before, await item.read());
    if (Object.keys(edits).length) await send("PATCH", `/items/${existing.id}`, edits);
  };
}

function addProduct() {
  const currency = fields.currency.value.toUpperCase();
  return askForProduct(currency, (product, variants) => {
    removeEmptyVariants();
    for (const variant of variants) addVariant(variant, currency, product);
    adaptFields();
  });
}

async function prepareNew() {
  const query = new URLSearchParams(location.search);
  const itemId = query.get("item");
  const saveItem = await editItem(itemId && (await read(`/items/${encodeURIComponent(itemId)}`)));
  const start = Math.ceil(now() / HOUR_MS) * HOUR_MS;
  const usual = {
    starts_at: start,
    ends_at: start + HOUR_MS,
    time_zone: Intl.DateTimeFormat().resolvedOptions().timeZone,
    currency: "USD",
    max_quantity: 1,
    pay_within_secs: 900,
    visibility: "public",
    send_mail: true,
  };
  showTerms({ ...usual, time_zone: await writableZone(usual) });
  addVariant();
  await showEvent({ campaign_id: query.get("campaign") });
  byId("adding").hidden = false;
  byId("add-variant").onclick = () => {
    addVariantLikeLast();
    adaptFields();
  };
  byId("add-product").onclick = () => addProduct().catch(showFailure);
  const reference = newReference();
  return async () => {
    const currency = fields.currency.value.toUpperCase();
    const terms = await understood(() => ({
      ...readTerms(),
      ...readKind(currency),
      currency,
      reference,
    }));
    if (Date.parse(terms.ends_at) <= now()) throw new Error(t("admin-already-ended"));
    if (itemId) await saveItem();
    return send("POST", "/sales", {
      ...terms,
      ...(itemId ? { item_id: itemId } : { item: await item.read() }),
    });
  };
}

async function prepareEdit(id) {
  const sale = await read(`/sales/${id}`);
  const saveItem = await editItem(sale.item);
  showTerms({ ...sale, time_zone: await writableZone(sale) });
  showRules(sale, fields.time_zone.value);
  showCheckout(sale);
  fields.currency.disabled = true;
  await showEvent(sale, fields.time_zone.value);
  const products = sale.items ? productsOf(sale) : [];
  for (const variant of sale.variants)
    addVariant(
      variant,
      sale.currency,
      products.find(({ id }) => id === variant.item_id),
    );
  const before = await understood(readTerms);
  return async () => {
    const edits = changes(before, await understood(readTerms));
    edits.variants &&= edits.variants.map((each, at) => ({
      id: each.id,
      ...changes(before.variants[at], each),
    }));
    await saveItem();
    return Object.keys(edits).length ? send("PATCH", `/sales/${id}`, edits) : sale;
  };
}

/** The sale's zone, or UTC if one of its times comes twice there. Afterwards, their wall clocks are known. */
async function writableZone({ starts_at, ends_at, time_zone, presale, event, eligibility }) {
  const times = [
    starts_at,
    ends_at,
    presale?.starts_at,
    event?.starts_at,
    event?.ends_at,
    eligibility?.account_before,
  ];
  const tried = async (zone) => {
    const thereAndBack = (time) => toInstant(toWallClock(new Date(time).getTime(), zone), zone);
    await understood(() => times.filter(Boolean).map(thereAndBack));
    return zone;
  };
  return tried(time_zone).catch(() => tried("UTC"));
}

run(async () => {
  const id = location.pathname.split("/")[3];
  const save = await (id === "new" ? prepareNew() : prepareEdit(id));
  await spellOutStart();
  moveEndWithStart();
  adaptFields();
  form.addEventListener("input", spellOutStart);
  form.addEventListener("input", adaptFields);
  onSubmit(form, async () => leaveFor(`/admin/sales/${(await save()).id}`), explain);
});
