import { byId, leaveFor, onSubmit } from "../common/dom.js";
import { explain, read, run, send } from "./frame.js";
import { itemFields } from "./item-fields.js";
import { changes } from "./parts.js";

run(async () => {
  const id = location.pathname.split("/")[3];
  const fields = itemFields(byId("item"));
  if (id !== "new") fields.show(await read(`/items/${id}`));
  const before = id === "new" ? null : await fields.read();
  const save = async () => {
    await (id === "new"
      ? send("POST", "/items", await fields.read())
      : send("PATCH", `/items/${id}`, changes(before, await fields.read())));
    return leaveFor("/admin/items");
  };
  onSubmit(byId("item"), save, explain);
});
