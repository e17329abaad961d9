/**
 * Carries a seat through a chain of rematches: each game's token fetches the next one's. That
 * request also accepts the seat, so it is made only when the player goes to the rematch. Until
 * then the page watches, and learns from the events whether the seat is still the player's.
 */

import { Caller } from "../client/api.js";
import { Follower } from "../client/follow.js";
import { isProblem } from "../client/http.js";
import { savedGame, saveGame } from "../client/storage.js";

/** @import { Game, GameEvent } from "../client/types.js" */

const MAX_EVENTS = 1000;

/**
 * Where the holder of a seat sits after these events. Null if the seat has gone.
 * @param {number | null} seat
 * @param {GameEvent[]} events
 */
function seatAfter(seat, events) {
  for (const { seat: changed, occupant, dropped } of events) {
    if (seat === null || dropped?.includes(seat)) return null;
    if (changed === seat && (occupant?.bot || occupant?.open)) return null;
    const number = seat;
    seat -= dropped?.filter((each) => each < number).length ?? 0;
  }
  return seat;
}

/**
 * A spectator's view of a rematch, with `you` carried over from the game before it.
 * @param {Game} rematch
 * @param {number | null} seat
 * @param {AbortSignal} signal
 * @returns {Promise<Game>}
 */
async function withYourSeat(rematch, seat, signal) {
  const events = await new Caller(rematch.id, undefined, signal).listEvents(0, MAX_EVENTS);
  const soFar = events.filter(({ seq }) => seq <= rematch.version);
  return { ...rematch, you: seatAfter(seat, soFar) };
}

/**
 * A game, followed by each of its rematches, oldest first.
 * @param {Game} game
 * @param {AbortSignal} signal
 */
export async function chainFrom(game, signal) {
  const chain = [game];
  try {
    while (game.next_game_id) {
      const rematch = await new Caller(game.next_game_id, undefined, signal).getGame();
      game = await withYourSeat(rematch, game.you, signal);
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
 * @returns {Promise<boolean>} Whether we have a seat in it.
 */
export async function claimRematch(gameId, signal) {
  /** @param {"seat" | "host"} kind */
  async function claim(kind) {
    const token = savedGame(gameId)[kind];
    if (!token) return null;
    try {
      return await new Caller(gameId, token, signal).rematch();
    } catch (error) {
      if (isProblem(error, "seat_taken", "invalid_token")) return null;
      throw error;
    }
  }

  // The seat calls first, since a rematch that the host creates seats everyone unasked.
  const seat = await claim("seat");
  const host = await claim("host");
  if (host) saveGame(host.game.id, { host: host.token });
  if (seat) saveGame(seat.game.id, { seat: seat.token });
  saveGame(gameId, { settled: true });
  return seat !== null;
}

/**
 * Saves our tokens for each game of a chain, and says whether we have a seat in the last.
 * @param {Game[]} chain
 * @param {AbortSignal} signal
 */
export async function claimChain(chain, signal) {
  for (const game of chain.slice(0, -1)) await claimRematch(game.id, signal);
  return Boolean(savedGame(chain[chain.length - 1].id).seat);
}

/**
 * Watches the rematch of a finished game, and then each one after it.
 * @param {Game} game
 * @param {(rematch: Game) => void} onNews Gets a spectator's view, with `you` carried over.
 * @param {AbortSignal} signal
 */
export async function followRematches(game, onNews, signal) {
  while (game.next_game_id) {
    const seatAtFirst = game.you;
    const caller = new Caller(game.next_game_id, undefined, signal);
    const follower = new Follower(caller, async (view, events) => {
      game = events.length
        ? { ...view, you: seatAfter(game.you, events) }
        : await withYourSeat(view, seatAtFirst, signal);
      onNews(game);
    });
    await follower.run(signal);
  }
}
