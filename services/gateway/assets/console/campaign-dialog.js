import { el } from "../common/dom.js";
import { confirmThen } from "./frame.js";
import { field } from "./parts.js";

/** @param {any} campaign Empty for a new one. @param {(fields: Record<string, string>) => Promise<unknown>} action */
export function askForCampaign({ id, name, description }, action) {
  const fields = [
    field("Name", el("input", { name: "name", value: name, maxlength: 200, required: true })),
    field("Description", el("textarea", { name: "description", rows: 3 }, description)),
  ];
  confirmThen({ title: id ? "Edit the campaign" : "New campaign", fields, yes: "Save", action });
}
