// When, from where and how a buyer has signed in.

import { withQuery } from "../common/api.js";
import { fill } from "../common/dom.js";
import { t } from "../common/language.js";
import { deviceName } from "../common/sign-ins.js";
import { read } from "./frame.js";
import { table, when } from "./parts.js";

const METHODS = {
  password: t("admin-by-password"),
  code: t("admin-by-code"),
  shop: t("admin-by-shop"),
};
const COLUMNS = [
  [t("admin-signed-in-at"), ({ at }) => when(at)],
  [t("admin-ip-address"), ({ address }) => address],
  [t("admin-device"), ({ device }) => deviceName(device)],
  [t("admin-signed-in-with"), ({ method }) => METHODS[method] ?? method.replace("oidc:", "")],
];

/** @param {Element} into @param {string | null} buyer */
export async function showSignIns(into, buyer) {
  const { items = [] } = buyer ? await read(withQuery("/buyers/sign-ins", { buyer })) : {};
  fill(into, table(COLUMNS, items, t("admin-no-sign-ins")));
}
