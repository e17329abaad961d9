/** Starts a game, with you in seat 0. */

import { createGame } from "../client/api.js";
import { isProblem } from "../client/http.js";
import { saveApiKey, savedApiKey, saveTokens } from "../client/storage.js";
import { askForApiKey } from "../ui/dialogs.js";
import { addressOf } from "./address.js";

/** @param {import("../client/types.js").NewGame} options */
export async function startGame(options) {
  let apiKey = savedApiKey();
  while (true) {
    try {
      const { game, host_token, seat_tokens } = await createGame(options, apiKey);
      saveApiKey(apiKey);
      // The host's token would show every hand. It is kept only to give seats to bots.
      saveTokens(game.id, { seat: seat_tokens[0], host: host_token });
      return location.assign(addressOf(game.id));
    } catch (error) {
      if (!isProblem(error, "invalid_api_key")) throw error;
      apiKey = await askForApiKey({ refused: apiKey !== null });
      if (apiKey === null) return;
    }
  }
}
