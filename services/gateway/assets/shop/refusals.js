// Every refusal, in plain words.

import { t } from "./language.js";

const BY_CODE = {
  sold_out: () => t("Sorry, it has sold out. Others were a moment quicker."),
  insufficient_stock: () => t("Fewer are left than you asked for. Try a smaller quantity."),
  not_started: () => t("The sale has not started yet."),
  ended: () => t("This sale has ended."),
  paused: () => t("The shop has paused this sale. Keep this page open: it goes on by itself."),
  already_ordered: () => t("You already have an order in this sale."),
  invalid_pass: () => t("That took too long. Please try again."),
  wrong_status: () => t("This order has changed in the meantime, so that is no longer possible."),
  unauthenticated: () => t("Please sign in again."),
  email_taken: () =>
    t("There is an account with this e-mail already. Sign in, or reset its password."),
  registration_closed: () => t("Please sign in at the shop."),
  blocked: () => t("You cannot take part in this sale."),
  not_invited: () => t("This sale is by invitation."),
  wrong_access_code: () => t("That is not an access code for this presale."),
  missing_claim: () => t("This sale is for some of the shop's customers only."),
  unverified_email: () => t("Please confirm your e-mail first, with the link that we sent you."),
  account_too_new: () => t("Your account is too new for this sale."),
  too_many_lapses: () => t("You have left too many orders unpaid in this sale."),
  invalid_proof: () => t("Your browser's check did not get through. Please try again."),
  insecure_page: () => t("This sale needs a secure connection. Please open it with https."),
  left_room: () => t("You have stopped waiting. Your place is kept if you come back."),
  on_waiting_list: () => t("You are on the waiting list. Leave it to buy something else."),
  already_entered: () => t("You have an entry in this sale already."),
  drawing: () => t("The draw is under way."),
  full: () => t("No more entries can be taken."),
  price_changed: () =>
    t(
      "The price has just gone up. Nothing was ordered: please look again, and press if you still want it.",
    ),
  checkout_incomplete: () => t("The shop needs your details first. Please reload the page."),
  payment_pending: () => t("Your payment is on its way. We tell you when it has arrived."),
  provider_refused: () =>
    t("This way of paying does not work for this order. Please tell the shop."),
  rate_limited: () => t("That was too many tries. Please wait a moment."),
  unavailable: () => t("We cannot get through right now. Please try again in a moment."),
  not_found: () => t("We cannot find that any more."),
};

const BY_FIELD = {
  email: () => t("That is not a valid e-mail."),
  password: () => t("The password needs 8 characters or more."),
  name: () => t("That name is too long."),
  quantity: () => t("That is more than one buyer may have."),
};

/** @param {Error & {code?: string}} error */
export function explain(error) {
  if (!error.code) reportError(error);
  const words = BY_CODE[error.code] ?? BY_FIELD[error.message.split(":")[0]];
  return words?.() ?? t("That did not work. Please reload the page and try again.");
}
