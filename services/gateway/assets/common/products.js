// The products of a sale. Most sales have one, and a drop has several.

/** Those of its items that have a variant. @param {any} sale @returns {any[]} */
export const productsOf = ({ item, items = [], variants }) =>
  [item, ...items].filter(({ id }) => variants.some(({ item_id = item.id }) => item_id === id));

/** With its product, in a drop. @param {any} sale @param {any} variant @returns {string} */
export function variantTitle(sale, variant) {
  const product = sale.items && productsOf(sale).find(({ id }) => id === variant.item_id);
  return [product?.name, variant.name].filter(Boolean).join(", ");
}

/** The item whose picture stands for the sale. @param {any} sale */
export const pictureOf = ({ item, items = [] }) =>
  [item, ...items].find(({ image_url }) => image_url) ?? item;
