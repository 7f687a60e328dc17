// Building the page. Text only ever goes in as text.

/** @param {string} id @returns {HTMLElement} */
export const byId = (id) => document.getElementById(id);

/**
 * Attributes and children that are false or missing are left out. `on…` adds a listener.
 * @param {string} tag Classes follow it after dots.
 * @param {Record<string, unknown>} attributes @returns {HTMLElement}
 */
export function el(tag, attributes = {}, ...children) {
  const [name, ...classes] = tag.split(".");
  const element = document.createElement(name);
  if (classes.length) element.classList.add(...classes);
  for (const [key, value] of Object.entries(attributes)) {
    if (key.startsWith("on")) element.addEventListener(key.slice(2), value);
    else if (isShown(value)) element.setAttribute(key, value === true ? "" : value);
  }
  return fill(element, ...children);
}

const isShown = (value) => value !== false && value !== null && value !== undefined;

/** @param {Element} element */
export function fill(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter(isShown));
  return element;
}

/** A screen reader repeats a live region whenever it is written. @param {Element} element @param {string} text */
export function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

/** @param {Element} element @param {string} text Empty hides it. @param {string} [tone] */
export function notify(element, text, tone = "bad") {
  element.dataset.tone = tone;
  setText(element, text);
}

/** @param {string} text @param {string} tone */
export const badge = (text, tone) => el("span.badge", { "data-tone": tone }, text);

/** Leaves out the pairs that have no value. @param {[string, unknown][]} pairs */
export function facts(pairs) {
  const shown = pairs.filter(([, value]) => isShown(value));
  return el(
    "dl.facts",
    {},
    shown.map(([name, value]) => [el("dt", {}, name), el("dd", {}, value)]),
  );
}

const LEAVING = Symbol();

/** A submission that returns this keeps its form busy until the next page is there. @param {string} address */
export function leaveFor(address) {
  location.replace(address);
  return LEAVING;
}

/**
 * Runs one submission at a time, and shows its failure in the form's `.notice`.
 * @param {HTMLFormElement} form @param {(fields: Record<string, string>) => Promise<unknown>} submit
 * @param {(error: Error) => string} explain
 */
export function onSubmit(form, submit, explain) {
  const notice = form.querySelector(":scope > .notice");
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    if (form.ariaBusy) return;
    form.ariaBusy = "true";
    notify(notice, "");
    try {
      if ((await submit(Object.fromEntries(new FormData(form)))) === LEAVING) return;
    } catch (error) {
      notify(notice, explain(error));
      notice.scrollIntoView({ block: "nearest" });
    }
    form.ariaBusy = null;
  });
  form.removeAttribute("inert");
}

/**
 * A dialog that does `action` once it is confirmed, and stays open if that fails.
 * @param {{title: string, text?: string, fields?: unknown, yes: string, no: string, danger?: boolean,
 *   action: (fields: Record<string, string>) => Promise<unknown>, explain: (error: Error) => string}} question
 */
export function ask({ title, text, fields, yes, no, danger, action, explain }) {
  const close = () => (dialog.close ? dialog.close() : dialog.remove());
  const form = el(
    "form.stack",
    {},
    el("h2", { id: "question" }, title),
    text && el("p.muted", {}, text),
    fields,
    el("p.notice", { role: "alert" }),
    el(
      "div.actions",
      {},
      el("button.button", { type: "button", onclick: close }, no),
      el(danger ? "button.button.danger" : "button.button.primary", { type: "submit" }, yes),
    ),
  );
  const dialog = el(
    "dialog",
    { "aria-labelledby": "question", onclose: () => dialog.remove() },
    form,
  );
  onSubmit(form, (values) => action(values).then(close), explain);
  document.body.append(dialog);
  // Safari before 15.4 has no dialogs.
  if (dialog.showModal) dialog.showModal();
  else dialog.className = "imitated";
  dialog.setAttribute("open", "");
}

/** Where to go after a sign-in: the `next` of this address, if that is a page of ours. @param {string} otherwise */
export function nextPage(otherwise) {
  try {
    const next = new URL(
      new URLSearchParams(location.search).get("next") ?? otherwise,
      location.origin,
    );
    // The whole address: a path alone may begin with two slashes, and so name another host.
    if (next.protocol === location.protocol && next.host === location.host) return next.href;
  } catch {}
  return otherwise;
}
