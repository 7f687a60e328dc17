// Redeeming codes at a door or a till. A scanner types the code and presses Enter.

import { byId, el, facts, fill, notify, onSubmit, setText } from "../common/dom.js";
import { explain, read, run, send } from "./frame.js";
import { linkTo, newReference, orderBadge, when } from "./parts.js";

const form = byId("redeem");
/** Of a redemption that got no answer, so that sending it again is not taken for a second one. */
let unanswered = {};

function verdictOf({ redeemed_at, refunded_at, order }) {
  if (refunded_at) return ["It is refunded.", "bad"];
  if (redeemed_at) return [`It was redeemed at ${when(redeemed_at)}.`, "warn"];
  return order.status === "refunded" ? ["Its order is refunded.", "bad"] : ["It is good.", "good"];
}

async function describe({ code, order }) {
  const sale = await read(`/sales/${order.sale_id}`).catch(() => null);
  const lines = [
    ["Item", sale?.item.name],
    ["Variant", sale?.variants.find(({ id }) => id === order.variant_id).name || null],
    ["Buyer", order.email ?? order.buyer],
    ["Order", linkTo(order.sale_id, order.id)],
    ["Status", orderBadge(order.status)],
  ];
  if (byId("found").dataset.code === code) fill(byId("found"), facts(lines));
}

async function present({ code, sale_id, only_check }) {
  fill(byId("found")).dataset.code = "";
  form.elements.code.select();
  if (unanswered.code !== code) unanswered = { code, reference: newReference() };
  const request = { ...unanswered, sale_id: sale_id || null };
  const found = await send("POST", `/codes/${only_check ? "check" : "redeem"}`, request);
  unanswered = {};
  const [verdict, tone] = only_check ? verdictOf(found) : ["Redeemed.", "good"];
  notify(form.querySelector(".notice"), `${found.code}: ${verdict}`, tone);
  byId("found").dataset.code = found.code;
  // Not waited for: a busy form would drop the next scan.
  describe(found);
}

run(async () => {
  const { code, sale_id, only_check } = form.elements;
  const sales = (await read("/sales?limit=1000")).items.filter((sale) => sale.codes);
  const label = ({ item, starts_at }) => `${item.name}, ${when(starts_at)}`;
  sale_id.append(...sales.map((sale) => el("option", { value: sale.id }, label(sale))));
  only_check.oninput = () =>
    setText(form.querySelector("button"), only_check.checked ? "Check" : "Redeem");
  onSubmit(form, present, explain);
  code.focus();
});
