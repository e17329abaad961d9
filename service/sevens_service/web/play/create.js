/** Starts games. */

import { isProblem, newClient } from "../client/sevens.js";
import { saveApiKey, savedApiKey, saveGame } from "../client/storage.js";
import { askForApiKey } from "../ui/questions.js";
import { addressOf, replayAddressOf } from "./address.js";
import { ABSENCE_SECONDS, PATIENCE_SECONDS } from "./situation.js";

/** @import { BotName, NewGame } from "../client/types.js" */

const HOUR = 3600;

/**
 * Starts a game with you in seat 0, and goes to it.
 * @param {NewGame} options
 */
export async function startGame(options) {
  // Others must not bring in a bot for a player who still has time on the clock.
  const patience_seconds = Math.max(PATIENCE_SECONDS, options.turn_seconds ?? 0);
  const created = await create({
    ...options,
    patience_seconds,
    absence_seconds: absenceFor(options),
  });
  if (!created) return;
  // The host's token would show every hand. It is kept only to manage the seats.
  saveGame(created.id, {
    seat: created.seatTokens[0] ?? undefined,
    host: created.token ?? undefined,
  });
  location.assign(addressOf(created.id));
}

/**
 * How long a player may be gone before a bot covers. With a long clock, players are expected to
 * close the page between turns.
 * @param {NewGame} options
 */
function absenceFor({ seats, turn_seconds }) {
  const clock = turn_seconds ?? 0;
  if (!seats?.some((seat) => seat.open) || clock > HOUR) return null;
  return clock < HOUR ? ABSENCE_SECONDS : HOUR;
}

/**
 * Bots finish their game at once, so watching them is watching its replay.
 * @param {BotName[]} bots
 */
export async function watchBots(bots) {
  const created = await create({ seats: bots.map((bot) => ({ bot })), auto_deal: true });
  if (created) location.assign(replayAddressOf(created.id, { play: 1 }));
}

/**
 * Asks for an API key if the server wants one. Null if the player has none.
 * @param {NewGame} options
 */
async function create(options) {
  let apiKey = savedApiKey();
  while (true) {
    try {
      const created = await newClient({ apiKey: apiKey ?? undefined }).createGame(options);
      saveApiKey(apiKey);
      return created;
    } catch (error) {
      if (!isProblem(error, "invalid_api_key")) throw error;
      apiKey = await askForApiKey({ refused: apiKey !== null });
      if (apiKey === null) return null;
    }
  }
}
