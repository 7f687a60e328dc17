// Every refusal, in plain words.

import { t } from "../common/language.js";

const BY_CODE = {
  sold_out: () => t("sorry-sold-out-others-were"),
  insufficient_stock: () => t("fewer-left-than-asked"),
  not_started: () => t("sale-not-started-yet"),
  ended: () => t("this-sale-has-ended"),
  paused: () => t("shop-paused-sale"),
  already_ordered: () => t("already-order-in-sale"),
  invalid_pass: () => t("that-took-too-long"),
  wrong_status: () => t("order-changed-in-meantime"),
  unauthenticated: () => t("please-sign-in-again"),
  email_taken: () => t("there-account-with-email-already"),
  registration_closed: () => t("sign-in-at-shop"),
  blocked: () => t("cannot-take-part-in-sale"),
  not_invited: () => t("sale-by-invitation"),
  wrong_access_code: () => t("not-access-code-presale"),
  missing_claim: () => t("sale-some-shop-customers-only"),
  unverified_email: () => t("confirm-email-first"),
  account_too_new: () => t("account-too-new-sale"),
  mailbox_taken: () => t("mailbox-takes-part-already"),
  no_letters: () => t("sale-needs-the-letters"),
  nothing_to_join: () => t("provider-sign-in-failed"),
  open_orders: () => t("an-order-is-still-open"),
  too_many_lapses: () => t("left-too-many-orders-unpaid"),
  invalid_proof: () => t("browser-check-did-not-get"),
  insecure_page: () => t("sale-needs-secure-connection"),
  left_room: () => t("you-have-stopped-waiting"),
  on_waiting_list: () => t("on-waiting-list-leave-buy-something"),
  already_entered: () => t("entry-in-sale-already"),
  drawing: () => t("draw-under-way"),
  full: () => t("no-more-entries-can-taken"),
  price_changed: () => t("price-just-gone-up"),
  checkout_incomplete: () => t("shop-needs-details-first"),
  payment_pending: () => t("payment-on-its-way"),
  provider_refused: () => t("way-paying-does-not-work"),
  rate_limited: () => t("was-too-many-tries"),
  unavailable: () => t("cannot-get-through-right-now"),
  not_found: () => t("cannot-find-any-more"),
};

const BY_FIELD = {
  email: () => t("not-valid-email"),
  password: () => t("password-needs-8-characters-or"),
  name: () => t("name-too-long"),
  quantity: () => t("more-than-one-buyer-may"),
};

/** @param {Error & {code?: string}} error */
export function explain(error) {
  if (!error.code) reportError(error);
  const words = BY_CODE[error.code] ?? BY_FIELD[error.message.split(":")[0]];
  return words?.() ?? t("that-did-not-work");
}
