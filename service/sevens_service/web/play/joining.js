/**
 * Getting a seat. The request's key is saved before it is sent: if the page is reloaded before
 * the answer arrives, the same key gets the same seat.
 */

import { Caller, newKey, quickMatch } from "../client/api.js";
import { isProblem } from "../client/http.js";
import {
  savedGame,
  savedName,
  savedQuickMatch,
  saveGame,
  saveQuickMatch,
} from "../client/storage.js";
import { addressOf } from "./address.js";

const QUICK_MATCH = {
  queue: "web",
  start_after_seconds: 15,
  open_seats: "heuristic",
  patience_seconds: 30,
};

/**
 * Takes an open seat, or finishes an earlier attempt to.
 * @param {string} gameId
 * @param {string | null} name
 * @param {AbortSignal} signal
 */
export async function takeSeat(gameId, name, signal) {
  const joining = savedGame(gameId).joining ?? { key: newKey(), name };
  saveGame(gameId, { joining });
  try {
    const { token } = await new Caller(gameId, undefined, signal).join(joining.name, joining.key);
    saveGame(gameId, { seat: token, joining: undefined });
  } catch (error) {
    if (!signal.aborted && !mayHaveBeenDone(error)) saveGame(gameId, { joining: undefined });
    throw error;
  }
}

/** Takes a seat with whoever else is looking for a game, and goes to it. */
export async function playWithAnyone() {
  const attempt = savedQuickMatch() ?? { key: newKey(), name: savedName() };
  saveQuickMatch(attempt);
  try {
    const { game, token } = await quickMatch({ ...QUICK_MATCH, name: attempt.name }, attempt.key);
    saveGame(game.id, { seat: token });
    saveQuickMatch(null);
    location.assign(addressOf(game.id));
  } catch (error) {
    if (!mayHaveBeenDone(error)) saveQuickMatch(null);
    throw error;
  }
}

/** @param {unknown} error */
const mayHaveBeenDone = (error) =>
  isProblem(error, "unreachable", "storage_unavailable", "internal_error");
