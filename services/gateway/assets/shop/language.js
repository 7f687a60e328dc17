// The words of the language that start.js has chosen.

import { decimal } from "../common/format.js";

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

export function translatePage() {
  for (const element of document.querySelectorAll("[data-t]"))
    element.textContent = t(element.dataset.t);
  const heading = document.querySelector("h1[data-t]");
  if (heading)
    document.title = `${heading.textContent} · ${document.querySelector(".brand span").textContent}`;
  root.classList.add("translated");

  const choice = document.getElementById("language");
  if (!choice) return;
  choice.value = root.lang;
  choice.addEventListener("input", () => {
    withStorage(() => localStorage.setItem(STORED, choice.value));
    location.reload();
  });
}
