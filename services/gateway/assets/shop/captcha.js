// The picture with letters to type, and the way round it for a buyer who cannot see it.

import { get } from "../common/api.js";
import { ask, el } from "../common/dom.js";
import { t } from "../common/language.js";
import { explain } from "./refusals.js";

/**
 * @param {string} saleId @param {boolean} wasWrong The last answer.
 * @param {() => Promise<string>} solveWork @returns {Promise<string>} The proof.
 */
export async function askForLetters(saleId, wasWrong, solveWork) {
  const picture = el("img.captcha", { alt: t("picture-with-letters"), width: 240, height: 80 });
  const attributes = { autocomplete: "off", autocapitalize: "characters", spellcheck: "false" };
  const input = el("input", { name: "letters", required: true, autofocus: true, ...attributes });
  const status = el("p.muted", { role: "status" }, wasWrong && t("letters-were-wrong"));
  let token;
  let proof;
  let needsWork = false;
  const renew = async () => {
    ({ image: picture.src, token } = await get(`/sales/${saleId}/challenge`));
    input.value = "";
    input.focus();
  };
  const goRound = () => {
    needsWork = true;
    status.textContent = t("browser-checks-instead");
    input.form.dispatchEvent(new Event("submit", { cancelable: true }));
  };
  const button = (label, onclick) => el("button.button", { type: "button", onclick }, label);
  const onFailure = (error) => status.replaceChildren(explain(error));
  await renew();
  ask({
    title: t("type-the-letters"),
    fields: [
      picture,
      el("label.field", {}, el("span", {}, t("letters-and-digits")), input),
      status,
      el(
        "div.row",
        {},
        button(t("another-picture"), () => renew().catch(onFailure)),
        button(t("cannot-see-picture"), goRound),
      ),
    ],
    yes: t("continue"),
    no: t("cancel"),
    action: async ({ letters }) => {
      proof = needsWork ? await solveWork() : `${token}:${letters.normalize("NFKC")}`;
    },
    explain,
  });
  // However it is closed, the dialog leaves the page.
  await new Promise((resolve) => {
    const watch = new MutationObserver(() => picture.isConnected || resolve(watch.disconnect()));
    watch.observe(document.body, { childList: true });
  });
  if (!proof) throw Object.assign(new Error(), { code: "no_letters" });
  return proof;
}
