// What a new shop does before its first sale.

import { badge, byId, el, fill, setText } from "../common/dom.js";
import { t } from "../common/language.js";

/** @param {any} shop @param {boolean} hasSale @param {any[]} parts of the health report */
export function showChecklist({ profile, checkout }, hasSale, parts) {
  const steps = [
    [
      profile.name && profile.logo_url,
      t("admin-step-brand"),
      t("admin-step-brand-hint"),
      "/admin/shop",
    ],
    [profile.seller_address, t("admin-step-imprint"), t("admin-step-imprint-hint"), "/admin/shop"],
    [
      checkout === "provider" || checkout === "shop",
      t("admin-step-payments"),
      checkout === "sandbox" ? t("admin-step-payments-sandbox") : t("admin-step-payments-by-hand"),
    ],
    [
      parts.some(({ name }) => name === "Mail server"),
      t("admin-step-mail"),
      t("admin-mail-folder"),
    ],
    [hasSale, t("admin-step-sale"), t("admin-step-sale-hint"), "/admin/sales/new"],
  ];
  const line = ([isDone, title, hint, href]) =>
    el(
      "li",
      {},
      isDone ? badge(t("admin-done"), "good") : badge(t("admin-to-do"), "plain"),
      el(
        "span",
        {},
        el(href ? "a.name" : "strong", { href }, title),
        !isDone && el("span.muted", {}, hint),
      ),
    );
  const done = steps.filter(([isDone]) => isDone).length;
  setText(byId("set-up-title"), t("admin-set-up", { done, steps: steps.length }));
  fill(byId("steps"), steps.map(line));
  Object.assign(byId("set-up"), { hidden: done === steps.length, open: !hasSale });
}
