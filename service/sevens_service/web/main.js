/** The entry point: shows the screen that the address names. */

import { addressFields } from "./play/address.js";
import { visitGame } from "./play/visit.js";
import { showFileReplay, showGameReplay } from "./replay/screens.js";
import { showSetup } from "./ui/setup.js";
import { showStart } from "./ui/start.js";

let screen = new AbortController();

function route() {
  screen.abort();
  screen = new AbortController();
  const fields = addressFields();
  const [gameId, replayId] = [fields.get("game"), fields.get("replay")];
  if (gameId) visitGame(gameId, screen.signal);
  else if (replayId) showGameReplay(replayId, fields, screen.signal);
  else if (fields.has("replay")) showFileReplay(screen.signal);
  else if (fields.has("setup")) showSetup();
  else showStart(screen.signal);
}

addEventListener("hashchange", route);
route();
