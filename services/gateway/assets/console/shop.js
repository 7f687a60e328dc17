// The shop's name, look and imprint.

import { byId, el, leaveFor, notify, onSubmit } from "../common/dom.js";
import { t } from "../common/language.js";
import { explain, read, run, send } from "./frame.js";
import { uploadPicture } from "./item-fields.js";
import { changes } from "./parts.js";

const form = byId("shop");
const fields = form.elements;
const values = () => Object.fromEntries(new FormData(form));

function showLogo() {
  Object.assign(byId("logo"), { hidden: !fields.logo_url.value, src: fields.logo_url.value });
}

async function takeLogo() {
  const [file] = byId("logo-file").files;
  if (file) fields.logo_url.value = await uploadPicture(file);
  byId("logo-file").value = "";
  showLogo();
}

run(async () => {
  const { profile, from_settings } = await read("/shop");
  for (const [name, value] of Object.entries(profile)) {
    // The page has the colour in the form that its field needs.
    if (name !== "accent_color" && fields[name]) fields[name].value = value ?? "";
  }
  for (const field of from_settings.map((name) => fields[name]).filter(Boolean)) {
    field.disabled = true;
    field.after(el("span.muted", {}, t("admin-from-setting")));
  }
  byId("logo-file").disabled = fields.logo_url.disabled;
  showLogo();
  const notice = form.querySelector(":scope > .notice");
  if (location.search === "?saved") notify(byId("notice"), t("admin-shop-saved"), "good");
  let upload = Promise.resolve();
  byId("logo-file").onchange = () => {
    upload = takeLogo();
    upload.catch((error) => notify(notice, explain(error)));
  };
  fields.logo_url.onchange = showLogo;
  const before = values();
  const save = async () => {
    await upload.finally(() => {
      upload = Promise.resolve();
    });
    await send("PATCH", "/shop", changes(before, values()));
    // The browser keeps a page for a few seconds, with the old name and colour.
    await fetch("/admin/shop?saved", { cache: "reload" });
    return leaveFor("/admin/shop?saved");
  };
  onSubmit(form, save, (error) => {
    // The server names the field as the API does.
    const [, name, words] = error.message.match(/^(\w+): (.*)/s) ?? [];
    if (!fields[name]) return explain(error);
    fields[name].focus();
    return `${fields[name].labels[0].firstElementChild.textContent}: ${words}`;
  });
});
