// Signing in with a code from a mail, and what the page says to somebody who is back from a provider.

import { call, patiently } from "../common/api.js";
import { byId, leaveFor, nextPage, notify, onSubmit, setText } from "../common/dom.js";
import { t } from "../common/language.js";
import { explain } from "./refusals.js";

const news = new URLSearchParams(location.search).get("provider");
/** The provider has not vouched for an address, so the code also joins the identity to one. */
export const isJoining = news === "unconfirmed";

export function offerCode() {
  const form = byId("with-code");
  const fields = form.elements;
  const show = (isSent) => {
    byId("account").hidden = true;
    form.hidden = false;
    byId("code-field").hidden = byId("code-again").hidden = !isSent;
    fields.email.readOnly = fields.code.required = isSent;
    fields.code.value = "";
    const lead = isJoining ? t("confirm-address-once") : t("we-will-email-code");
    setText(byId("code-lead"), isSent ? t("code-is-on-its-way") : lead);
    setText(byId("code-button"), isSent ? t("sign-in") : t("email-me-a-code"));
    (isSent ? fields.code : fields.email).focus();
  };
  const submit = async ({ email, code }) => {
    if (!fields.code.required) {
      // Not tried again: the limit on codes lasts an hour.
      await call("POST", "/sign-in-codes", { email, locale: document.documentElement.lang });
      return show(true);
    }
    const typed = { email, code: code.normalize("NFKC"), join: isJoining };
    await patiently(() => call("POST", "/page-session/with-code", typed));
    return leaveFor(nextPage("/"));
  };
  onSubmit(form, submit, (error) => (error.status === 401 ? t("code-is-wrong") : explain(error)));
  byId("code-again").onclick = () => show(false);
  byId("use-code").onclick = () => {
    fields.email.value = byId("account").elements.email.value;
    show(false);
  };
  if (isJoining) show(false);
  if (news === "failed") notify(byId("notice"), t("provider-sign-in-failed"));
}
