/** The games that this browser has a seat at, or a right to one. */

import { isNoSuchGame } from "../client/sevens.js";
import { forgetGame, savedGame, savedGameIds, saveGame } from "../client/storage.js";
import { t } from "../texts/texts.js";
import { notify } from "../ui/notices.js";
import { takeSeat } from "./joining.js";
import { lookAt } from "./places.js";
import { chainFrom, claimChain } from "./rematches.js";
import { isAgainstBots } from "./situation.js";

/** @import { Game } from "../client/types.js" */

/**
 * Those in play, and those whose result you have not seen. The latest come first. They include
 * rematches that others called while you were gone.
 * @param {AbortSignal} signal
 */
export async function yourGames(signal) {
  const games = (await readChains(savedGameIds(), signal)).flat().filter(({ id, you }) => {
    const { joining, sawResult, settled } = savedGame(id);
    return (you !== null || joining) && !sawResult && !settled;
  });
  return [...new Map(games.map((game) => [game.id, game])).values()];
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
    if (place < 1) continue;
    const hasSeat = await claimChain(chain.slice(0, place + 1), signal);
    if (!hasSeat && chain[0].you !== null) notify(t("rematch.noSeat"));
  }
}

/**
 * Takes a finished game off the list. Your own against bots is settled too, since nobody else can
 * call its rematch.
 * @param {Game} game As it is on the screen.
 */
export function noteIfOver(game) {
  if (game.status !== "finished" || game.you === null) return;
  const { host, settled } = savedGame(game.id);
  const isYoursAlone = Boolean(host) && isAgainstBots(game) && !game.next_game_id;
  saveGame(game.id, { sawResult: true, settled: settled || isYoursAlone });
}

/**
 * @param {string[]} gameIds
 * @param {AbortSignal} signal
 */
function readChains(gameIds, signal) {
  const unsettled = gameIds.filter((id) => !savedGame(id).settled);
  return Promise.all(unsettled.map((id) => readChain(id, signal)));
}

/**
 * Empty if the game cannot be read, so that one bad game does not hide the rest.
 * @param {string} gameId
 * @param {AbortSignal} signal
 */
async function readChain(gameId, signal) {
  try {
    return await chainFrom(await lookAt(gameId, null, signal), signal);
  } catch (error) {
    if (isNoSuchGame(error)) forgetGame(gameId);
    return [];
  }
}
