/**
 * Finds your seat in a game without using its token. In a game with presence, a request with the
 * token would count as being at the table, and would end a bot's cover.
 */

import { eventsBetween, handleOn } from "../client/sevens.js";
import { savedGame, saveGame } from "../client/storage.js";

/** @import { Place } from "../client/storage.js" */
/** @import { Game, GameEvent } from "../client/types.js" */

/**
 * Saves where the holder of the saved token sits.
 * @param {Game} game As that seat sees it.
 */
export function notePlace({ id, you, version, absence_seconds, private: isPrivate }) {
  if (you === null || savedGame(id).place?.seat === you) return;
  saveGame(id, {
    place: { seat: you, version },
    readAsSpectator: Boolean(absence_seconds) && !isPrivate,
  });
}

/**
 * Where the holder of a place sits in a later view. Its seat is null if it has been lost.
 * @param {Place} place
 * @param {Game} game
 * @param {AbortSignal} signal
 * @param {GameEvent[]} [events] The latest, if they are at hand.
 * @returns {Promise<Place>}
 */
export async function placeIn({ seat, version }, game, signal, events = []) {
  if (seat !== null && events[0]?.seq !== version + 1) {
    events = await eventsBetween(handleOn(game.id), version, game.version, signal);
  }
  for (const { seat: changed, occupant, dropped } of events) {
    if (seat === null) break;
    const number = seat;
    const isLost =
      dropped?.includes(seat) || (changed === seat && (occupant?.bot || occupant?.open));
    seat = isLost ? null : seat - (dropped?.filter((each) => each < number).length ?? 0);
  }
  return { seat, version: game.version };
}

/**
 * A game with `you` set to your seat, if you still have one.
 * @param {string} gameId
 * @param {number | null} firstSeat In a rematch, your seat in the game before.
 * @param {AbortSignal} signal
 * @returns {Promise<Game>}
 */
export async function lookAt(gameId, firstSeat, signal) {
  const { seat: token, place, readAsSpectator } = savedGame(gameId);
  if (token && !(place && readAsSpectator)) {
    const game = await handleOn(gameId, token).view({ signal });
    notePlace(game);
    return game;
  }
  const game = await handleOn(gameId).view({ signal });
  const now = await placeIn(place ?? { seat: firstSeat, version: 0 }, game, signal);
  if (place && now.version > place.version) saveGame(gameId, { place: now });
  return { ...game, you: now.seat };
}
