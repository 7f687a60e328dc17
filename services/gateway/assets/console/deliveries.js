import { byId } from "../common/dom.js";
import { t } from "../common/language.js";
import { showDeliveries } from "./delivery-list.js";
import { confirmThen, run, send } from "./frame.js";
import { keepShowingHealth } from "./health.js";
import { filterOf } from "./parts.js";

/** By the state that is shown: the button's label, its question, and what it does. */
const IN_BULK = {
  failed: [t("admin-resend-all"), t("admin-resend-all-title"), t("admin-resend-all-hint")],
  pending: [t("admin-try-all"), t("admin-try-all-title"), t("admin-try-all-hint")],
};
/** As the API names them. */
const PARTS = ["Notification service", "Mail server", "Mail folder", "Webhook receiver"];

run(async () => {
  const state = filterOf(byId("filter")).state ?? "failed";
  const show = () => showDeliveries(byId("list"), { state });
  keepShowingHealth(byId("health"), (part) => PARTS.includes(part.name));
  await show();
  if (!Object.hasOwn(IN_BULK, state) || !byId("list").querySelector("table")) return;
  const [label, title, text] = IN_BULK[state];
  const action = async () => {
    const { changed } = await send("POST", "/deliveries/resend", { state });
    byId("resent").textContent = t("admin-resent", { messages: changed });
    await show();
  };
  const onclick = () => confirmThen({ title, text, yes: t("admin-send"), action });
  Object.assign(byId("resend-all"), { hidden: false, textContent: label, onclick });
});
