import { byId } from "../common/dom.js";
import { run } from "./frame.js";
import { keepShowingHealth } from "./health.js";

run(async () => keepShowingHealth(byId("health")));
