/**
 * Carries a seat through a chain of rematches: each game's token fetches the next one's. That
 * request also accepts the seat, so it is made only when the player goes to the rematch. Until
 * then the page watches, and learns from the events whether the seat is still the player's.
 */

import { Follower } from "../client/follow.js";
import { handleOn, isProblem } from "../client/sevens.js";
import { forgetSeat, savedGame, saveGame, saveSeat } from "../client/storage.js";
import { lookAt, notePlace, placeIn } from "./places.js";

/** @import { Game, GameEvent } from "../client/types.js" */

/**
 * All that is known of a private game's rematch without a token: that it has been called.
 * @param {Game} game The one before it.
 * @returns {Game}
 */
function privateRematchOf(game) {
  const id = game.next_game_id ?? "";
  const reserved = !savedGame(id).seat;
  const seats = game.seats.map((seat) => ({ ...seat, reserved, away: false, resigned: false }));
  return { ...game, id, seats, status: "waiting", next_game_id: null };
}

/**
 * A game, followed by each of its rematches, oldest first.
 * @param {Game} game
 * @param {AbortSignal} signal
 */
export async function chainFrom(game, signal) {
  const chain = [game];
  while (game.next_game_id) {
    const id = game.next_game_id;
    try {
      chain.push((game = await lookAt(id, game.you, signal)));
    } catch (error) {
      if (isProblem(error, "invalid_token")) forgetSeat(id, savedGame(id).seat);
      else if (isProblem(error, "token_required")) chain.push((game = privateRematchOf(game)));
      else if (isProblem(error, "game_not_found")) break;
      else throw error;
    }
  }
  return chain;
}

/**
 * Calls a game's rematch, unless someone has, and saves our tokens for it.
 * @param {string} gameId
 * @param {AbortSignal} signal
 */
export async function claimRematch(gameId, signal) {
  /** @param {string | undefined} token */
  async function claim(token) {
    try {
      return token ? await handleOn(gameId, token).rematch({ signal }) : null;
    } catch (error) {
      if (isProblem(error, "seat_taken", "invalid_token")) return null;
      throw error;
    }
  }

  // The seat calls first, since a rematch that the host creates seats everyone unasked.
  const seat = await claim(savedGame(gameId).seat);
  if (seat?.token) saveSeat(seat.id, seat.token);
  if (seat?.lastView) notePlace(seat.lastView);
  const host = await claim(savedGame(gameId).host);
  if (host?.token) saveGame(host.id, { host: host.token });
  saveGame(gameId, { settled: true });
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
  if (game.private) return onNews(privateRematchOf(game));
  while (game.next_game_id) {
    let place = savedGame(game.next_game_id).place ?? { seat: game.you, version: 0 };
    /** @type {(view: Game, events: GameEvent[]) => Promise<void>} */
    const onView = async (view, events) => {
      place = await placeIn(place, view, signal, events);
      onNews((game = { ...view, you: place.seat }));
    };
    await new Follower(game.next_game_id, undefined, onView, signal).run();
  }
}
