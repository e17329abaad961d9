/** What opens over a screen: the rules, a link or the score. */

import { savedGame } from "../client/storage.js";
import { addressOf, seatLinkOf } from "../play/address.js";
import { mayChangeDevice } from "../play/offers.js";
import { isTranslated, t } from "../texts/texts.js";
import { copyableLink } from "./copyable-link.js";
import { find, fromTemplate, html } from "./dom.js";
import { explanation, PLAIN_GAME } from "./rules.js";
import { drawScores } from "./scores.js";
import { drawSampleCards } from "./screens.js";

/** @import { Game, GameRecord, HandResult } from "../client/types.js" */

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
  find(".translated", dialog).hidden = !isTranslated;
  openDialog(dialog);
}

/** @param {Game} game */
export async function showInvitation(game) {
  const dialog = fromTemplate("invitation-dialog");
  find("p", dialog).after(copyableLink(addressOf(game.id), t("invite.link")));
  find("[value=device]", dialog).hidden = !mayChangeDevice(game);
  find(".other-device", dialog).hidden = mayChangeDevice(game);
  if (await openDialog(dialog)) showSeatLink(game);
}

/** @param {Game} game */
export function showSeatLink({ id }) {
  const dialog = fromTemplate("seat-link-dialog");
  const address = seatLinkOf(id, savedGame(id).seat ?? "");
  find("footer", dialog).before(copyableLink(address, t("device.link")));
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
  find("footer", dialog).before(copyableLink(address, t("share.link")));
  openDialog(dialog).then(() => URL.revokeObjectURL(file));
}

/**
 * Resolves with `replay` if the player asks for one.
 * @param {Game} game
 * @param {HandResult} result
 */
export function showScores(game, result) {
  const dialog = fromTemplate("scores-dialog");
  find("h2", dialog).textContent = t("scores.after", { hand: result.hand_number });
  find("footer", dialog).before(drawScores(game, result));
  return openDialog(dialog);
}
