// The pictures that nothing uses.

import { byId, el, fill } from "../common/dom.js";
import { t } from "../common/language.js";
import { confirmThen, run, send } from "./frame.js";
import { adminButton, table } from "./parts.js";

const remove = (pictures) =>
  confirmThen({
    title: t("admin-delete-pictures-title", { pictures: pictures.length }),
    text: t("admin-delete-pictures-hint"),
    yes: t("admin-delete"),
    danger: true,
    action: () =>
      send("POST", "/pictures/remove", { names: pictures.map(({ name }) => name) }).then(show),
  });

const COLUMNS = [
  [
    t("admin-picture"),
    ({ url, name }) =>
      el("a", { href: url }, el("img.thumbnail", { loading: "lazy", src: url, alt: name })),
  ],
  [t("admin-file-size"), ({ bytes }) => t("admin-kilobytes", { size: Math.ceil(bytes / 1000) })],
  [t("admin-actions"), (picture) => adminButton(t("admin-delete"), () => remove([picture]))],
];

async function show() {
  const { items } = await send("GET", "/pictures/unused");
  fill(byId("list"), table(COLUMNS, items, t("admin-no-unused-pictures")));
  Object.assign(byId("delete-all"), { hidden: items.length === 0, onclick: () => remove(items) });
}

run(show);
