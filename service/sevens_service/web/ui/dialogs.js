/** What opens over a screen: the rules, a link, the score and a few questions. */

import { addressOf } from "../play/address.js";
import { areYouAway, isAgainstBots } from "../play/situation.js";
import { copyableLink } from "./copyable-link.js";
import { find, fromTemplate, html } from "./dom.js";
import { explanation, PLAIN_GAME } from "./rules.js";
import { drawScores } from "./scores.js";
import { drawSampleCards } from "./screens.js";
import { botName, BOTS } from "./words.js";

/** @import { Game, GameRecord, HandResult, Occupant } from "../client/types.js" */

/**
 * Resolves with the value of the button that closed it, or with "" if it is dismissed.
 * @param {HTMLElement} element
 * @returns {Promise<string>}
 */
export function openDialog(element) {
  const dialog = /** @type {HTMLDialogElement} */ (document.body.appendChild(element));
  find(".dismiss", dialog).onclick = () => dialog.close();
  // Left alone, the focus goes to a button: that scrolls to the end, and one more Enter presses it.
  const first = find("[data-focus]", dialog) ?? Object.assign(find("h2", dialog), { tabIndex: -1 });
  first.autofocus = true;
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.onclose = () => {
      resolve(dialog.returnValue);
      dialog.remove();
    };
  });
}

/** @param {import("./rules.js").Options} [options] */
export function showRules(options = PLAIN_GAME) {
  const dialog = fromTemplate("rules-dialog");
  drawSampleCards(dialog);
  find("ol", dialog).append(...explanation(options).map((step) => html("li", {}, step)));
  openDialog(dialog);
}

/** @param {Game} game */
export function showInvitation(game) {
  const dialog = fromTemplate("invitation-dialog");
  find("footer", dialog).before(copyableLink(addressOf(game.id), "Invitation link"));
  openDialog(dialog);
}

/**
 * @param {string} address
 * @param {GameRecord} record
 */
export function showReplayLink(address, record) {
  const dialog = fromTemplate("share-dialog");
  const file = URL.createObjectURL(
    new Blob([JSON.stringify(record)], { type: "application/json" }),
  );
  find("[download]", dialog).setAttribute("href", file);
  find("footer", dialog).before(copyableLink(address, "Replay link"));
  openDialog(dialog).then(() => URL.revokeObjectURL(file));
}

/**
 * Resolves with `replay` if the player asks for one.
 * @param {Game} game
 * @param {HandResult} result
 */
export function showScores(game, result) {
  const dialog = fromTemplate("scores-dialog");
  find("h2", dialog).textContent = `After hand ${result.hand_number}`;
  find("footer", dialog).before(drawScores(game, result));
  return openDialog(dialog);
}

/**
 * @param {Game} game
 * @returns {Promise<"away" | Partial<Occupant> | null>} To leave for good, who is to take over.
 */
export async function askToLeave(game) {
  const dialog = fromTemplate("leave-dialog");
  find(".for-a-while", dialog).hidden = areYouAway(game);
  if (isAgainstBots(game)) find(".for-a-while p", dialog).textContent = "The game waits for you.";
  const select = find("select", dialog);
  // During a hand, an open seat would show its cards to anyone.
  if (game.status !== "playing") select.append(new Option("Anyone with the link", "open"));
  select.append(...BOTS.map((bot) => new Option(botName(bot), bot)));
  select.value = game.status === "waiting" ? "open" : "heuristic";

  const choice = await openDialog(dialog);
  if (choice !== "leave") return choice ? "away" : null;
  return select.value === "open" ? { open: true } : { bot: select.value };
}

/** @param {string} name Of a player who has kept the table waiting. */
export async function askToCover(name) {
  const dialog = fromTemplate("cover-dialog");
  find("b", dialog).textContent = name;
  return Boolean(await openDialog(dialog));
}

/** @param {{refused: boolean}} last Whether a key has been tried already. */
export async function askForApiKey({ refused }) {
  const dialog = fromTemplate("api-key-dialog");
  find(".error", dialog).hidden = !refused;
  return (await openDialog(dialog)) ? find("input", dialog).value.trim() : null;
}
