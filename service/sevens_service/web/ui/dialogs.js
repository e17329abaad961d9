/** What opens over a screen: the rules, the invitation, the score and a few questions. */

import { find, fromTemplate, html } from "./dom.js";
import { drawInvitation } from "./invitation.js";
import { drawScores } from "./result.js";
import { drawSampleCards } from "./screens.js";
import { botName, BOTS, cardName, houseRules } from "./words.js";

/** @import { Game, HandResult, Occupant } from "../client/types.js" */

/**
 * Resolves with the form's fields if it is confirmed, and with null if it is dismissed.
 * @param {HTMLElement} element
 * @returns {Promise<FormData | null>}
 */
function open(element) {
  const dialog = /** @type {HTMLDialogElement} */ (document.body.appendChild(element));
  find(".dismiss", dialog).onclick = () => dialog.close();
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.onclose = () => {
      resolve(dialog.returnValue ? new FormData(find("form", dialog)) : null);
      dialog.remove();
    };
  });
}

/** @param {Game} [game] */
export function showRules(game) {
  const dialog = fromTemplate("rules-dialog");
  drawSampleCards(dialog);
  if (game) {
    find(".opening-card", dialog).textContent = cardName(game.rules.opening_card);
    find(".chips", dialog).append(...houseRules(game).map((rule) => html("li", {}, rule)));
  }
  open(dialog);
}

/** @param {Game} game */
export function showInvitation(game) {
  const dialog = fromTemplate("invitation-dialog");
  find("footer", dialog).before(drawInvitation(game.id));
  open(dialog);
}

/**
 * @param {Game} game
 * @param {HandResult} result
 */
export function showScores(game, result) {
  const dialog = fromTemplate("scores-dialog");
  find("h2", dialog).textContent = `After hand ${result.hand_number}`;
  find("footer", dialog).before(drawScores(game, result));
  open(dialog);
}

/**
 * @param {Game} game
 * @returns {Promise<Partial<Occupant> | null>} Who is to take over.
 */
export async function askToLeave(game) {
  const dialog = fromTemplate("leave-dialog");
  const select = find("select", dialog);
  // During a hand, an open seat would show its cards to anyone.
  if (game.status !== "playing") select.append(new Option("Anyone with the link", "open"));
  select.append(...BOTS.map((bot) => new Option(botName(bot), bot)));
  select.value = game.status === "waiting" ? "open" : "heuristic";

  if (!(await open(dialog))) return null;
  return select.value === "open" ? { open: true } : { bot: select.value };
}

/** @param {string} name Of a player who has kept the table waiting. */
export async function askToReplace(name) {
  const dialog = fromTemplate("stand-in-dialog");
  find("b", dialog).textContent = name;
  return Boolean(await open(dialog));
}

/** @param {{refused: boolean}} last Whether a key has been tried already. */
export async function askForApiKey({ refused }) {
  const dialog = fromTemplate("api-key-dialog");
  find(".error", dialog).hidden = !refused;
  const fields = await open(dialog);
  return fields && String(fields.get("key")).trim();
}
