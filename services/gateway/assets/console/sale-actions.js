// What an operator can do to a running sale. Each asks first.

import { el } from "../common/dom.js";
import { count } from "../common/format.js";
import { productsOf, variantTitle } from "../common/products.js";
import { confirmThen, send } from "./frame.js";
import { adminButton, field, select, tickBox, toMinorUnits } from "./parts.js";

const SWITCHES = {
  pause: [
    "Pause",
    "Nothing is sold and no hold expires until you resume. Orders can still be paid or cancelled, and a waiting list gets what is freed.",
  ],
  resume: [
    "Resume",
    "Selling goes on at once. Holds whose time ran out during the pause expire now.",
  ],
  end: [
    "End",
    "Nobody can buy any more, and the waiting list closes; a raffle is drawn. Orders can still be paid.",
  ],
};

function restock(sale, onChange) {
  const stockField = (variant) => {
    const input = el("input", {
      name: variant.id,
      type: "number",
      min: 0,
      value: variant.stock,
      required: true,
    });
    return field(
      `${variantTitle(sale, variant) || "Total stock"} (now ${count(variant.stock)})`,
      input,
    );
  };
  const action = async (totals) => {
    for (const { id, stock } of sale.variants) {
      if (Number(totals[id]) !== stock) {
        onChange(
          await send("PUT", `/sales/${sale.id}/stock`, {
            variant_id: id,
            stock: Number(totals[id]),
          }),
        );
      }
    }
  };
  const text = "Give the new total, held and sold units included.";
  confirmThen({
    title: "Change the stock",
    text,
    fields: sale.variants.map(stockField),
    yes: "Set the stock",
    action,
  });
}

function addVariant(sale, onChange) {
  const input = (name, more) => el("input", { name, required: true, ...more });
  const products = productsOf(sale).map(({ id, name }) => [id, name]);
  const fields = [
    sale.items && field("Product", select("item_id", products)),
    field("Variant", input("name", { maxlength: 200 })),
    field("Price", input("price", { inputmode: "decimal" })),
    sale.codes !== "uploaded" && field("Stock", input("stock", { type: "number", min: 0 })),
    field("SKU", input("sku", { maxlength: 200, required: false })),
  ];
  const action = async ({ item_id, name, price, stock = 0, sku }) => {
    const amounts = { price: toMinorUnits(price, sale.currency, "Price"), stock: Number(stock) };
    const variant = { item_id, name: name.trim(), sku: sku.trim() || null, ...amounts };
    onChange(await send("POST", `/sales/${sale.id}/variants`, variant));
  };
  confirmThen({ title: "Add a variant", fields, yes: "Add it", action });
}

function callOff(sale, onChange) {
  const action = async ({ message, refund_fulfilled }) => {
    const request = { message, refund_fulfilled: Boolean(refund_fulfilled) };
    onChange(await send("POST", `/sales/${sale.id}/call-off`, request));
  };
  const told = sale.send_mail
    ? "Everybody is told why."
    : "Nobody gets an e-mail, as the sale sends none.";
  confirmThen({
    title: `Call off “${sale.item.name}”?`,
    text: `Selling stops for good. Unpaid orders are cancelled, and paid ones are refunded. ${told} It cannot be undone.`,
    fields: [
      field("Why", el("textarea", { name: "message", rows: 4, required: true })),
      !sale.event && tickBox("refund_fulfilled", "Refund fulfilled orders too"),
    ],
    yes: "Call it off",
    danger: true,
    action,
  });
}

function showSnippet({ id, item }) {
  const frame = {
    src: `${location.origin}/sales/${id}/embed`,
    title: item.name,
    width: 340,
    height: 220,
    frameborder: 0,
  };
  const snippet = el(
    "textarea",
    { rows: 5, readonly: true, onfocus: () => snippet.select() },
    el("iframe", frame).outerHTML,
  );
  confirmThen({
    title: "Put it on your site",
    text: "This shows the countdown, the price and a button that leads to the sale.",
    fields: field("Paste this into your page", snippet),
    yes: "Done",
    action: async () => {},
  });
}

const duplicate = (sale) =>
  confirmThen({
    title: `Duplicate “${sale.item.name}”?`,
    text: "The copy is a draft that starts a week later, with the same terms and stock and none of the lists.",
    yes: "Make the copy",
    action: async () => {
      const copy = await send("POST", `/sales/${sale.id}/duplicate`, {});
      location.assign(`/admin/sales/${copy.id}/edit`);
    },
  });

const remove = (sale) =>
  confirmThen({
    title: `Delete “${sale.item.name}”?`,
    text: "Only a sale that has no orders can be deleted. Its lists and reminders go with it.",
    yes: "Delete the sale",
    danger: true,
    action: () => send("DELETE", `/sales/${sale.id}`).then(() => location.assign("/admin")),
  });

/** @param {() => any} current The sale as it is now. @param {(sale: any) => void} onChange */
export function saleActions(current, onChange) {
  const switchButton = (name) => {
    const [verb, text] = SWITCHES[name];
    const action = () => send("POST", `/sales/${current().id}/${name}`).then(onChange);
    const title = `${verb} “${current().item.name}”?`;
    return adminButton(verb, () =>
      confirmThen({ title, text, yes: `${verb} the sale`, danger: name === "end", action }),
    );
  };
  const { state, paused, called_off } = current();
  const button = (label, ask) => adminButton(label, () => ask(current(), onChange));
  if (called_off) return [button("Duplicate", duplicate), button("Delete", remove)];
  return [
    button("Restock", restock),
    current().kind !== "red_packet" && button("Add a variant", addVariant),
    (paused || state !== "ended") && switchButton(paused ? "resume" : "pause"),
    state !== "ended" && switchButton("end"),
    button("Embed", showSnippet),
    button("Call off", callOff),
    button("Duplicate", duplicate),
    button("Delete", remove),
  ];
}
