import { call } from "../common/api.js";
import { byId, leaveFor, nextPage, onSubmit } from "../common/dom.js";
import { explain } from "./frame.js";

async function signIn({ token }) {
  await call("POST", "/operator-session", { token: token.trim() });
  return leaveFor(nextPage("/admin"));
}

onSubmit(byId("sign-in"), signIn, (error) =>
  error.status === 401 ? "That is not an operator's token." : explain(error),
);
