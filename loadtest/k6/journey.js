// The buyer's journey, from signing in to paying. See ../README.md.
import { check, fail, sleep } from "k6";
import crypto from "k6/crypto";
import exec from "k6/execution";
import http from "k6/http";
import { Counter } from "k6/metrics";

const API = `${(__ENV.SECKILL_URL || "http://127.0.0.1:8080").replace(/\/+$/, "")}/api/v1`;
const OPERATOR = __ENV.SECKILL_ADMIN_TOKEN;
const BUYERS = parameter("BUYERS", 50);
const STOCK = parameter("STOCK", BUYERS);
const CONCURRENCY = Math.min(parameter("CONCURRENCY", 10), BUYERS);
const UNITS = Math.min(BUYERS, STOCK);
const PATIENCE_MS = 60_000;
const HOUR_MS = 3_600_000;
const BUSY = [429, 503];

const paid = new Counter("buyers_paid");
const soldOut = new Counter("buyers_sold_out");
const audited = new Counter("audits_passed");

export const options = {
  scenarios: {
    journey: {
      executor: "shared-iterations",
      vus: CONCURRENCY,
      iterations: BUYERS,
      maxDuration: "1h",
    },
  },
  batch: CONCURRENCY,
  batchPerHost: CONCURRENCY,
  setupTimeout: "1h",
  teardownTimeout: "5m",
  // An exception in an iteration does not fail a run, so every outcome is counted.
  thresholds: {
    checks: ["rate==1"],
    buyers_paid: [`count==${UNITS}`],
    buyers_sold_out: [`count==${BUYERS - UNITS}`],
    audits_passed: ["count==1"],
  },
};

function parameter(name, fallback) {
  const value = Number(__ENV[name] || fallback);
  if (!Number.isInteger(value) || value < 1) {
    throw new Error(`${name} must be a positive integer, not ${__ENV[name]}`);
  }
  return value;
}

function expect(name, holds, detail) {
  if (!check(holds, { [name]: Boolean })) fail(`${name}: ${detail}`);
}

// Calls `attempt` until `done` or the patience runs out, and gives its last result.
function until(attempt, done) {
  const deadline = Date.now() + PATIENCE_MS;
  for (;;) {
    const result = attempt();
    if (done(result) || Date.now() > deadline) return result;
    // Retry-After is 1 s; the jitter keeps buyers from coming back together.
    sleep(1 + Math.random() / 2);
  }
}

function params(name, token, statuses) {
  const headers = { "Content-Type": "application/json" };
  if (token) headers.Authorization = `Bearer ${token}`;
  // The name keeps ids and keys out of the metrics' tags.
  return { headers, tags: { name }, responseCallback: http.expectedStatuses(...statuses, ...BUSY) };
}

function send(name, method, url, { token, body, statuses = [200] } = {}) {
  const payload = body ? JSON.stringify(body) : null;
  const response = until(
    () => http.request(method, url, payload, params(name, token, statuses)),
    ({ status }) => !BUSY.includes(status),
  );
  const detail = `${response.status} ${response.body || response.error}`;
  expect(name, statuses.includes(response.status), detail);
  return response;
}

function credentials({ sale, password }, buyer) {
  return { email: `k6-${sale}-${buyer}@example.invalid`, password };
}

function register(run) {
  const url = `${API}/accounts`;
  for (let first = 0; first < BUYERS; first += CONCURRENCY) {
    const length = Math.min(CONCURRENCY, BUYERS - first);
    const bodies = Array.from({ length }, (_, i) => credentials(run, first + i));
    const responses = http.batch(
      bodies.map((body) => ["POST", url, JSON.stringify(body), params("register", null, [201])]),
    );
    responses.forEach(({ status, body, error }, i) => {
      if (BUSY.includes(status)) {
        send("register", "POST", url, { body: bodies[i], statuses: [201] });
      } else {
        expect("register", status === 201, `${status} ${body || error}`);
      }
    });
  }
}

function endSale({ sale }) {
  send("end sale", "POST", `${API}/admin/sales/${sale}/end`, { token: OPERATOR });
}

export function setup() {
  if (!OPERATOR) fail("SECKILL_ADMIN_TOKEN is not set");
  const sale = send("create sale", "POST", `${API}/admin/sales`, {
    token: OPERATOR,
    statuses: [201],
    body: {
      item: { name: "k6 journey" },
      currency: "USD",
      price: 100,
      stock: STOCK,
      visibility: "unlisted",
      send_mail: false,
      // In the past, because this clock may be ahead of the server's.
      starts_at: new Date(Date.now() - HOUR_MS).toISOString(),
      ends_at: new Date(Date.now() + 24 * HOUR_MS).toISOString(),
    },
  }).json("id");
  const run = { sale, password: crypto.hexEncode(crypto.randomBytes(16)) };
  try {
    register(run);
  } catch (error) {
    // k6 skips the tear-down after a failed set-up.
    endSale(run);
    throw error;
  }
  // Gateways learn of a sale within a second.
  sleep(1.5);
  return run;
}

function turnAway(reason) {
  expect("refused only when sold out", reason === "sold_out" && STOCK < BUYERS, reason);
  soldOut.add(1);
}

export default function (run) {
  const sale = `${API}/sales/${run.sale}`;
  const token = send("sign in", "POST", `${API}/sessions`, {
    body: credentials(run, exec.scenario.iterationInTest),
    statuses: [201],
  }).json("token");
  send("read sale", "GET", sale);
  const pass = send("get pass", "POST", `${sale}/passes`, {
    token,
    body: {},
    statuses: [201],
  }).json("pass");

  const purchase = send("buy", "POST", `${sale}/orders`, {
    token,
    body: { pass },
    statuses: [200, 202, 409],
  });
  if (purchase.status === 409) return turnAway(purchase.json("code"));

  const path = `/sales/${run.sale}/orders/${purchase.json("id")}`;
  const order = until(
    () => send("poll", "GET", `${API}${path}?wait=10`, { token }).json(),
    ({ status }) => status !== "queued",
  );
  if (order.status === "rejected") return turnAway(order.reason);
  expect("order is unpaid", order.status === "unpaid", order.status);

  const url = send("ask how to pay", "POST", `${API}${path}/payment`, { token }).json().payment_url;
  if (url?.includes(`/sandbox${path}?`)) {
    send("pay in sandbox", "POST", url);
  } else {
    send("mark paid", "POST", `${API}/admin${path}/mark-paid`, { token: OPERATOR, body: {} });
  }
  paid.add(1);
}

export function teardown(run) {
  // k6 may skip the threshold of a metric that has no sample.
  for (const counter of [paid, soldOut, audited]) counter.add(0);
  try {
    const url = `${API}/admin/sales/${run.sale}/audit`;
    const audit = until(
      () => send("audit", "GET", url, { token: OPERATOR }).json(),
      ({ at_rest }) => at_rest,
    );
    const detail = JSON.stringify(audit);
    expect("audit is at rest", audit.at_rest, detail);
    expect("audit is consistent", audit.consistent, detail);
    expect("sold is min(buyers, stock)", audit.sold === UNITS, detail);
    audited.add(1);
  } finally {
    endSale(run);
  }
}
