// Writing to a sale's buyers, waiting list or entrants.

import { byId, el, fill, notify, onSubmit } from "../common/dom.js";
import { count } from "../common/format.js";
import { t } from "../common/language.js";
import { keepDoing } from "../common/time.js";
import { confirmThen, explain, read, run, send } from "./frame.js";
import { mailingsTable } from "./mailings.js";
import { field, newReference, showSaleLink } from "./parts.js";

const path = `/sales/${location.pathname.split("/")[3]}`;
const form = byId("message");

let sale;

const post = (message) => send("POST", `${path}/messages`, message);
const say = (text) => notify(form.querySelector(".notice"), text, "good");

async function show() {
  fill(byId("list"), mailingsTable((await read(`${path}/messages`)).items, sale.time_zone));
}

async function preview(message) {
  const { subject, text, recipients } = await post({ ...message, dry_run: true });
  if (!recipients) throw new Error(t("admin-audience-empty"));
  const [isOne, people] = [recipients === 1, count(recipients)];
  const reference = newReference();
  confirmThen({
    title: isOne ? t("admin-send-to-one") : t("admin-send-to-people", { people }),
    fields: el("div.card.stack", {}, el("strong", {}, subject), el("p.prose", {}, text)),
    yes: t("admin-send-it"),
    action: async () => {
      await post({ ...message, reference });
      form.reset();
      say(isOne ? t("admin-sent-to-one") : t("admin-sent-to-people", { people }));
      await show();
    },
  });
}

function askForTest() {
  if (!form.reportValidity()) return;
  confirmThen({
    title: t("admin-send-test"),
    fields: field(
      t("admin-test-address"),
      el("input", { name: "test_to", type: "email", required: true }),
    ),
    yes: t("admin-send-it"),
    action: async ({ test_to }) => {
      await post({ ...Object.fromEntries(new FormData(form)), test_to });
      say(t("admin-test-sent", { email: test_to }));
    },
  });
}

run(async () => {
  sale = await showSaleLink(path);
  byId("test").onclick = askForTest;
  onSubmit(form, preview, explain);
  await show();
  keepDoing(show, () => 2000);
});
