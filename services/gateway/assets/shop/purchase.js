// One press of the button: the pass, the purchase, and the wait for its commit. Each is safe to repeat.

import { call, pathOf, patiently } from "../common/api.js";
import { sleep } from "../common/time.js";

export const KEEP_TRYING_MS = 120000;
/** Our idea of the server's clock may be a little ahead, and gateways' clocks differ. */
const TOO_EARLY_TRIES = 15;
const POLL_SECS = 10;

/**
 * @param {string} saleId @param {{variant_id: string, quantity: number}} wish
 * @param {() => void} onRetry @returns {Promise<any>} The buyer's order, which may be queued.
 */
export async function purchase(saleId, wish, onRetry) {
  const post = (path, body) =>
    patiently(() => call("POST", `/sales/${saleId}/${path}`, body), {
      forMs: KEEP_TRYING_MS,
      onRetry,
    });
  for (let tries = 1; ; tries++) {
    try {
      const { pass } = await post("passes", {});
      return await post("orders", { pass, ...wish });
    } catch (error) {
      if (error.order) return error.order;
      if (!["not_started", "invalid_pass"].includes(error.code) || tries === TOO_EARLY_TRIES)
        throw error;
      await sleep(50 + Math.random() * 60 * tries);
    }
  }
}

/** @param {any} order @returns {Promise<any>} The order, once it is no longer queued. */
export async function settled(order) {
  const poll = () => call("GET", `${pathOf(order)}?wait=${POLL_SECS}`, undefined, 2000 * POLL_SECS);
  for (const until = performance.now() + KEEP_TRYING_MS; order.status === "queued"; ) {
    try {
      order = await patiently(poll, { forMs: Infinity });
    } catch (error) {
      // An accepted order is unknown for a moment if the gate has lost its data.
      if (error.status !== 404 || performance.now() > until) throw error;
    }
    if (order.status === "queued") await sleep(500 + Math.random() * 1000);
  }
  return order;
}
