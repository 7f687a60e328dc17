// The gateway's API, as the pages call it.

import { sleep } from "./time.js";

const FIRST_DELAY_MS = 250;
const LONGEST_DELAY_MS = 4000;
const ANSWER_WITHIN_MS = 15000;

/** A refusal. Its status is 0 if there was no answer. */
export class Problem extends Error {
  /** @param {number} status @param {{code?: string, detail?: string, order?: object}} body */
  constructor(status, body, retryAfterMs = 0) {
    super(body.detail ?? "There was no answer from the server.");
    this.status = status;
    this.code = body.code ?? (status === 429 ? "rate_limited" : "unavailable");
    this.order = body.order;
    this.retryAfterMs = retryAfterMs;
  }

  get mayPass() {
    return this.status === 0 || this.status === 429 || this.status >= 500;
  }
}

/**
 * One try. `path` follows /api/v1.
 * @param {string} method @param {string} path @param {object | Blob} [body] @returns {Promise<any>}
 */
export async function call(method, path, body, withinMs = ANSWER_WITHIN_MS) {
  let response;
  let text;
  try {
    response = await fetch(`/api/v1${path}`, {
      method,
      // No other site can make a browser send this header along with our cookie.
      headers: { "x-seckill-page": "1" },
      body: body instanceof Blob ? body : body && JSON.stringify(body),
      signal: AbortSignal.timeout(withinMs),
    });
    text = await response.text();
  } catch {
    throw new Problem(0, {});
  }
  const isJson = response.headers.get("content-type")?.includes("json");
  const answer = isJson ? JSON.parse(text) : {};
  if (response.ok) return answer;
  throw new Problem(
    response.status,
    answer,
    1000 * Number(response.headers.get("retry-after")) || 0,
  );
}

/**
 * Tries again after a 429, a 5xx or no answer. The waits are random, so that a crowd that was
 * refused together does not come back together.
 * @template T @param {() => Promise<T>} attempt @returns {Promise<T>}
 */
export async function patiently(attempt, { forMs = 20000, onRetry = () => {} } = {}) {
  const until = performance.now() + forMs;
  for (let delay = FIRST_DELAY_MS; ; delay = Math.min(2 * delay, LONGEST_DELAY_MS)) {
    try {
      return await attempt();
    } catch (error) {
      if (!error.mayPass || performance.now() + error.retryAfterMs > until) throw error;
      onRetry();
      await sleep(error.retryAfterMs + delay * (0.2 + Math.random()));
    }
  }
}

/** @param {string} path @returns {Promise<any>} */
export const get = (path) => patiently(() => call("GET", path));

/** For what a page is of no use without. @param {string} path @returns {Promise<any>} */
export const insist = (path) => patiently(() => call("GET", path), { forMs: Infinity });

/** Leaves out what is empty. @param {string} path @param {Record<string, unknown>} parameters */
export function withQuery(path, parameters) {
  const given = Object.entries(parameters).filter(([, value]) => value);
  return given.length ? `${path}?${new URLSearchParams(given)}` : path;
}

/** @param {{sale_id: string, id: string}} order */
export const pathOf = (order) => `/sales/${order.sale_id}/orders/${order.id}`;
