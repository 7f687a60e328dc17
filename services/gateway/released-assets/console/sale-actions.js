// What an operator can do to a running sale. Each asks first.

import { el } from "../common/dom.js";
import { count } from "../common/format.js";
import { confirmThen, send } from "./frame.js";
import { adminButton, field } from "./parts.js";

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
    return field(`${variant.name || "Total stock"} (now ${count(variant.stock)})`, input);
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
  const { state, paused } = current();
  return [
    adminButton("Restock", () => restock(current(), onChange)),
    (paused || state !== "ended") && switchButton(paused ? "resume" : "pause"),
    state !== "ended" && switchButton("end"),
  ];
}
