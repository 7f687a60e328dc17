// What the storefront and the console both show of signing in.

import { withQuery } from "./api.js";
import { nextPage } from "./dom.js";

const BROWSERS = {
  "Edg/": "Edge",
  MicroMessenger: "WeChat",
  SamsungBrowser: "Samsung Internet",
  "Firefox/": "Firefox",
  FxiOS: "Firefox",
  CriOS: "Chrome",
  "Chrome/": "Chrome",
  "Safari/": "Safari",
};
const SYSTEMS = {
  iPhone: "iPhone",
  iPad: "iPad",
  Android: "Android",
  Windows: "Windows",
  Macintosh: "Mac",
  CrOS: "ChromeOS",
  Linux: "Linux",
};

/** Such as "Firefox, Windows". @param {string} userAgent */
export function deviceName(userAgent) {
  const find = (names) => Object.entries(names).find(([mark]) => userAgent.includes(mark))?.[1];
  return [BROWSERS, SYSTEMS].map(find).filter(Boolean).join(", ") || userAgent;
}

/** @param {(provider: string) => string} label @param {string} home @param {boolean} [operator] */
export function linkProviders(label, home, operator) {
  const { pathname, search } = new URL(nextPage(home), location.origin);
  for (const link of document.querySelectorAll("[data-provider]")) {
    link.textContent = label(link.dataset.provider);
    link.href = withQuery(link.pathname, { next: pathname + search, operator });
  }
}
