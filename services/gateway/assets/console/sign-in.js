import { call } from "../common/api.js";
import { byId, leaveFor, nextPage, onSubmit } from "../common/dom.js";
import { t } from "../common/language.js";
import { explain } from "./frame.js";

async function signIn({ token }) {
  await call("POST", "/operator-session", { token: token.trim() });
  return leaveFor(nextPage("/admin"));
}

onSubmit(byId("sign-in"), signIn, (error) =>
  error.status === 401 ? t("admin-wrong-token") : explain(error),
);
