// The door, or a till: a code comes from the camera, from a scanner that types it, or from a search by name.

import { call, patiently } from "../common/api.js";
import { badge, byId, el, fill, notify, onSubmit, setText } from "../common/dom.js";
import { t } from "../common/language.js";
import { startCamera, stopCamera } from "./camera.js";
import { explain, read, run, showFailure } from "./frame.js";
import { eventTitle, linkTo, newReference, when } from "./parts.js";

const form = byId("redeem");
const video = byId("camera");
const STATES = {
  valid: [t("admin-ticket-valid"), "good"],
  used: [t("admin-ticket-used"), "warn"],
  refunded: [t("admin-ticket-refunded"), "bad"],
};
const OTHER_EVENT = [t("admin-other-event"), "bad"];
/** A ticket that stays before the camera is one guest, not a second who has the same code. */
const SAME_GUEST_MS = 3000;

let operator;
/** Of a check-in that got no answer, so that sending it again is not taken for a second one. */
let unanswered = {};
let lastSeen = {};

const mayChange = () => operator.role !== "support";
const post = (route, body) =>
  patiently(() => call("POST", `/admin/codes/${route}`, body, 4000), { forMs: 6000 });

function chosenSale() {
  if (!byId("event").value) throw new Error(t("admin-choose-event-first"));
  return byId("event").value;
}

function announce([title, tone], ...lines) {
  const verdict = fill(
    byId("verdict"),
    el("strong", {}, title),
    lines.filter(Boolean).map((line) => el("p", {}, line)),
  );
  Object.assign(verdict, { hidden: false }).dataset.verdict = tone;
  verdict.scrollIntoView({ block: "nearest" });
}

const checkedIn = (time, name) =>
  name ? t("admin-checked-in-by", { time, name }) : t("admin-checked-in-at", { time });

function showTicket(verdict, { ticket, order }, isNews) {
  const { code, attendee, variant_name, item_name, redeemed_at, redeemed_by, time_zone } = ticket;
  const undo = () =>
    post("undo", { code, sale_id: ticket.sale_id })
      .then((found) => showTicket([t("admin-check-in-undone"), "plain"], found))
      .catch(showFailure);
  const canUndo = ticket.state === "used" && verdict !== OTHER_EVENT && mayChange();
  announce(
    verdict,
    attendee && el("span.guest", {}, attendee),
    variant_name,
    eventTitle({ ...ticket, name: item_name }),
    redeemed_at && !isNews && checkedIn(when(redeemed_at, time_zone), redeemed_by),
    operator.role === "door" ? code : [code, " · ", linkTo(order.sale_id, order.id)],
    canUndo && el("button.button", { type: "button", onclick: undo }, t("admin-undo-check-in")),
  );
}

/** Looks in all sales, so that the door can say what the code is for. */
async function lookAt(code, sale_id) {
  try {
    const found = await post("check", { code });
    showTicket(found.ticket.sale_id === sale_id ? STATES[found.ticket.state] : OTHER_EVENT, found);
  } catch (error) {
    if (error.code === "other_sale") announce(OTHER_EVENT, code);
    else if (error.status === 404 || error.status === 400)
      announce([t("admin-unknown-code"), "bad"], code.slice(0, 100));
    else throw error;
  }
}

async function present(code, isOnlyCheck = form.elements.only_check.checked) {
  const sale_id = chosenSale();
  // The last guest's green must never stand for this one.
  announce([t("admin-checking"), "plain"]);
  try {
    if (isOnlyCheck) return await lookAt(code, sale_id);
    if (unanswered.code !== code) unanswered = { code, reference: newReference() };
    const found = await post("redeem", { ...unanswered, sale_id }).catch((error) =>
      [400, 403, 404, 409].includes(error.status) ? null : Promise.reject(error),
    );
    unanswered = {};
    if (!found) return await lookAt(code, sale_id);
    showTicket([t("admin-ticket-let-in"), "good"], found, true);
    navigator.vibrate?.(80);
  } catch (error) {
    announce([t("admin-door-no-answer"), "plain"], explain(error));
  }
}

async function onPicture(code) {
  notify(byId("notice"), "");
  // Only a picture without it shows that a ticket has gone. A phone that stalls shows nothing.
  if (!code && performance.now() - lastSeen.atMs > SAME_GUEST_MS) lastSeen.code = null;
  if (!code) return;
  if (code !== lastSeen.code) await present(code);
  lastSeen = { code, atMs: performance.now() };
}

async function switchCamera() {
  if (video.srcObject) stopCamera(video);
  else if (chosenSale()) await startCamera(video, onPicture, showFailure);
  setText(byId("scan"), video.srcObject ? t("admin-stop-camera") : t("admin-scan"));
}

async function search({ name }) {
  const { items } = await post("search", { sale_id: chosenSale(), name });
  const guest = ({ code, attendee, variant_name, state }) => {
    const isDue = state === "valid" && mayChange();
    const onclick = () => present(code, !isDue).then(() => fill(byId("guests")));
    return el(
      "div.row.found",
      {},
      el("span", {}, el("strong", {}, attendee ?? code), " ", variant_name),
      badge(...STATES[state]),
      el("button.button", { type: "button", onclick }, isDue ? t("admin-let-in") : t("admin-show")),
    );
  };
  fill(byId("guests"), items.length ? items.map(guest) : el("p.empty", {}, t("admin-no-guest")));
}

async function showEvents() {
  const { items } = await read("/codes/sales");
  const event = byId("event");
  event.append(...items.map((each) => el("option", { value: each.sale_id }, eventTitle(each))));
  const remembered = items.find(({ sale_id }) => location.hash === `#${sale_id}`);
  event.value = (items.length === 1 ? items[0] : remembered)?.sale_id ?? "";
  event.oninput = () => {
    history.replaceState(null, "", `#${event.value}`);
    byId("verdict").hidden = true;
    fill(byId("guests"));
  };
}

run(async (signedIn) => {
  operator = signedIn;
  await showEvents();
  const { code, only_check } = form.elements;
  only_check.oninput = () =>
    setText(
      form.querySelector("button"),
      only_check.checked ? t("admin-check") : t("admin-check-in"),
    );
  only_check.checked = byId("check-field").hidden = !mayChange();
  only_check.oninput();
  byId("scan").onclick = () => switchCamera().catch(showFailure);
  onSubmit(form, () => present(code.value).then(() => code.select()), explain);
  onSubmit(byId("search"), search, explain);
  // On a phone, the keyboard would cover the page.
  if (matchMedia("(pointer: fine)").matches) code.focus();
});
