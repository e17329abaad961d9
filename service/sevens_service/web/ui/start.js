/** The first screen: one click to a game against bots. */

import { Caller } from "../client/api.js";
import { isProblem } from "../client/http.js";
import { forgetGame, latestGame, savedName } from "../client/storage.js";
import { addressOf } from "../play/address.js";
import { startGame } from "../play/create.js";
import { showRules } from "./dialogs.js";
import { find, fromTemplate, whileBusy } from "./dom.js";
import { report } from "./notices.js";
import { showScreen } from "./screens.js";
import { BOTS } from "./words.js";

/** @param {AbortSignal} signal */
export function showStart(signal) {
  const screen = fromTemplate("start");
  const play = find(".play", screen);
  const seats = [{ name: savedName() }, ...BOTS.map((bot) => ({ bot }))];
  play.onclick = () => whileBusy(play, () => startGame({ seats }).catch(report));
  find(".show-rules", screen).onclick = () => showRules();
  showScreen(screen, "Sevens");
  offerReturn(find(".return", screen), signal);
}

/**
 * Shows the way back to your latest game, if it is unfinished.
 * @param {HTMLElement} link
 * @param {AbortSignal} signal
 */
async function offerReturn(link, signal) {
  const gameId = latestGame();
  if (!gameId) return;
  try {
    const game = await new Caller(gameId, undefined, signal).getGame();
    link.setAttribute("href", addressOf(gameId));
    link.hidden = game.status === "finished";
  } catch (error) {
    if (isProblem(error, "game_not_found")) forgetGame(gameId);
  }
}
