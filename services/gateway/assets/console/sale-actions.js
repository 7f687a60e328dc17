// What an operator can do to a running sale. Each asks first.

import { el } from "../common/dom.js";
import { count } from "../common/format.js";
import { t } from "../common/language.js";
import { productsOf, variantTitle } from "../common/products.js";
import { confirmThen, send } from "./frame.js";
import { adminButton, field, select, tickBox } from "./parts.js";
import { toCount, toMinorUnits, understood } from "./typed.js";

const SWITCHES = {
  pause: {
    label: t("admin-pause"),
    title: (name) => t("admin-pause-title", { name }),
    text: t("admin-pause-hint"),
    yes: t("admin-pause-yes"),
  },
  resume: {
    label: t("admin-resume"),
    title: (name) => t("admin-resume-title", { name }),
    text: t("admin-resume-hint"),
    yes: t("admin-resume-yes"),
  },
  end: {
    label: t("admin-end"),
    title: (name) => t("admin-end-title", { name }),
    text: t("admin-end-hint"),
    yes: t("admin-end-yes"),
  },
};

function restock(sale, onChange) {
  const stockField = (variant) => {
    const input = el("input", {
      name: variant.id,
      inputmode: "numeric",
      value: variant.stock,
      required: true,
    });
    const [name, stock] = [variantTitle(sale, variant), count(variant.stock)];
    const label = name
      ? t("admin-variant-stock-now", { name, stock })
      : t("admin-total-stock-now", { stock });
    return field(label, input);
  };
  const action = async (typed) => {
    const totals = await understood(() =>
      sale.variants.map(({ id }) => toCount(typed[id], t("admin-stock"))),
    );
    for (const [at, { id, stock }] of sale.variants.entries()) {
      if (totals[at] !== stock) {
        onChange(
          await send("PUT", `/sales/${sale.id}/stock`, {
            variant_id: id,
            stock: totals[at],
          }),
        );
      }
    }
  };
  const text = t("admin-restock-hint");
  confirmThen({
    title: t("admin-restock-title"),
    text,
    fields: sale.variants.map(stockField),
    yes: t("admin-restock-yes"),
    action,
  });
}

function addVariant(sale, onChange) {
  const input = (name, more) => el("input", { name, required: true, ...more });
  const products = productsOf(sale).map(({ id, name }) => [id, name]);
  const fields = [
    sale.items && field(t("admin-product"), select("item_id", products)),
    field(t("admin-variant"), input("name", { maxlength: 200 })),
    field(t("admin-price"), input("price", { inputmode: "decimal" })),
    sale.codes !== "uploaded" && field(t("admin-stock"), input("stock", { inputmode: "numeric" })),
    field(t("admin-sku"), input("sku", { maxlength: 200, required: false })),
  ];
  const action = async ({ item_id, name, price, stock = "0", sku }) => {
    const amounts = await understood(() => ({
      price: toMinorUnits(price, sale.currency, t("admin-price")),
      stock: toCount(stock, t("admin-stock")),
    }));
    const variant = { item_id, name: name.trim(), sku: sku.trim() || null, ...amounts };
    onChange(await send("POST", `/sales/${sale.id}/variants`, variant));
  };
  confirmThen({ title: t("admin-add-variant"), fields, yes: t("admin-add-it"), action });
}

function callOff(sale, onChange) {
  const action = async ({ message, refund_fulfilled }) => {
    const request = { message, refund_fulfilled: Boolean(refund_fulfilled) };
    onChange(await send("POST", `/sales/${sale.id}/call-off`, request));
  };
  const text = sale.send_mail ? t("admin-call-off-hint") : t("admin-call-off-hint-no-mail");
  confirmThen({
    title: t("admin-call-off-title", { name: sale.item.name }),
    text,
    fields: [
      field(t("admin-why"), el("textarea", { name: "message", rows: 4, required: true })),
      !sale.event && tickBox("refund_fulfilled", t("admin-refund-fulfilled")),
    ],
    yes: t("admin-call-off-yes"),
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
    title: t("admin-embed-title"),
    text: t("admin-embed-hint"),
    fields: field(t("admin-embed-snippet"), snippet),
    yes: t("admin-done"),
    action: async () => {},
  });
}

const publish = (sale, onChange) =>
  confirmThen({
    title: t("admin-publish-title", { name: sale.item.name }),
    text: t("admin-publish-hint"),
    yes: t("admin-publish-yes"),
    action: () => send("PATCH", `/sales/${sale.id}`, { visibility: "public" }).then(onChange),
  });

const duplicate = (sale) =>
  confirmThen({
    title: t("admin-duplicate-title", { name: sale.item.name }),
    text: t("admin-duplicate-hint"),
    yes: t("admin-duplicate-yes"),
    action: async () => {
      const copy = await send("POST", `/sales/${sale.id}/duplicate`, {});
      location.assign(`/admin/sales/${copy.id}/edit`);
    },
  });

const remove = (sale) =>
  confirmThen({
    title: t("admin-delete-title", { name: sale.item.name }),
    text: t("admin-delete-hint"),
    yes: t("admin-delete-yes"),
    danger: true,
    action: () => send("DELETE", `/sales/${sale.id}`).then(() => location.assign("/admin/sales")),
  });

/** @param {() => any} current The sale as it is now. @param {(sale: any) => void} onChange */
export function saleActions(current, onChange) {
  const switchButton = (name) => {
    const { label, title, text, yes } = SWITCHES[name];
    const action = () => send("POST", `/sales/${current().id}/${name}`).then(onChange);
    return adminButton(label, () =>
      confirmThen({ title: title(current().item.name), text, yes, danger: name === "end", action }),
    );
  };
  const { state, paused, called_off } = current();
  const button = (label, ask) => adminButton(label, () => ask(current(), onChange));
  const last = [button(t("admin-duplicate"), duplicate), button(t("admin-delete"), remove)];
  if (called_off) return { usual: [], rare: last };
  return {
    usual: [
      current().visibility === "draft" && button(t("admin-publish"), publish),
      button(t("admin-restock"), restock),
      (paused || state !== "ended") && switchButton(paused ? "resume" : "pause"),
      state !== "ended" && switchButton("end"),
    ],
    rare: [
      current().kind !== "red_packet" && button(t("admin-add-variant"), addVariant),
      button(t("admin-embed"), showSnippet),
      button(t("admin-call-off"), callOff),
      ...last,
    ],
  };
}
