// Waiting, and the server's clock.

/** The server's time, less this page's own stopwatch, which no setting of the device moves. */
let offsetMs = Date.now() - performance.now();

/** @param {number} ms @returns {Promise<void>} */
export const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

export const now = () => offsetMs + performance.now();

/** @param {() => Promise<{unix_ms: number}>} readTime */
export async function setClock(readTime) {
  let quickestMs = Infinity;
  // The server read its clock somewhere within the round trip, so a slow one is tried again.
  for (let tries = 0; tries < 3 && quickestMs > 200; tries++) {
    const sent = performance.now();
    const { unix_ms } = await readTime();
    const tookMs = performance.now() - sent;
    if (tookMs < quickestMs) [quickestMs, offsetMs] = [tookMs, unix_ms - sent - tookMs / 2];
  }
}

/** The stopwatch may stand still while a phone sleeps. @param {() => void} listener */
export function onReturn(listener) {
  document.addEventListener("visibilitychange", () => document.hidden || listener());
}

/**
 * Runs `work` again and again while the page is in view. A failure waits for the next turn.
 * @param {() => Promise<unknown>} work @param {() => number} pauseMs
 */
export async function keepDoing(work, pauseMs) {
  let wake = () => {};
  onReturn(() => wake());
  for (;;) {
    await new Promise((resolve) => {
      wake = resolve;
      setTimeout(resolve, pauseMs() * (0.75 + Math.random() / 2));
    });
    if (!document.hidden) await work().catch((error) => error.code || reportError(error));
  }
}
