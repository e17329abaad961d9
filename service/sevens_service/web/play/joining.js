/**
 * Getting a seat. The request's key is saved before it is sent: if the page is reloaded before
 * the answer arrives, the same key gets the same seat.
 */

import { handleOn, isProblem, newClient } from "../client/sevens.js";
import {
  forgetSeat,
  savedGame,
  savedName,
  savedQuickMatch,
  saveGame,
  saveQuickMatch,
  saveSeat,
} from "../client/storage.js";
import { randomKey } from "../generated/client.js";
import { addressOf } from "./address.js";
import { ABSENCE_SECONDS } from "./situation.js";

/** @type {import("../generated/client.js").QuickMatchRequest} */
const QUICK_MATCH = {
  queue: "web",
  start_after_seconds: 15,
  open_seats: "heuristic",
  patience_seconds: 30,
  absence_seconds: ABSENCE_SECONDS,
};

/**
 * Saves a seat link's token, and takes it out of the address.
 * @param {string | null} gameId
 * @param {string} token
 * @param {AbortSignal} signal
 */
export async function takeSeatFromLink(gameId, token, signal) {
  history.replaceState(null, "", gameId ? addressOf(gameId) : "#");
  if (!gameId || !token) return;
  const earlier = savedGame(gameId).seat;
  saveSeat(gameId, token);
  if (!earlier || earlier === token) return;
  try {
    await handleOn(gameId, earlier).view({ signal });
  } catch (error) {
    // The link replaces a token that was revoked, so its seat outlasts this tab.
    if (isProblem(error, "invalid_token")) forgetSeat(gameId, earlier);
  }
}

/**
 * Takes an open seat, or finishes an earlier attempt to.
 * @param {string} gameId
 * @param {string | null} name
 * @param {AbortSignal} signal
 */
export async function takeSeat(gameId, name, signal) {
  const joining = savedGame(gameId).joining ?? { key: randomKey(), name };
  saveGame(gameId, { joining });
  try {
    const request = { name: joining.name, idempotencyKey: joining.key, signal };
    const { token } = await handleOn(gameId).join(request);
    saveGame(gameId, { seat: token ?? undefined, place: undefined, joining: undefined });
  } catch (error) {
    if (!signal.aborted && !mayHaveBeenDone(error)) saveGame(gameId, { joining: undefined });
    throw error;
  }
}

/** Takes a seat with whoever else is looking for a game, and goes to it. */
export async function playWithAnyone() {
  const attempt = savedQuickMatch() ?? { key: randomKey(), name: savedName() };
  saveQuickMatch(attempt);
  try {
    const request = { ...QUICK_MATCH, name: attempt.name, idempotencyKey: attempt.key };
    const game = await newClient({}).quickMatch(request);
    saveGame(game.id, { seat: game.token ?? undefined, place: undefined, queued: true });
    saveQuickMatch(null);
    location.assign(addressOf(game.id));
  } catch (error) {
    if (!mayHaveBeenDone(error)) saveQuickMatch(null);
    throw error;
  }
}

/** @param {unknown} error */
const mayHaveBeenDone = (error) =>
  isProblem(error, "connection_failed", "storage_unavailable", "internal_error");
