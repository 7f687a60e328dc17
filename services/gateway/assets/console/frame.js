// What every console page does: who is signed in, and what they may do.

import { call, get, Problem, patiently } from "../common/api.js";
import { ask, byId, notify } from "../common/dom.js";
import { t, translatePage } from "../common/language.js";
import { setClock } from "../common/time.js";

translatePage();

/** What a failure says if it has no detail: there was no answer, or only a proxy's. */
const NO_DETAIL = new Problem(0, {}).message;

function goToSignIn() {
  location.replace(
    `/admin/sign-in?${new URLSearchParams({ next: location.pathname + location.search })}`,
  );
}

/** Operators get the server's own words, which name the field. @param {Error & {status?: number}} error */
export function explain(error) {
  if (error.status === 401) return t("admin-signed-out");
  if (error.message === NO_DETAIL) return t("admin-no-answer");
  return error.message[0].toUpperCase() + error.message.slice(1);
}

/** @param {Error & {status?: number}} error */
export function showFailure(error) {
  if (error.status === 401) goToSignIn();
  else notify(byId("notice"), explain(error));
}

/** For a page that goes on asking. @param {Error & {mayPass?: boolean}} error */
export function showStale(error) {
  if (error.mayPass) notify(byId("notice"), t("admin-stale", { why: explain(error) }), "warn");
  else showFailure(error);
}

/** One try: a change that got no answer is for the operator to repeat. @param {string} method @param {string} path */
export const send = (method, path, body) => call(method, `/admin${path}`, body, 120000);

/** @param {string} path */
export const read = (path) => patiently(() => send("GET", path));

/** @param {Omit<Parameters<typeof ask>[0], "no" | "explain">} question */
export const confirmThen = (question) => ask({ no: t("admin-back"), explain, ...question });

const DOOR = "/admin/codes";

/** Runs a page once its operator is known. @param {(operator: any) => Promise<unknown>} page */
export async function run(page) {
  try {
    const [{ operator }] = await Promise.all([
      get("/operator-session"),
      setClock(() => get("/time")),
    ]);
    if (!operator) return goToSignIn();
    if (operator.role === "door" && location.pathname !== DOOR) return location.replace(DOOR);
    document.body.dataset.role = operator.role;
    byId("who").textContent =
      operator.role === "support" ? t("admin-read-only", { name: operator.name }) : operator.name;
    byId("sign-out").onclick = () =>
      call("DELETE", "/operator-session").then(goToSignIn, showFailure);
    const section = location.pathname.replace("/pictures", "/items");
    const here = [...document.querySelectorAll("nav a")].findLast((link) =>
      section.startsWith(link.pathname),
    );
    here.ariaCurrent = "page";
    here.parentElement.scrollLeft = here.offsetLeft - innerWidth / 3;
    await page(operator);
  } catch (error) {
    showFailure(error);
  }
}
