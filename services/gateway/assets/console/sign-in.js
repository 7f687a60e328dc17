import { call } from "../common/api.js";
import { byId, leaveFor, nextPage, notify, onSubmit } from "../common/dom.js";
import { t } from "../common/language.js";
import { linkProviders } from "../common/sign-ins.js";
import { explain } from "./frame.js";

async function signIn({ token }) {
  await call("POST", "/operator-session", { token: token.trim() });
  return leaveFor(nextPage("/admin"));
}

onSubmit(byId("sign-in"), signIn, (error) =>
  error.status === 401 ? t("admin-wrong-token") : explain(error),
);
linkProviders((provider) => t("admin-continue-with", { provider }), "/admin", true);
const news = new URLSearchParams(location.search).get("provider");
if (news)
  notify(byId("notice"), news === "no-role" ? t("admin-no-role") : t("admin-provider-failed"));
