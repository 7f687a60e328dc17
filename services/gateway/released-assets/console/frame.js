// What every console page does: who is signed in, and what they may do.

import { call, get } from "../common/api.js";
import { ask, byId, notify } from "../common/dom.js";
import { setClock } from "../common/time.js";

function goToSignIn() {
  location.replace(
    `/admin/sign-in?${new URLSearchParams({ next: location.pathname + location.search })}`,
  );
}

/** Operators get the server's own words, which name the field. @param {Error & {status?: number}} error */
export function explain(error) {
  if (error.status === 401)
    return "Your sign-in has ended. Sign in again in another tab, and then retry here.";
  return error.message[0].toUpperCase() + error.message.slice(1);
}

/** @param {Error & {status?: number}} error */
export function showFailure(error) {
  if (error.status === 401) goToSignIn();
  else notify(byId("notice"), explain(error));
}

/** One try: a change that got no answer is for the operator to repeat. @param {string} method @param {string} path */
export const send = (method, path, body) => call(method, `/admin${path}`, body, 120000);

/** @param {string} path */
export const read = (path) => get(`/admin${path}`);

/** @param {Omit<Parameters<typeof ask>[0], "no" | "explain">} question */
export const confirmThen = (question) => ask({ no: "Back", explain, ...question });

/** Runs a page once its operator is known. @param {() => Promise<unknown>} page */
export async function run(page) {
  try {
    const [{ operator }] = await Promise.all([
      get("/operator-session"),
      setClock(() => get("/time")),
    ]);
    if (!operator) return goToSignIn();
    document.body.dataset.role = operator.role;
    byId("who").textContent =
      operator.role === "admin" ? operator.name : `${operator.name} (read-only)`;
    byId("sign-out").onclick = () =>
      call("DELETE", "/operator-session").then(goToSignIn, showFailure);
    const here = [...document.querySelectorAll("nav a")].findLast((link) =>
      location.pathname.startsWith(link.pathname),
    );
    here.ariaCurrent = "page";
    await page();
  } catch (error) {
    showFailure(error);
  }
}
