/** The TypeScript client, set up for the service that sent this page. */

import { Sevens, SevensError, Unauthorized } from "../generated/client.js";
import { noteServerTime } from "./server-clock.js";

/** @import { GameEvent } from "./types.js" */

// Relative to this file, so that the table also works under a proxy's path prefix.
const SERVICE = new URL("../../", import.meta.url);
SERVICE.username = SERVICE.password = ""; // The browser remembers them.

/** Fires `lost` or `busy` when a request will be sent again, and `found` when one is answered. */
export const connection = new EventTarget();

let isClosing = false;
addEventListener("pagehide", () => (isClosing = true));
addEventListener("pageshow", () => (isClosing = false));

/** @type {typeof fetch} */
async function observedFetch(request, init) {
  try {
    // With a cache, two tabs that wait on one address would queue behind each other.
    const response = await fetch(request, { ...init, cache: "no-store", keepalive: isClosing });
    if (!response.headers.get("Content-Type")?.includes("json")) {
      throw new TypeError("a proxy answered for it");
    }
    noteServerTime(response.headers.get("Date"));
    const code = response.ok ? "" : (await response.clone().json()).code;
    const isBusy = code === "rate_limited" || code === "storage_full";
    const state = isBusy ? "busy" : code === "storage_unavailable" ? "lost" : "found";
    connection.dispatchEvent(new Event(state));
    return response;
  } catch (error) {
    if (init?.signal?.reason?.name !== "AbortError") connection.dispatchEvent(new Event("lost"));
    throw error;
  }
}

/** @param {import("../generated/client.js").SevensOptions} options */
export const newClient = (options) =>
  new Sevens(SERVICE.href, { fetch: observedFetch, retries: 3, ...options });

const persistent = newClient({ retries: Infinity });

/**
 * A handle whose requests are sent again until they are answered, or their signal aborts.
 * @param {string} gameId
 * @param {string} [token]
 */
export function handleOn(gameId, token) {
  try {
    return persistent.handle(gameId, token);
  } catch {
    throw new Unauthorized("invalid_token", "No token has such characters.");
  }
}

/**
 * The events after one version, up to and including another.
 * @param {import("../generated/client.js").Game} handle
 * @param {number} after
 * @param {number} version
 * @param {AbortSignal} signal
 */
export async function eventsBetween(handle, after, version, signal) {
  const events = [];
  if (after < version) {
    for await (const event of handle.events({ after, signal })) {
      events.push(event);
      if (event.seq >= version) break;
    }
  }
  return /** @type {GameEvent[]} */ (events);
}

/**
 * @param {unknown} error
 * @param {...string} codes
 */
export const isProblem = (error, ...codes) =>
  error instanceof SevensError && codes.includes(error.code);

/**
 * Whether a game has expired or was deleted, or its id is not one.
 * @param {unknown} error
 */
export const isNoSuchGame = (error) => isProblem(error, "game_not_found", "not_found");
