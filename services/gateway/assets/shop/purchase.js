// One press of the button: the pass, the purchase or the entry, and the wait for its commit. Each is safe to repeat.

import { call, pathOf, patiently } from "../common/api.js";
import { now, sleep } from "../common/time.js";
import { takeProof } from "./challenge.js";
import { throwIfLeft } from "./room.js";

export const KEEP_TRYING_MS = 120000;
/** Our idea of the server's clock may be a little ahead, and gateways' clocks differ. */
const MOST_REFUSALS = 15;
const POLL_SECS = 10;

/** @typedef {{variant_id: string, quantity: number, expected_price: number, access_code?: string}} Wish */
/** @typedef {{onRetry: () => void, onWait: (place: any) => Promise<void>}} Listeners */

const backOff = (refusals) => sleep(50 + Math.random() * 60 * refusals);

/** At other times "not started" is the answer to somebody whom a presale does not admit. */
const isAtOpening = ({ presale, starts_at }) =>
  !presale ||
  [starts_at, presale.starts_at].some((time) => Math.abs(Date.parse(time) - now()) < 5000);

const poster = (sale, onRetry) => (path, body) =>
  patiently(() => call("POST", `/sales/${sale.id}/${path}`, body), {
    forMs: KEEP_TRYING_MS,
    onRetry,
  });

/** @param {any} sale @param {Wish} wish @param {Listeners} listeners @returns {Promise<string>} */
async function getPass(sale, { variant_id, access_code }, { onRetry, onWait }) {
  // A room says when it needs one, which after a reload it does not.
  let needsProof = Boolean(sale.challenge) && !sale.waiting_room;
  let proof;
  let place;
  for (let refusals = 0; ; ) {
    if (needsProof) proof = await takeProof(sale, Boolean(proof));
    needsProof = false;
    try {
      const answer = await poster(sale, onRetry)("passes", { variant_id, proof, access_code });
      throwIfLeft();
      if (answer.pass) return answer.pass;
      [place, proof, refusals] = [answer, undefined, 0];
    } catch (error) {
      if (!(place && error.code === "paused")) {
        needsProof = ["challenge_required", "invalid_proof"].includes(error.code);
        const isEarly = error.code === "not_started" && isAtOpening(sale);
        if (!(needsProof || isEarly) || ++refusals === MOST_REFUSALS) throw error;
        await backOff(refusals);
        continue;
      }
    }
    await onWait(place);
  }
}

/**
 * @param {any} sale @param {Wish} wish @param {boolean} isEntry For a raffle or a waiting list.
 * @param {Listeners} listeners @returns {Promise<{order?: any, entry?: any}>} An order may be queued.
 */
export async function takePart(sale, wish, isEntry, listeners) {
  const post = poster(sale, listeners.onRetry);
  let pass;
  for (let tries = 1; ; tries++) {
    pass ??= await getPass(sale, wish, listeners);
    try {
      const answer = await post(isEntry ? "entries" : "orders", {
        pass,
        ...wish,
        access_code: undefined,
      });
      return isEntry ? { entry: answer } : { order: answer };
    } catch (error) {
      if (error.order) return { order: error.order };
      if (tries === MOST_REFUSALS) throw error;
      if (error.code === "invalid_pass") pass = undefined;
      else if (error.code === "not_sold_out") isEntry = false;
      // Whoever has stood in line goes on to the list.
      else if (
        ["sold_out", "insufficient_stock"].includes(error.code) &&
        sale.waiting_room &&
        sale.waiting_list
      )
        isEntry = true;
      else if (error.code !== "not_started") throw error;
      await backOff(tries);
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
