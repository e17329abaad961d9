/** The entry point: shows the screen that the address names. */

import { gameInAddress } from "./play/address.js";
import { visitGame } from "./play/visit.js";
import { showSetup } from "./ui/setup.js";
import { showStart } from "./ui/start.js";

let screen = new AbortController();

function route() {
  screen.abort();
  screen = new AbortController();
  const gameId = gameInAddress();
  if (gameId) visitGame(gameId, screen.signal);
  else if (location.hash === "#setup") showSetup();
  else showStart(screen.signal);
}

addEventListener("hashchange", route);
route();
