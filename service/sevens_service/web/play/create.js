/** Starts games. */

import { createGame } from "../client/api.js";
import { isProblem } from "../client/http.js";
import { saveApiKey, savedApiKey, saveGame } from "../client/storage.js";
import { askForApiKey } from "../ui/dialogs.js";
import { addressOf, replayAddressOf } from "./address.js";
import { PATIENCE_SECONDS } from "./situation.js";

/** @import { NewGame } from "../client/types.js" */

/**
 * Starts a game with you in seat 0, and goes to it.
 * @param {NewGame} options
 */
export async function startGame(options) {
  // Others must not bring in a bot for a player who still has time on the clock.
  const patience_seconds = Math.max(PATIENCE_SECONDS, options.turn_seconds ?? 0);
  const created = await create({ ...options, patience_seconds });
  if (!created) return;
  // The host's token would show every hand. It is kept only to manage the seats.
  saveGame(created.game.id, { seat: created.seat_tokens[0], host: created.host_token });
  location.assign(addressOf(created.game.id));
}

/**
 * Bots finish their game at once, so watching them is watching its replay.
 * @param {string[]} bots
 */
export async function watchBots(bots) {
  const created = await create({ seats: bots.map((bot) => ({ bot })), auto_deal: true });
  if (created) location.assign(replayAddressOf(created.game.id, { play: 1 }));
}

/**
 * Asks for an API key if the server wants one. Null if the player has none.
 * @param {NewGame} options
 */
async function create(options) {
  let apiKey = savedApiKey();
  while (true) {
    try {
      const created = await createGame(options, apiKey);
      saveApiKey(apiKey);
      return created;
    } catch (error) {
      if (!isProblem(error, "invalid_api_key")) throw error;
      apiKey = await askForApiKey({ refused: apiKey !== null });
      if (apiKey === null) return null;
    }
  }
}
