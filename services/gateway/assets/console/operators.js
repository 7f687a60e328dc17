import { byId, el, setText } from "../common/dom.js";
import { confirmThen, read, run, send } from "./frame.js";
import { adminButton, eventTitle, field, linkTo, select, showList, when } from "./parts.js";

const ROLES = {
  support: "Support: can look, and change nothing",
  admin: "Admin: can do everything",
  door: "Door: checks tickets, and sees nothing else",
};
let events = [];

function roleFields({ role: current, sale_id }) {
  const role = Object.assign(select("role", Object.entries(ROLES)), { value: current });
  const sale = select("sale_id", [
    ["", "Any sale"],
    ...events.map((each) => [each.sale_id, eventTitle(each)]),
  ]);
  sale.value = sale_id ?? "";
  const limit = field("Only for", sale);
  role.oninput = () => Object.assign(limit, { hidden: role.value !== "door" });
  role.oninput();
  return [field("Role", role), limit];
}

const withSale = (body) => ({ ...body, sale_id: (body.role === "door" && body.sale_id) || null });

/** Makes a change, shows the token if it gives one, and reads the list again. */
async function change(method, path, body) {
  const { name, token } = await send(method, `/operators${path}`, body);
  byId("new-token").hidden = !token;
  setText(byId("token-owner"), name ?? "");
  byId("token").value = token ?? "";
  await show();
}

function actions(operator) {
  const { name } = operator;
  if (name === "admin") return el("span.muted", {}, "Its token is SECKILL_ADMIN_TOKEN");
  const path = `/${encodeURIComponent(name)}`;
  const button = (label, question) =>
    adminButton(label, () => confirmThen({ yes: "Confirm", ...question }));
  const text = "The present token stops working, and they are signed out.";
  return el(
    "span.row",
    {},
    button("Change role", {
      title: `The role of ${name}`,
      fields: roleFields(operator),
      action: (body) => change("PATCH", path, withSale(body)),
    }),
    button("New token", {
      title: `A new token for ${name}?`,
      text,
      action: () => change("POST", `${path}/token`),
    }),
    button("Remove", {
      title: `Remove ${name}?`,
      text,
      danger: true,
      action: () => change("DELETE", path),
    }),
  );
}

const COLUMNS = [
  ["Name", (operator) => el("strong", {}, operator.name)],
  ["Role", ({ role, sale_id }) => el("span.row", {}, role, linkTo(sale_id, null))],
  ["Added", (operator) => when(operator.created_at)],
  ["Actions", actions],
];

const show = () => showList(byId("list"), "/operators", {}, COLUMNS, "");

run(async () => {
  events = (await read("/codes/sales")).items;
  byId("add").onclick = () => {
    const fields = [
      field("Name", el("input", { name: "name", required: true, maxlength: 100 })),
      roleFields({ role: "support" }),
    ];
    confirmThen({
      title: "Add an operator",
      fields,
      yes: "Add",
      action: (body) => change("POST", "", withSale(body)),
    });
  };
  byId("token").onfocus = () => byId("token").select();
  return show();
});
