// Inline too. It chooses the page's language, and runs the page's script after its words.
// A module cannot wait for them itself: Safari would run its importers too early.
{
  const { words, page } = document.currentScript.dataset;
  const root = document.documentElement;
  // Safari has it from 15.4.
  window.reportError ??= console.error;
  const catalogs = words.split(" ").map((pair) => pair.split("="));
  let chosen;
  try {
    chosen = localStorage.getItem("seckill-language");
  } catch {}
  const primary = (tag) => tag.toLowerCase().split("-")[0];
  const nearest = (wanted) =>
    catalogs.find(([tag]) => tag.toLowerCase() === wanted.toLowerCase()) ??
    catalogs.find(([tag]) => primary(tag) === primary(wanted));
  const wishes = [root.dataset.language, chosen, ...navigator.languages, "en"];
  const [tag, address] = wishes.filter(Boolean).map(nearest).find(Boolean);
  root.lang = tag;
  const add = (name, properties) =>
    document.head.append(Object.assign(document.createElement(name), properties));
  add("link", { rel: "modulepreload", href: address });
  addEventListener("DOMContentLoaded", () => {
    for (const src of [address, page]) add("script", { type: "module", async: false, src });
  });
}
