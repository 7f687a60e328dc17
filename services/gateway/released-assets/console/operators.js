import { byId, el, setText } from "../common/dom.js";
import { confirmThen, run, send } from "./frame.js";
import { adminButton, field, select, showList, when } from "./parts.js";

const ROLES = {
  support: "Support: can look, and change nothing",
  admin: "Admin: can do everything",
};
const roleField = (first) =>
  field(
    "Role",
    select(
      "role",
      Object.entries(ROLES).sort(([role]) => (role === first ? -1 : 1)),
    ),
  );

/** Makes a change, shows the token if it gives one, and reads the list again. */
async function change(method, path, body) {
  const { name, token } = await send(method, `/operators${path}`, body);
  byId("new-token").hidden = !token;
  setText(byId("token-owner"), name ?? "");
  byId("token").value = token ?? "";
  await show();
}

function actions({ name, role }) {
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
      fields: roleField(role),
      action: (body) => change("PATCH", path, body),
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
  ["Role", (operator) => operator.role],
  ["Added", (operator) => when(operator.created_at)],
  ["Actions", actions],
];

const show = () => showList(byId("list"), "/operators", {}, COLUMNS, "");

run(() => {
  byId("add").onclick = () => {
    const fields = [
      field("Name", el("input", { name: "name", required: true, maxlength: 100 })),
      roleField("support"),
    ];
    confirmThen({
      title: "Add an operator",
      fields,
      yes: "Add",
      action: (body) => change("POST", "", body),
    });
  };
  byId("token").onfocus = () => byId("token").select();
  return show();
});
