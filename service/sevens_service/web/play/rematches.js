/**
 * Carries a seat through a chain of rematches: each game's token fetches the next one's. That
 * request also clears `away`, so it is made only when the player goes to the rematch.
 */

import { Caller } from "../client/api.js";
import { Follower } from "../client/follow.js";
import { isProblem } from "../client/http.js";
import { savedGame, saveGame } from "../client/storage.js";

/** @import { Game } from "../client/types.js" */

/**
 * A game, followed by a spectator's view of each of its rematches, oldest first.
 * @param {Game} game
 * @param {AbortSignal} signal
 */
export async function chainFrom(game, signal) {
  const chain = [game];
  try {
    while (game.next_game_id) {
      game = await new Caller(game.next_game_id, undefined, signal).getGame();
      chain.push(game);
    }
  } catch (error) {
    if (!isProblem(error, "game_not_found")) throw error;
  }
  return chain;
}

/**
 * Calls a game's rematch, unless someone has, and saves our tokens for it.
 * @param {string} gameId
 * @param {AbortSignal} signal
 */
export async function claimRematch(gameId, signal) {
  // The host's token first: once a seat's is saved, `recoverSeat` would not try this again.
  for (const kind of /** @type {const} */ (["host", "seat"])) {
    const token = savedGame(gameId)[kind];
    if (!token) continue;
    try {
      const next = await new Caller(gameId, token, signal).rematch();
      saveGame(next.game.id, { [kind]: next.token });
    } catch (error) {
      if (!isProblem(error, "seat_taken", "invalid_token")) throw error;
    }
  }
  saveGame(gameId, { settled: true });
}

/**
 * Saves our tokens for each game of a chain.
 * @param {Game[]} chain
 * @param {AbortSignal} signal
 */
export async function claimChain(chain, signal) {
  for (const game of chain.slice(0, -1)) await claimRematch(game.id, signal);
}

/**
 * A spectator's view of a rematch, with `you` taken from an earlier game. It is null if that
 * seat is no longer a person's.
 * @param {Game} rematch
 * @param {Game} earlier
 * @returns {Game | null}
 */
export function asSeatedIn(rematch, earlier) {
  if (earlier.you === null) return null;
  // Once seats have been dropped, only a token can tell which is yours.
  if (rematch.seats.length !== earlier.seats.length) return rematch;
  const { bot, open } = rematch.seats[earlier.you];
  return bot || open ? null : { ...rematch, you: earlier.you };
}

/**
 * Follows a rematch as a spectator, and then each one after it.
 * @param {string} gameId
 * @param {(rematch: Game) => void} onNews
 * @param {AbortSignal} signal
 */
export async function followRematches(gameId, onNews, signal) {
  while (true) {
    const follower = new Follower(new Caller(gameId, undefined, signal), onNews);
    gameId = await follower.run(signal);
  }
}
