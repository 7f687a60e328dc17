// Signing in, registering, and asking for a new password.

import { call, patiently } from "../common/api.js";
import { byId, leaveFor, nextPage, notify, onSubmit } from "../common/dom.js";
import { t } from "../common/language.js";
import { linkProviders } from "../common/sign-ins.js";
import { firstBuyer } from "./frame.js";
import { isJoining, offerCode } from "./mail-code.js";
import { explain } from "./refusals.js";

const form = byId("account");
const post = (path, body) => patiently(() => call("POST", path, body));
const goOn = () => leaveFor(nextPage("/"));

async function signIn({ email, password }) {
  await post("/page-session", { email, password });
  return goOn();
}

async function register({ email, password, name }) {
  try {
    await post("/accounts", { email, password, name, locale: document.documentElement.lang });
  } catch (error) {
    if (error.code !== "email_taken") throw error;
    // The account may be this buyer's own, from a try whose answer was lost.
    return signIn({ email, password }).catch(() => Promise.reject(error));
  }
  return signIn({ email, password });
}

async function askForReset({ email }) {
  await post("/password-resets", { email });
  const text = t("if-email-account");
  notify(form.querySelector(".notice"), text, "good");
}

const submit = { "/sign-in": signIn, "/register": register, "/forgot-password": askForReset }[
  location.pathname
];
onSubmit(form, submit, (error) =>
  error.status === 401 ? t("email-or-password-wrong") : explain(error),
);

for (const link of form.querySelectorAll("a")) link.search = location.search;
linkProviders((provider) => t("continue-with-provider", { provider }), "/");
if (submit === signIn) offerCode();
if (submit !== askForReset && !isJoining) firstBuyer.then((buyer) => buyer && goOn());
