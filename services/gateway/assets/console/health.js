// The health of each part, as the gateway that answers sees it.

import { call } from "../common/api.js";
import { badge, el, fill } from "../common/dom.js";
import { keepDoing } from "../common/time.js";
import { explain, showFailure } from "./frame.js";
import { healthName, partDetail, partName } from "./names.js";

const TONES = { up: "good", degraded: "warn", down: "bad", unknown: "plain" };

/** @param {Element} into @param {(part: { name: string }) => boolean} [isWanted] */
export function keepShowingHealth(into, isWanted = () => true) {
  const line = ({ name, state, detail }) =>
    el(
      "li",
      {},
      badge(healthName(state), TONES[state]),
      el("strong", {}, partName(name)),
      el("span.muted", {}, partDetail(detail)),
    );
  const show = async () => {
    try {
      fill(into, (await call("GET", "/admin/health")).parts.filter(isWanted).map(line));
    } catch (error) {
      if (error.mayPass)
        fill(into, line({ name: "Gateway", state: "down", detail: explain(error) }));
      else showFailure(error);
    }
  };
  show();
  keepDoing(show, () => 4000);
}

/** @param {{name: string}} part */
export const isMailFolder = ({ name }) => name === "Mail folder";
