// What a buyer picks on a sale's page: the product, and then its variant.

import { byId, el, fill, setText } from "../common/dom.js";
import { count, money } from "../common/format.js";
import { t, withStorage } from "../common/language.js";
import { productsOf } from "../common/products.js";
import { picture } from "./parts.js";

const form = byId("purchase");
/** What is picked, so that it outlasts signing in. */
const PICKS = `seckill-picks-${form.dataset.sale}`;
const earlier = withStorage(() => JSON.parse(sessionStorage.getItem(PICKS))) ?? {};

form.quantity.value = earlier.quantity ?? 1;
form.addEventListener("input", () => {
  const { product, variant, quantity } = Object.fromEntries(new FormData(form));
  Object.assign(earlier, { product, variant });
  withStorage(() => sessionStorage.setItem(PICKS, JSON.stringify({ product, variant, quantity })));
});

function chosenProduct(sale) {
  const products = productsOf(sale);
  const picked = new FormData(form).get("product");
  return products.length === 1 ? products[0] : products.find(({ id }) => id === picked);
}

/** Those of the chosen product, or all while there is none. @param {any} sale @returns {any[]} */
export function offeredVariants(sale) {
  const product = sale.items && chosenProduct(sale);
  const all = sale.variants.filter(({ item_id }) => !product || item_id === product.id);
  const onSale = all.filter(({ on_sale }) => on_sale !== false);
  return onSale.length ? onSale : all;
}

/** Nothing is chosen for the buyer unless there is no choice. @param {any} sale */
export function chosenVariant(sale) {
  const offered = chosenProduct(sale) ? offeredVariants(sale) : [];
  const picked = new FormData(form).get("variant");
  return offered.length === 1 ? offered[0] : offered.find(({ id }) => id === picked);
}

/** Each is kept and only rewritten, so that none loses its tick or the keyboard's focus. */
function drawChoices(list, name, choices) {
  const isWanted = (label) => choices.some(({ id }) => id === label.control.value);
  for (const label of [...list.children]) if (!isWanted(label)) label.remove();
  for (const { id, name: text, remaining, item, amount } of choices) {
    const key = `${name}-${id}`;
    if (!byId(key)) {
      const input = el("input", {
        id: key,
        type: "radio",
        name,
        value: id,
        required: true,
        checked: earlier[name] === id,
      });
      list.append(
        el("label.choice", {}, input, el("span"), el("b"), el("small"), item && picture(item)),
      );
    }
    const [input, title, price, left] = byId(key).parentElement.children;
    input.checked ||= choices.length === 1;
    input.parentElement.classList.toggle("gone", remaining === 0);
    setText(title, text);
    setText(price, amount ?? "");
    setText(left, remaining ? t("units-left", { units: count(remaining) }) : t("sold-out"));
  }
}

/** The frame takes the shape of the first photo, within limits. */
function fitFrame({ target: { naturalWidth, naturalHeight } }) {
  byId("picture").style.aspectRatio = Math.min(
    Math.max(naturalWidth / naturalHeight, 3 / 4),
    3 / 2,
  );
}

let galleryDrawnFrom;

function drawGallery({ name, image_url, photos = [] }) {
  const all = [image_url, ...photos].filter(Boolean);
  const wanted = JSON.stringify([name, all]);
  if (galleryDrawnFrom === wanted) return;
  galleryDrawnFrom = wanted;
  const show = (url) => {
    const frame = fill(
      byId("picture"),
      url && el("img", { src: url, alt: name, ...(url === all[0] && { onload: fitFrame }) }),
    );
    frame.ariaHidden = String(!url);
    frame.dataset.letter = url ? "" : [...name][0];
    buttons.forEach((button, at) => {
      button.ariaPressed = String(all[at] === url);
    });
  };
  const button = (url, at) =>
    el(
      "button",
      {
        type: "button",
        "aria-label": t("photo-number", { number: at + 1 }),
        onclick: () => show(url),
      },
      picture({ name, image_url: url }),
    );
  const buttons = all.map(button);
  fill(byId("photos"), buttons).hidden = all.length < 2;
  show(all[0]);
}

/** @param {any} sale */
export function drawProducts(sale) {
  const products = productsOf(sale);
  const choice = (item) => {
    const own = sale.variants.filter(({ item_id }) => item_id === item.id);
    return { ...item, item, remaining: own.reduce((sum, { remaining }) => sum + remaining, 0) };
  };
  byId("products").hidden = products.length === 1;
  drawChoices(byId("product-choices"), "product", products.length > 1 ? products.map(choice) : []);

  const product = chosenProduct(sale);
  const variants = product ? offeredVariants(sale) : [];
  byId("variants").hidden = !variants[0]?.name;
  const priced = (each) => ({ ...each, amount: money(each.price, sale.currency) });
  const differ = variants.some(({ price }) => price !== variants[0].price);
  drawChoices(byId("choices"), "variant", differ ? variants.map(priced) : variants);

  // The sale's own item is either one of the products, or the name of the whole drop.
  const shown = product ?? sale.item;
  setText(document.querySelector("h1"), (products[0] === sale.item ? shown : sale.item).name);
  setText(byId("variants").firstElementChild, sale.variant_label ?? t("option"));
  const described = shown.description ? shown : sale.item;
  // Markdown comes with the page, as the server has made it safe.
  for (const part of byId("descriptions").children) {
    if (part.dataset.item) part.hidden = part.dataset.item !== described.id;
    else setText(part, described.description);
  }
  drawGallery([shown, sale.item, ...products].find(({ image_url }) => image_url) ?? shown);
}
