// A sale's buyers who may be one person.

import { byId, el, fill, notify } from "../common/dom.js";
import { t } from "../common/language.js";
import { confirmThen, run, send, showFailure } from "./frame.js";
import { adminButton, linkTo, orderBadge, showSaleLink, table, tickBox } from "./parts.js";

const saleId = location.pathname.split("/")[3];
const path = `/sales/${saleId}`;
const TITLES = {
  card: (buyers) => t("admin-share-card", { buyers }),
  address: (buyers) => t("admin-share-address", { buyers }),
  phone: (buyers) => t("admin-share-phone", { buyers }),
  sign_in_address: (buyers) => t("admin-share-sign-in", { buyers }),
};
const nameOf = ({ email, buyer }) => email ?? buyer;
const COLUMNS = [
  [t("admin-buyer"), nameOf],
  [t("admin-order"), ({ order_id }) => order_id && linkTo(saleId, order_id)],
  [
    t("admin-status"),
    ({ order_id, status }) => (order_id ? orderBadge(status) : t("admin-has-entry")),
  ],
];

function expel(members) {
  const action = async (ticked) => {
    const buyers = members.filter((_, at) => ticked[at]).map(({ buyer }) => buyer);
    if (!buyers.length) throw new Error(t("admin-tick-a-buyer"));
    const done = await send("POST", `${path}/cancel-and-block`, {
      buyers,
      whole_shop: Boolean(ticked.whole_shop),
    });
    notify(byId("notice"), t("admin-expelled", done), done.left ? "warn" : "good");
    await show().catch(showFailure);
  };
  confirmThen({
    title: t("admin-expel"),
    text: t("admin-expel-hint"),
    fields: [
      members.map((member, at) => tickBox(`${at}`, nameOf(member), true)),
      el("hr"),
      tickBox("whole_shop", t("admin-block-in-shop")),
    ],
    yes: t("admin-expel-yes"),
    danger: true,
    action,
  });
}

const panel = ({ shares, value, size, members }) =>
  el(
    "section.card.stack",
    {},
    el(
      "div.heading",
      {},
      el("div", {}, el("h2", {}, TITLES[shares](size)), el("p.muted", {}, value)),
      adminButton(t("admin-expel"), () => expel(members)),
    ),
    table(COLUMNS, members),
  );

async function show() {
  const { items, incomplete } = await send("GET", `${path}/look-alikes`);
  notify(
    byId("incomplete"),
    incomplete.length ? t("admin-incomplete", { why: incomplete.join("; ") }) : "",
    "warn",
  );
  fill(
    byId("groups"),
    items.length ? items.map(panel) : el("p.card.empty", {}, t("admin-no-look-alikes")),
  );
}

run(() => Promise.all([showSaleLink(path), show()]));
