// What every storefront page does: its language, the server's clock, and who is signed in.

import { call, insist, patiently } from "../common/api.js";
import { ask, byId, notify } from "../common/dom.js";
import { t, translatePage } from "../common/language.js";
import { onReturn, setClock } from "../common/time.js";
import { explain } from "./refusals.js";

translatePage();

/** @param {Error} error */
export const showFailure = (error) => notify(byId("notice"), explain(error));

/** The page on which a buyer signs in, and from which they come back here. */
export function signInAddress() {
  const given = new URLSearchParams(location.search).get("next");
  // A page from a link in a mail needs its query, which holds a key.
  const here = "language" in document.documentElement.dataset ? "/" : location.pathname;
  const own = `/sign-in?${new URLSearchParams({ next: given ?? here })}`;
  if (!document.body.dataset.signInUrl) return own;
  const shop = new URL(document.body.dataset.signInUrl);
  shop.searchParams.set("return_to", location.origin + (given === null ? here : own));
  return shop.href;
}

/** A JWT comes after the #, which no server logs and no cache sees. */
export const tokenFromShop = new URLSearchParams(location.hash.slice(1)).get("token");

async function arriveFromShop() {
  history.replaceState(null, "", location.pathname + location.search);
  const signIn = (replace) =>
    patiently(() => call("POST", "/page-session/from-shop", { token: tokenFromShop, replace }), {
      forMs: 120000,
    });
  try {
    await signIn(false);
  } catch (error) {
    const expired = t("link-from-shop-expired");
    if (error.code !== "another_buyer")
      return notify(byId("notice"), error.status === 401 ? expired : explain(error));
    ask({
      title: t("switch-to-another-account"),
      text: t("link-another-buyer-than-one"),
      yes: t("switch"),
      no: t("stay-as-i-am"),
      action: () => signIn(true).then(() => location.reload()),
      explain,
    });
  }
}

/** @returns {Promise<{email: string | null, expires_at: string | null} | null>} */
export async function readBuyer() {
  const { buyer } = await insist("/page-session");
  byId("sign-in").href = signInAddress();
  byId("sign-in").hidden = Boolean(buyer);
  byId("my-orders").hidden = byId("sign-out").hidden = !buyer;
  byId("who").textContent = buyer?.email ? t("signed-in-as-email", buyer) : "";
  return buyer;
}

export const firstBuyer = tokenFromShop ? arriveFromShop().then(readBuyer) : readBuyer();

export async function useServerClock() {
  const set = () => patiently(() => setClock(() => call("GET", "/time")), { forMs: Infinity });
  onReturn(set);
  await set();
}

byId("sign-out").addEventListener("click", () => {
  patiently(() => call("DELETE", "/page-session")).then(() => location.assign("/"), showFailure);
});

// Neither the Back button nor a new token after the # loads the page anew.
addEventListener("pageshow", (event) => event.persisted && location.reload());
addEventListener("hashchange", () => location.hash.includes("token=") && location.reload());
