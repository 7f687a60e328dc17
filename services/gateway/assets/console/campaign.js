// A campaign: all of its rounds at a glance, and what can be done to them together.

import { byId, el, fill, setText } from "../common/dom.js";
import { count } from "../common/format.js";
import { keepDoing, now } from "../common/time.js";
import { askForCampaign } from "./campaign-dialog.js";
import { confirmThen, read, run, send } from "./frame.js";
import { adminButton, field, table, when } from "./parts.js";
import { SALE_COLUMNS } from "./sale-columns.js";
import { toInstant, toWallClock } from "./zones.js";

const path = location.pathname.replace("/admin", "");
const FIGURES = {
  sales: "Sales",
  stock: "Stock",
  remaining: "Available",
  held: "Held",
  sold: "Sold",
};
const COLUMNS = SALE_COLUMNS.filter(([heading]) => heading !== "Starts");
const SWITCHES = [
  ["pause", "Pause", "Nothing is sold and no hold expires until you resume."],
  ["resume", "Resume", "Selling goes on at once in the sales that have begun."],
  ["end", "End", "Nobody can buy any more, in later rounds either. Orders can still be paid."],
];

let campaign;
let drawnFrom;

async function show() {
  campaign = await read(path);
  // Drawing takes the keyboard's focus off a link.
  if (drawnFrom === JSON.stringify(campaign)) return;
  drawnFrom = JSON.stringify(campaign);
  document.title = `${campaign.name} · Console`;
  setText(byId("name"), campaign.name);
  const tile = ([name, title]) =>
    el("div.card", {}, el("dt", {}, title), el("dd", {}, count(campaign.figures[name])));
  fill(byId("figures"), Object.entries(FIGURES).map(tile));
  const round = ({ starts_at, sales }) =>
    el(
      "section.card",
      {},
      el("h2", {}, when(starts_at, sales[0].time_zone)),
      table(COLUMNS, sales),
    );
  const empty = el(
    "p.card.empty",
    {},
    "It has no sale yet. Make one, or choose the campaign in a sale's form.",
  );
  fill(byId("rounds"), campaign.rounds.length ? campaign.rounds.map(round) : empty);
}

const change = (name, body) => send("POST", `${path}/${name}`, body).then(show);

function move() {
  const isAhead = ({ starts_at, presale }) => Date.parse(presale?.starts_at ?? starts_at) > now();
  const next = campaign.rounds.find(({ sales }) => sales.some(isAhead));
  const zone = next?.sales[0].time_zone ?? "UTC";
  const value = next && toWallClock(Date.parse(next.starts_at), zone);
  const input = el("input", {
    name: "start",
    type: "datetime-local",
    step: 1,
    value,
    required: true,
  });
  confirmThen({
    title: "Move the rounds that have not begun",
    text: "They keep their lengths and the time between them.",
    fields: field(`The next round starts (${zone})`, input),
    yes: "Move them",
    action: async ({ start }) => change("move", { starts_at: toInstant(start, zone) }),
  });
}

const switchButton = ([name, verb, text]) =>
  adminButton(`${verb} all`, () =>
    confirmThen({
      title: `${verb} all sales of “${campaign.name}”?`,
      text,
      yes: `${verb} them`,
      danger: name === "end",
      action: () => change(name),
    }),
  );

run(async () => {
  await show();
  fill(
    byId("actions"),
    el("a.button", { href: path }, "Shop page"),
    el("a.button", { href: `/admin/report?campaign_id=${campaign.id}` }, "Report"),
    el("a.button", { href: `/api/v1/admin${path}/orders.csv`, download: true }, "Export orders"),
    el("a.button.for-admins", { href: `/admin/sales/new?campaign=${campaign.id}` }, "New sale"),
    adminButton("Edit", () =>
      askForCampaign(campaign, (fields) => send("PATCH", path, fields).then(show)),
    ),
    adminButton("Move", move),
    SWITCHES.map(switchButton),
  );
  keepDoing(show, () => 3000);
});
