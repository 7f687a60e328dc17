// A campaign: all of its rounds at a glance, and what can be done to them together.

import { badge, byId, el, fill, setText } from "../common/dom.js";
import { count, dateTime } from "../common/format.js";
import { t } from "../common/language.js";
import { SALE_TONES } from "../common/states.js";
import { keepDoing, now } from "../common/time.js";
import { askForCampaign } from "./campaign-dialog.js";
import { confirmThen, read, run, send } from "./frame.js";
import { saleStateName } from "./names.js";
import { adminButton, field, table } from "./parts.js";
import { SALE_COLUMNS, START_COLUMN } from "./sale-columns.js";
import { toInstant, toWallClock, understood } from "./typed.js";

const path = location.pathname.replace("/admin", "");
const FIGURES = {
  sales: t("admin-sales"),
  stock: t("admin-stock"),
  remaining: t("admin-available"),
  held: t("admin-held"),
  sold: t("admin-sold"),
};
const COLUMNS = SALE_COLUMNS.filter((column) => column !== START_COLUMN);
const SWITCHES = [
  {
    route: "pause",
    label: t("admin-pause-all"),
    title: (name) => t("admin-pause-all-title", { name }),
    text: t("admin-pause-all-hint"),
    yes: t("admin-pause-all-yes"),
  },
  {
    route: "resume",
    label: t("admin-resume-all"),
    title: (name) => t("admin-resume-all-title", { name }),
    text: t("admin-resume-all-hint"),
    yes: t("admin-resume-all-yes"),
  },
  {
    route: "end",
    label: t("admin-end-all"),
    title: (name) => t("admin-end-all-title", { name }),
    text: t("admin-end-all-hint"),
    yes: t("admin-end-all-yes"),
  },
];

let campaign;
let drawnFrom;

/** By start: whether the operator has opened or closed it. */
const unfolded = new Map();

/** One line, which opens on its sales. A round that is live is open from the first. */
function roundOf({ starts_at, sales }) {
  const sum = (name) => sales.reduce((total, sale) => total + sale[name], 0);
  const states = ["open", "paused", "sold_out", "upcoming", "ended"];
  const state = states.find((each) => sales.some((sale) => sale.state === each));
  const figures = {
    sales: sales.length,
    sold: sum("sold"),
    held: sum("held"),
    stock: sum("stock"),
  };
  const round = el(
    "details.card.round",
    {
      open:
        unfolded.get(starts_at) ??
        (campaign.rounds.length === 1 || !["upcoming", "ended"].includes(state)),
    },
    el(
      "summary",
      { onclick: () => unfolded.set(starts_at, !round.open) },
      el("strong", {}, dateTime(starts_at, sales[0].time_zone)),
      badge(saleStateName(state), SALE_TONES[state]),
      el("span.muted", {}, t("admin-round-figures", figures)),
    ),
    table(COLUMNS, sales),
  );
  return round;
}

async function show() {
  campaign = await read(path);
  // Drawing takes the keyboard's focus off a link.
  if (drawnFrom === JSON.stringify(campaign)) return;
  drawnFrom = JSON.stringify(campaign);
  document.title = t("admin-tab-title", { name: campaign.name });
  setText(byId("name"), campaign.name);
  const tile = ([name, title]) =>
    el("div.card", {}, el("dt", {}, title), el("dd", {}, count(campaign.figures[name])));
  fill(byId("figures"), Object.entries(FIGURES).map(tile));
  const empty = el("p.card.empty", {}, t("admin-campaign-empty"));
  fill(byId("rounds"), campaign.rounds.length ? campaign.rounds.map(roundOf) : empty);
}

const change = (name, body) => send("POST", `${path}/${name}`, body).then(show);

async function move() {
  const isAhead = ({ starts_at, presale }) => Date.parse(presale?.starts_at ?? starts_at) > now();
  const next = campaign.rounds.find(({ sales }) => sales.some(isAhead));
  const zone = next?.sales[0].time_zone ?? "UTC";
  const value = next && (await understood(() => toWallClock(Date.parse(next.starts_at), zone)));
  const input = el("input", {
    name: "start",
    type: "datetime-local",
    step: 1,
    value,
    required: true,
  });
  confirmThen({
    title: t("admin-move-title"),
    text: t("admin-move-hint"),
    fields: field(t("admin-next-round-starts", { zone }), input),
    yes: t("admin-move-yes"),
    action: async ({ start }) =>
      change("move", { starts_at: await understood(() => toInstant(start, zone)) }),
  });
}

const switchButton = ({ route, label, title, text, yes }) =>
  adminButton(label, () =>
    confirmThen({
      title: title(campaign.name),
      text,
      yes,
      danger: route === "end",
      action: () => change(route),
    }),
  );

run(async () => {
  await show();
  fill(
    byId("actions"),
    el("a.button", { href: path }, t("admin-shop-page")),
    el("a.button", { href: `/admin/report?campaign_id=${campaign.id}` }, t("admin-report")),
    el(
      "a.button",
      { href: `/api/v1/admin${path}/orders.csv`, download: true },
      t("admin-export-orders"),
    ),
    el(
      "a.button.for-admins",
      { href: `/admin/sales/new?campaign=${campaign.id}` },
      t("admin-new-sale"),
    ),
    el(
      "a.button.for-admins",
      { href: `/admin/sales/import?campaign_id=${campaign.id}` },
      t("admin-import"),
    ),
    adminButton(t("admin-edit"), () =>
      askForCampaign(campaign, (fields) => send("PATCH", path, fields).then(show)),
    ),
    adminButton(t("admin-move"), move),
    SWITCHES.map(switchButton),
  );
  keepDoing(show, () => 3000);
});
