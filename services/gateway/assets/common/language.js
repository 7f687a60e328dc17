// The words of the language that start.js has chosen.

import { decimal } from "./format.js";

const STORED = "seckill-language";
const root = document.documentElement;
const words = new Map(Object.entries(window.seckillWords));

/** Browsers that block cookies throw at any touch of their storage. @param {() => unknown} use */
export function withStorage(use) {
  try {
    return use();
  } catch {
    return null;
  }
}

/** @param {string} message Its name in the catalogs. @param {Record<string, unknown>} [values] */
export function t(message, values = {}) {
  const show = (value) => (typeof value === "number" ? decimal(value) : value);
  return words.get(message).replace(/\{\$(\w+)\}/g, (_, name) => show(values[name]));
}

const ATTRIBUTES = ["aria-label", "placeholder", "title"];

/** @param {ParentNode} part */
function translate(part) {
  for (const element of part.querySelectorAll("[data-t]"))
    element.textContent = t(element.dataset.t);
  for (const name of ATTRIBUTES)
    for (const element of part.querySelectorAll(`[data-t-${name}]`))
      element.setAttribute(name, t(element.getAttribute(`data-t-${name}`)));
  for (const { content } of part.querySelectorAll("template")) translate(content);
}

export function translatePage() {
  translate(document);
  const title = document.querySelector("h1[data-t]")?.dataset.t ?? document.body.dataset.title;
  if (title) document.title = `${t(title)} · ${document.querySelector(".brand span").textContent}`;
  root.classList.add("translated");

  const choice = document.getElementById("language");
  if (!choice) return;
  choice.value = root.lang;
  choice.addEventListener("input", () => {
    withStorage(() => localStorage.setItem(STORED, choice.value));
    location.reload();
  });
}
