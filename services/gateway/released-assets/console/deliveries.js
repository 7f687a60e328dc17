import { byId } from "../common/dom.js";
import { showDeliveries } from "./delivery-list.js";
import { run } from "./frame.js";
import { filterOf } from "./parts.js";

run(() => showDeliveries(byId("list"), { state: filterOf(byId("filter")).state ?? "failed" }));
