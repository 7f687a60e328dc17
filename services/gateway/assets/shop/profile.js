// My account: the sign-ins, signing out everywhere, and deleting it.

import { call, get } from "../common/api.js";
import { ask, byId, el, fill } from "../common/dom.js";
import { dateTime } from "../common/format.js";
import { t } from "../common/language.js";
import { deviceName } from "../common/sign-ins.js";
import { firstBuyer, showFailure, signInAddress } from "./frame.js";
import { explain } from "./refusals.js";

const methodName = (method) =>
  ({ password: t("password"), code: t("code-by-email"), shop: t("from-the-shop") })[method] ??
  method.replace("oidc:", "");

const line = ({ at, address, device, method }) =>
  el(
    "li",
    {},
    el("strong", {}, dateTime(at)),
    el(
      "span.muted",
      {},
      [deviceName(device), address, methodName(method)].filter(Boolean).join(" · "),
    ),
  );

const leave = (path) => call("DELETE", path).then(() => location.assign("/"));

async function start() {
  const buyer = await firstBuyer;
  if (!buyer) return location.replace(signInAddress());
  fill(byId("sign-ins"), (await get("/accounts/current/sign-ins")).items.map(line));
  // A buyer with the shop's token has their account at the shop.
  byId("leaving").hidden = Boolean(buyer.expires_at);
  byId("everywhere").onclick = () => leave("/sessions").catch(showFailure);
  byId("delete").onclick = () =>
    ask({
      title: t("delete-my-account"),
      text: t("deleting-cannot-be-undone"),
      yes: t("delete-for-good"),
      no: t("keep-my-account"),
      danger: true,
      action: () => leave("/accounts/current"),
      explain,
    });
}

start().catch(showFailure);
