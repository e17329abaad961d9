/** How a hand ended, the score, and what comes next. */

import { addressOf } from "../play/address.js";
import { areYouAway, areYouInvited, haveYouResigned, isYourTurn } from "../play/situation.js";
import { drawCard } from "./card.js";
import { button, find, html, setText, updateChildren } from "./dom.js";
import { drawScores } from "./scores.js";
import { cardName, NO_SEAT_IN_REMATCH, seatName, subject } from "./words.js";

/** @import { Game, HandResult } from "../client/types.js" */
/** @import { Actions } from "../play/actions.js" */
/** @typedef {Game} Rematch A spectator's view of the latest, with `you` for your seat in it. */

const PRIMARY = { class: "button primary" };

/**
 * @param {HTMLElement} sheet
 * @param {Game} game
 * @param {Rematch | undefined} rematch
 * @param {Actions} actions
 */
export function updateResult(sheet, game, rematch, actions) {
  const finished = game.status === "finished";
  const result = game.ended_by === "resignation" ? null : game.last_hand;
  // On points, the game need not go to the winner of its last hand.
  const winner = game.winner ?? result?.winner ?? 0;
  const { resigned } = game.seats[winner];
  const youWon = winner === game.you && !resigned;
  const who = resigned ? `The bot playing for ${seatName(game, winner)}` : subject(game, winner);
  const prize = finished ? "the game" : `hand ${game.hand_number}`;

  sheet.classList.toggle("triumph", finished && youWon);
  updateChildren(find(".last-card", sheet), result ? [drawCard(result.last_card)] : []);
  setText(find("h2", sheet), `${who} ${youWon ? "win" : "wins"} ${prize}`);
  setText(find("header p", sheet), ending(game, result, winner));
  updateChildren(find(".score-sheet", sheet), result ? [drawScores(game, result)] : []);
  const next = finished ? afterTheGame(game, rematch, actions) : afterTheHand(game, actions);
  // `updateChildren` keeps an equal button, with its handler, so each hand's must differ.
  for (const part of next) part.dataset.hand = String(game.hand_number);
  updateChildren(find("footer", sheet), next);
}

/**
 * @param {Game} game
 * @param {HandResult | null} result
 * @param {number} winner
 */
function ending(game, result, winner) {
  if (!result) return "The game ended by resignation.";
  const out = winner === result.winner ? "Out" : `${subject(game, result.winner)} went out`;
  return `${out} with the ${cardName(result.last_card)}.`;
}

/**
 * @param {Rematch} rematch
 * @param {Game} game The one that it follows.
 */
export function rematchText(rematch, game) {
  if (game.you !== null && rematch.you === null) return NO_SEAT_IN_REMATCH;
  if (rematch.status === "finished") return "The rematch is over too.";
  if (rematch.status === "waiting") return "A rematch has been called.";
  if (areYouAway(rematch)) return "The rematch has begun, and a bot is playing for you.";
  return `The rematch has begun${isYourTurn(rematch) ? ", and it is your turn" : ""}.`;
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
  if (game.you === null || game.auto_deal || haveYouResigned(game))
    return [html("p", {}, "Waiting for the next deal.")];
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

  const news = html("p", {}, rematchText(rematch, game));
  if (rematch.you === null) {
    const link = html("a", { ...PRIMARY, href: addressOf(rematch.id) }, "Watch the rematch");
    return [news, link, newGame()];
  }
  if (!areYouInvited(rematch)) {
    return [news, button("Go to the rematch", join, PRIMARY), newGame()];
  }
  const decline = button("Decline", () => actions.declineRematch());
  return [news, button("Join the rematch", join, PRIMARY), decline];
}
