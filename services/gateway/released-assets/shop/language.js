// English is the source, and each text is its own key.

const STORED = "seckill-language";
const root = document.documentElement;

/** Browsers that block cookies throw at any touch of their storage. @param {() => unknown} use */
export function withStorage(use) {
  try {
    return use();
  } catch {
    return null;
  }
}

const wanted =
  root.dataset.language ?? withStorage(() => localStorage.getItem(STORED)) ?? navigator.language;
const isChinese = wanted.toLowerCase().startsWith("zh");
const words = isChinese ? (await import("./chinese.js")).default : {};

/** @param {string} text @param {Record<string, unknown>} [values] For its `{names}`. */
export function t(text, values = {}) {
  return (words[text] ?? text).replace(/\{(\w+)\}/g, (_, name) => values[name]);
}

export function translatePage() {
  root.lang = isChinese ? "zh-Hans" : "en";
  for (const element of document.querySelectorAll("[data-t]")) {
    element.textContent = t(element.textContent.trim());
  }
  const heading = document.querySelector("h1[data-t]");
  if (heading)
    document.title = `${heading.textContent} · ${document.querySelector(".brand span").textContent}`;
  root.classList.add("translated");

  const other = document.getElementById("language");
  [other.lang, other.textContent] = isChinese ? ["en", "English"] : ["zh-Hans", "简体中文"];
  other.hidden = "language" in root.dataset;
  other.addEventListener("click", () => {
    withStorage(() => localStorage.setItem(STORED, other.lang));
    location.reload();
  });
}
