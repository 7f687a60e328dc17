import { byId } from "../common/dom.js";
import { showDeliveries } from "./delivery-list.js";
import { confirmThen, run, send } from "./frame.js";
import { keepShowingHealth } from "./health.js";
import { filterOf } from "./parts.js";

/** By the state that is shown: the button's label, and what it does. */
const IN_BULK = {
  failed: ["Send all again", "Every failed mail and webhook is tried for three more days."],
  pending: ["Try all now", "Every mail and webhook that waits for its next try is tried now."],
};
const PARTS = ["Notification service", "Mail server", "Webhook receiver"];

run(async () => {
  const state = filterOf(byId("filter")).state ?? "failed";
  const show = () => showDeliveries(byId("list"), { state });
  keepShowingHealth(byId("health"), (part) => PARTS.includes(part.name));
  await show();
  if (!Object.hasOwn(IN_BULK, state) || !byId("list").querySelector("table")) return;
  const [label, text] = IN_BULK[state];
  const action = async () => {
    const { changed } = await send("POST", "/deliveries/resend", { state });
    byId("resent").textContent = `On their way: ${changed}.`;
    await show();
  };
  const onclick = () => confirmThen({ title: `${label}?`, text, yes: "Send", action });
  Object.assign(byId("resend-all"), { hidden: false, textContent: label, onclick });
});
