// Sending a file, and showing what was made of it.

import { el } from "../common/dom.js";
import { count } from "../common/format.js";
import { t } from "../common/language.js";

/** A copy, so that what is saved is what was shown. @param {HTMLFormElement} form @param {number} mib */
export async function chosenFile(form, mib) {
  const [file] = form.elements.file.files;
  if (file.size > mib * 2 ** 20) throw new Error(t("admin-file-too-large", { mib }));
  // A browser refuses to read a file that was saved again since it was chosen.
  const content = await file.arrayBuffer().catch(() => {
    form.elements.file.value = "";
    throw new Error(t("admin-choose-file-again"));
  });
  return new Blob([content]);
}

/** @param {any} understood */
export function showUnderstood({
  encoding,
  sheet,
  columns,
  skipped_columns,
  first,
  skipped,
  notes,
  ...rest
}) {
  const more = rest.count > first.length ? `, … (${count(rest.count)})` : "";
  const facts = [
    [t("admin-encoding"), encoding],
    [t("admin-sheet"), sheet],
    [t("admin-columns-read"), columns.join(", ")],
    [t("admin-first-values"), first.join(", ") + more],
    [t("admin-columns-not-read"), skipped_columns.join(", ")],
    [t("admin-skipped-rows"), skipped.join("\n")],
    [t("admin-please-check"), notes.join("\n")],
  ];
  const pair = ([name, text]) => text && [el("dt", {}, name), el("dd.prose", {}, text)];
  return el("dl.understood", {}, facts.flatMap(pair));
}
