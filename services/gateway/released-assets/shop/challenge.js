// ALTCHA's proof of work: derive keys from a counter until one begins as the challenge says.

import { get } from "../common/api.js";
import { now } from "../common/time.js";

const KEYS_AT_ONCE = 16;
/** A challenge is good for ten minutes. */
const FRESH_FOR_MS = 480000;

const fromHex = (hex) => Uint8Array.from(hex.match(/../g), (pair) => Number.parseInt(pair, 16));
const toHex = (buffer) =>
  Array.from(new Uint8Array(buffer), (byte) => byte.toString(16).padStart(2, "0")).join("");

async function derive({ nonce, salt, cost, keyLength }, counter) {
  const password = fromHex(nonce + counter.toString(16).padStart(8, "0"));
  const key = await crypto.subtle.importKey("raw", password, "PBKDF2", false, ["deriveBits"]);
  const how = { name: "PBKDF2", hash: "SHA-256", salt: fromHex(salt), iterations: cost };
  return { counter, derivedKey: toHex(await crypto.subtle.deriveBits(how, key, 8 * keyLength)) };
}

async function solve(saleId) {
  // Browsers have it only on HTTPS and on localhost.
  if (!crypto.subtle) throw Object.assign(new Error(), { code: "insecure_page" });
  const challenge = await get(`/sales/${saleId}/challenge`);
  for (let first = 0; ; first += KEYS_AT_ONCE) {
    const tries = Array.from({ length: KEYS_AT_ONCE }, (_, at) =>
      derive(challenge.parameters, first + at),
    );
    const solution = (await Promise.all(tries)).find(({ derivedKey }) =>
      derivedKey.startsWith(challenge.parameters.keyPrefix),
    );
    if (solution) return btoa(JSON.stringify({ challenge, solution }));
  }
}

let ready = null;

/** Solves ahead, so that a slow phone is not late at the start. @param {string} saleId */
export function prepareProof(saleId) {
  if (ready && now() - ready.atMs < FRESH_FOR_MS) return;
  ready = { proof: solve(saleId).catch(() => null), atMs: now() };
}

/** @param {string} saleId @returns {Promise<string>} One that has not been used. */
export async function takeProof(saleId) {
  const prepared = ready && now() - ready.atMs < FRESH_FOR_MS && ready.proof;
  ready = null;
  return (await prepared) || solve(saleId);
}
