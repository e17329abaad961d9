/** How a hand ended, the score, and what comes next. */

import { addressOf } from "../play/address.js";
import { areYouAway, isYourTurn } from "../play/situation.js";
import { drawCard } from "./card.js";
import { button, find, html, setText, updateChildren } from "./dom.js";
import { drawScores } from "./scores.js";
import { cardName, subject } from "./words.js";

/** @import { Game, HandResult } from "../client/types.js" */
/** @import { Actions } from "../play/actions.js" */
/** @typedef {{game: Game, isYours: boolean}} Rematch The latest, and whether you have a seat. */

const PRIMARY = { class: "button primary" };

/**
 * @param {HTMLElement} sheet
 * @param {Game} game
 * @param {HandResult} result
 * @param {Rematch | undefined} rematch
 * @param {Actions} actions
 */
export function updateResult(sheet, game, result, rematch, actions) {
  const finished = game.status === "finished";
  // On points, the game need not go to the winner of its last hand.
  const winner = game.winner ?? result.winner;
  const youWon = winner === game.you;
  const prize = finished ? "the game" : `hand ${result.hand_number}`;
  const out = winner === result.winner ? "Out" : `${subject(game, result.winner)} went out`;

  sheet.classList.toggle("triumph", finished && youWon);
  updateChildren(find(".last-card", sheet), [drawCard(result.last_card)]);
  setText(find("h2", sheet), `${subject(game, winner)} ${youWon ? "win" : "wins"} ${prize}`);
  setText(find("header p", sheet), `${out} with the ${cardName(result.last_card)}.`);
  updateChildren(find(".score-sheet", sheet), [drawScores(game, result)]);
  const next = finished ? afterTheGame(game, rematch, actions) : afterTheHand(game, actions);
  // `updateChildren` keeps an equal button, with its handler, so each hand's must differ.
  for (const part of next) part.dataset.hand = String(result.hand_number);
  updateChildren(find("footer", sheet), next);
}

/** @param {Rematch} rematch */
export function rematchText({ game }) {
  if (game.status === "finished") return "The rematch is over too.";
  if (game.status === "waiting") return "A rematch has been called.";
  if (areYouAway(game)) return "The rematch has begun, and a bot is playing for you.";
  return `The rematch has begun${isYourTurn(game) ? ", and it is your turn" : ""}.`;
}

const newGame = () => html("a", { class: "button", href: "#" }, "New game");

/**
 * @param {Game} game
 * @param {Actions} actions
 * @returns {HTMLElement[]}
 */
function afterTheHand(game, actions) {
  const deserted = !game.auto_deal && game.seats.every((seat) => seat.bot);
  if (deserted) return [html("p", {}, "Only bots are left, and they do not deal."), newGame()];
  if (areYouAway(game)) return [button("Take my seat back", () => actions.setAway(false), PRIMARY)];
  if (game.you === null || game.auto_deal) return [html("p", {}, "Waiting for the next deal.")];
  return [button("Deal the next hand", () => actions.deal(game), PRIMARY)];
}

/**
 * @param {Game} game
 * @param {Rematch | undefined} rematch
 * @param {Actions} actions
 * @returns {HTMLElement[]}
 */
function afterTheGame(game, rematch, actions) {
  const join = () => actions.joinRematch();
  if (!rematch)
    return [...(game.you === null ? [] : [button("Rematch", join, PRIMARY)]), newGame()];

  const news = html("p", {}, rematchText(rematch));
  if (!rematch.isYours) {
    const link = html("a", { ...PRIMARY, href: addressOf(rematch.game.id) }, "Watch the rematch");
    return [news, link, newGame()];
  }
  if (rematch.game.status === "finished") {
    return [news, button("Go to the rematch", join, PRIMARY), newGame()];
  }
  const decline = button("Decline", () => actions.declineRematch());
  return [news, button("Join the rematch", join, PRIMARY), decline];
}
