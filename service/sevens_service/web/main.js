/** The entry point: shows the screen that the address names. */

import { addressFields } from "./play/address.js";
import { runEmbedded } from "./play/embedded.js";
import { takeSeatFromLink } from "./play/joining.js";
import { visitGame } from "./play/visit.js";
import { showFileReplay, showGameReplay } from "./replay/screens.js";
import { chooseLanguage, t } from "./texts/texts.js";
import { showDeadEnd } from "./ui/screens.js";
import { showSetup } from "./ui/setup.js";
import { showStart } from "./ui/start.js";

let screen = new AbortController();

/** @param {Promise<void>} language */
async function route(language) {
  screen.abort();
  const { signal } = (screen = new AbortController());
  const fields = addressFields();
  const [gameId, token, replayId] = ["game", "token", "replay"].map((name) => fields.get(name));
  if (token !== null) takeSeatFromLink(gameId, token, signal);
  await language;
  if (signal.aborted) return;
  if (gameId) visitGame(gameId, signal, token ?? undefined);
  else if (replayId) showGameReplay(replayId, fields, signal);
  else if (fields.has("replay")) showFileReplay(signal);
  else if (fields.has("setup")) showSetup();
  else if (fields.has("missing")) showDeadEnd(t("failure.noPage"), t("failure.noPage.why"));
  else showStart(signal);
}

if (addressFields().has("embed") && parent !== window) runEmbedded();
else {
  const language = chooseLanguage(navigator.languages);
  addEventListener("hashchange", () => route(language));
  route(language);
}
