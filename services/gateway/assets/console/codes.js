// Redeeming codes at a door or a till. A scanner types the code and presses Enter.

import { byId, facts, fill, notify, onSubmit, setText } from "../common/dom.js";
import { explain, read, run, send } from "./frame.js";
import { linkTo, orderBadge, when } from "./parts.js";

const form = byId("redeem");
/** Of a redemption that got no answer, so that sending it again is not taken for a second one. */
let unanswered = {};

function verdictOf({ redeemed_at, order }) {
  if (redeemed_at) return [`It was redeemed at ${when(redeemed_at)}.`, "warn"];
  return order.status === "refunded" ? ["Its order is refunded.", "bad"] : ["It is good.", "good"];
}

async function present({ code, only_check }) {
  fill(byId("found"));
  form.elements.code.select();
  if (unanswered.code !== code)
    unanswered = { code, reference: `console-${crypto.getRandomValues(new BigUint64Array(1))[0]}` };
  const found = await send("POST", `/codes/${only_check ? "check" : "redeem"}`, unanswered);
  unanswered = {};
  notify(form.querySelector(".notice"), ...(only_check ? verdictOf(found) : ["Redeemed.", "good"]));
  const { order } = found;
  const sale = await read(`/sales/${order.sale_id}`).catch(() => null);
  const lines = [
    ["Item", sale?.item.name],
    ["Variant", sale?.variants.find(({ id }) => id === order.variant_id).name || null],
    ["Buyer", order.email ?? order.buyer],
    ["Order", linkTo(order.sale_id, order.id)],
    ["Status", orderBadge(order.status)],
  ];
  fill(byId("found"), facts(lines));
}

run(async () => {
  const { code, only_check } = form.elements;
  only_check.oninput = () =>
    setText(form.querySelector("button"), only_check.checked ? "Check" : "Redeem");
  onSubmit(form, present, explain);
  code.focus();
});
