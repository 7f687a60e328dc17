import { byId, el, setText } from "../common/dom.js";
import { t } from "../common/language.js";
import { confirmThen, read, run, send } from "./frame.js";
import { roleName } from "./names.js";
import { adminButton, eventTitle, field, linkTo, select, showList, when } from "./parts.js";

const ROLES = {
  support: t("admin-role-support-hint"),
  admin: t("admin-role-admin-hint"),
  door: t("admin-role-door-hint"),
};
let events = [];

function roleFields({ role: current, sale_id }) {
  const role = Object.assign(select("role", Object.entries(ROLES)), { value: current });
  const sale = select("sale_id", [
    ["", t("admin-any-sale")],
    ...events.map((each) => [each.sale_id, eventTitle(each)]),
  ]);
  sale.value = sale_id ?? "";
  const limit = field(t("admin-only-for"), sale);
  role.oninput = () => Object.assign(limit, { hidden: role.value !== "door" });
  role.oninput();
  return [field(t("admin-role"), role), limit];
}

const withSale = (body) => ({ ...body, sale_id: (body.role === "door" && body.sale_id) || null });

/** Makes a change, shows the token if it gives one, and reads the list again. */
async function change(method, path, body) {
  const { name, token } = await send(method, `/operators${path}`, body);
  byId("new-token").hidden = !token;
  setText(byId("token-owner"), token ? t("admin-token-of", { name }) : "");
  byId("token").value = token ?? "";
  await show();
}

function actions(operator) {
  const { name } = operator;
  if (name === "admin") return el("span.muted", {}, t("admin-built-in-token"));
  const path = `/${encodeURIComponent(name)}`;
  const button = (label, question) =>
    adminButton(label, () => confirmThen({ yes: t("admin-confirm"), ...question }));
  const text = t("admin-token-ends");
  return el(
    "span.row",
    {},
    button(t("admin-change-role"), {
      title: t("admin-role-of", { name }),
      fields: roleFields(operator),
      action: (body) => change("PATCH", path, withSale(body)),
    }),
    button(t("admin-new-token"), {
      title: t("admin-new-token-title", { name }),
      text,
      action: () => change("POST", `${path}/token`),
    }),
    button(t("admin-remove"), {
      title: t("admin-remove-title", { name }),
      text,
      danger: true,
      action: () => change("DELETE", path),
    }),
  );
}

const COLUMNS = [
  [t("admin-name"), (operator) => el("strong", {}, operator.name)],
  [
    t("admin-role"),
    ({ role, sale_id }) => el("span.row", {}, roleName(role), linkTo(sale_id, null)),
  ],
  [t("admin-added-at"), (operator) => when(operator.created_at)],
  [t("admin-actions"), actions],
];

const show = () => showList(byId("list"), "/operators", {}, COLUMNS, "");

run(async () => {
  events = (await read("/codes/sales")).items;
  byId("add").onclick = () => {
    const fields = [
      field(t("admin-name"), el("input", { name: "name", required: true, maxlength: 200 })),
      roleFields({ role: "support" }),
    ];
    confirmThen({
      title: t("admin-add-operator"),
      fields,
      yes: t("admin-add"),
      action: (body) => change("POST", "", withSale(body)),
    });
  };
  byId("token").onfocus = () => byId("token").select();
  return show();
});
