/** HTTP requests to the service, with a timeout, and retries while it is unavailable. */

import { noteServerTime } from "./server-clock.js";
import { sleep } from "./sleep.js";

// Relative to this file, so that the table also works under a proxy's path prefix.
export const API = new URL("../../v1/", import.meta.url);
API.username = API.password = ""; // `fetch` refuses them, and the browser remembers them anyway.
export const TIMEOUT_SECONDS = 10;
const MAX_PAUSE_MS = 4000;

/** An error from the service. Its `code` is for programs, and its message for people. */
export class Problem extends Error {
  /**
   * @param {{code: string, detail: string}} problem
   * @param {number} [retryAfter] Seconds.
   */
  constructor({ code, detail }, retryAfter = 0) {
    super(detail);
    this.code = code;
    this.retryAfter = retryAfter;
  }
}

/**
 * @param {unknown} error
 * @param {...string} codes
 * @returns {error is Problem}
 */
export const isProblem = (error, ...codes) =>
  error instanceof Problem && codes.includes(error.code);

/**
 * Whether a game has expired or was deleted, or its id is not one.
 * @param {unknown} error
 */
export const isNoSuchGame = (error) => isProblem(error, "game_not_found", "not_found");

/** Fires `lost` when a request has to be sent again, and `found` when one is answered. */
export const connection = new EventTarget();

/**
 * @typedef {object} Options
 * @property {Record<string, string | null | undefined>} [headers] Empty ones are left out.
 * @property {Record<string, number>} [query]
 * @property {object} [body]
 * @property {AbortSignal} [signal]
 * @property {number} [attempts] By default, until `signal` aborts.
 */

/**
 * Every attempt has the same headers, so a write with an `Idempotency-Key` is applied once.
 * @param {string} method
 * @param {string} path
 * @param {Options} options
 * @returns {Promise<any>}
 */
export async function request(method, path, { attempts = Infinity, ...options }) {
  for (let attempt = 1; ; attempt++) {
    try {
      const answer = await send(method, path, options);
      connection.dispatchEvent(new Event("found"));
      return answer;
    } catch (error) {
      options.signal?.throwIfAborted();
      const isTemporary = isProblem(error, "unreachable", "storage_unavailable");
      const again = isTemporary && attempt < attempts;
      connection.dispatchEvent(new Event(again ? "lost" : "found"));
      if (!again) throw error;

      // Jitter keeps all players from retrying at a restarted server at once.
      const pause = Math.min(250 * 2 ** attempt, MAX_PAUSE_MS) * (0.5 + Math.random() / 2);
      await sleep(Math.max(pause, 1000 * error.retryAfter), options.signal);
      // A retry does not long-poll, so that the page learns at once that the server is back.
      if (options.query?.wait) options.query = { ...options.query, wait: 0 };
    }
  }
}

/**
 * @param {string} method
 * @param {string} path
 * @param {Options} options
 */
async function send(method, path, { headers = {}, query = {}, body, signal }) {
  const url = new URL(path, API);
  for (const [name, value] of Object.entries(query)) url.searchParams.set(name, String(value));
  const sent = new Headers(body && { "Content-Type": "application/json" });
  for (const [name, value] of Object.entries(headers)) if (value) sent.set(name, value);
  // Only a timeout detects a connection that has died without closing.
  const timeout = AbortSignal.timeout(1000 * (TIMEOUT_SECONDS + (query.wait ?? 0)));

  let response, answer;
  try {
    response = await fetch(url, {
      method,
      headers: sent,
      body: body && JSON.stringify(body),
      cache: "no-store", // Or two tabs that wait on one address queue behind each other.
      signal: signal ? AbortSignal.any([signal, timeout]) : timeout,
    });
    answer = await response.json();
  } catch {
    throw unreachable();
  }
  noteServerTime(response.headers.get("Date"));
  if (response.ok) return answer;
  // An error with no code is a proxy's, and not the service's.
  if (!answer?.code) throw unreachable();
  throw new Problem(answer, Number(response.headers.get("Retry-After")) || 0);
}

const unreachable = () =>
  new Problem({
    code: "unreachable",
    detail: "The server cannot be reached. Check your connection, and try again.",
  });
