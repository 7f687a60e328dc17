import { el } from "../common/dom.js";
import { t } from "../common/language.js";
import { confirmThen } from "./frame.js";
import { field } from "./parts.js";

/** @param {any} campaign Empty for a new one. @param {(fields: Record<string, string>) => Promise<unknown>} action */
export function askForCampaign({ id, name, description }, action) {
  const fields = [
    field(
      t("admin-name"),
      el("input", { name: "name", value: name, maxlength: 200, required: true }),
    ),
    field(t("admin-description"), el("textarea", { name: "description", rows: 3 }, description)),
  ];
  confirmThen({
    title: id ? t("admin-edit-campaign") : t("admin-new-campaign"),
    fields,
    yes: t("admin-save"),
    action,
  });
}
