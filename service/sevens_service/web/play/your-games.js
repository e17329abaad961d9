/** The games that this browser has a seat at, or a right to one. */

import { Caller } from "../client/api.js";
import { isNoSuchGame } from "../client/http.js";
import { forgetGame, savedGame, savedGameIds, saveGame } from "../client/storage.js";
import { takeSeat } from "./joining.js";
import { chainFrom, claimChain } from "./rematches.js";
import { isAgainstBots } from "./situation.js";

/** @import { Game } from "../client/types.js" */

/**
 * The latest first. They include rematches that others called while you were gone.
 * @param {AbortSignal} signal
 */
export async function unfinishedGames(signal) {
  /** @type {Map<string, Game>} */
  const games = new Map();
  for (const chain of await readChains(savedGameIds(), signal)) {
    const last = chain[chain.length - 1];
    const isYours = last.you !== null || savedGame(last.id).joining;
    if (isYours && last.status !== "finished" && !games.has(last.id)) games.set(last.id, last);
  }
  return [...games.values()];
}

/**
 * Gets the token for a seat that is yours already: one whose join was never answered, or one in
 * a rematch of a saved game.
 * @param {string} gameId
 * @param {AbortSignal} signal
 */
export async function recoverSeat(gameId, signal) {
  const { seat, joining } = savedGame(gameId);
  if (seat) return;
  if (joining) return takeSeat(gameId, joining.name, signal);
  const others = savedGameIds().filter((id) => id !== gameId);
  for (const chain of await readChains(others, signal)) {
    const place = chain.findIndex((game) => game.id === gameId);
    if (place > 0) await claimChain(chain.slice(0, place + 1), signal);
  }
}

/**
 * Marks your own finished game against bots as settled, since nobody else can call its rematch.
 * @param {Game} game
 */
export function noteIfSettled(game) {
  const isOver = game.status === "finished" && !game.next_game_id;
  if (isOver && isAgainstBots(game) && savedGame(game.id).host) {
    saveGame(game.id, { settled: true });
  }
}

/**
 * @param {string[]} gameIds
 * @param {AbortSignal} signal
 */
async function readChains(gameIds, signal) {
  const unsettled = gameIds.filter((id) => !savedGame(id).settled);
  const chains = await Promise.all(unsettled.map((id) => readChain(id, signal)));
  return chains.filter((chain) => chain.length);
}

/**
 * Empty if the game cannot be read, so that one bad game does not hide the rest.
 * @param {string} gameId
 * @param {AbortSignal} signal
 */
async function readChain(gameId, signal) {
  try {
    const game = await new Caller(gameId, savedGame(gameId).seat, signal).getGame();
    noteIfSettled(game);
    return await chainFrom(game, signal);
  } catch (error) {
    if (isNoSuchGame(error)) forgetGame(gameId);
    return [];
  }
}
