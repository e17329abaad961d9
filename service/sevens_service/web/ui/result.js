/** How a hand ended, the score, and what comes next. */

import { addressOf } from "../play/address.js";
import { mayComeBack } from "../play/offers.js";
import { page } from "../play/page.js";
import {
  areYouAway,
  areYouInvited,
  haveYouResigned,
  isPlayedByBot,
  isYourTurn,
  peopleIn,
} from "../play/situation.js";
import { t } from "../texts/texts.js";
import { drawCard } from "./card.js";
import { button, find, html, setText, updateChildren } from "./dom.js";
import { drawScores } from "./scores.js";
import { about, cardName, winnerText } from "./words.js";

/** @import { Game, HandResult } from "../client/types.js" */
/** @import { Actions } from "../play/actions.js" */
/** @typedef {Game} Rematch A spectator's view of the latest, with `you` for your seat in it. */

const PRIMARY = { class: "button primary" };

/** @param {Game} game */
export const haveYouWon = (game) =>
  game.status === "finished" &&
  game.winner === game.you &&
  !isPlayedByBot(game.seats[game.you ?? 0]);

/**
 * @param {HTMLElement} sheet
 * @param {Game} game
 * @param {Rematch | undefined} rematch
 * @param {Actions} actions
 */
export function updateResult(sheet, game, rematch, actions) {
  const result = game.ended_by === "resignation" ? null : game.last_hand;
  const finished = game.status === "finished";
  // Seats can change between hands, and the credit stays with whoever played.
  const ending = `${game.hand_number} ${game.status}`;
  if (sheet.dataset.ending !== ending) {
    sheet.dataset.ending = ending;
    sheet.classList.toggle("triumph", haveYouWon(game));
    setText(find("h2", sheet), winnerText(game));
    setText(find("header p", sheet), endingText(game, result));
  }
  updateChildren(find(".last-card", sheet), result ? [drawCard(result.last_card)] : []);
  updateChildren(find(".score-sheet", sheet), result ? [drawScores(game, result)] : []);
  const next = finished ? afterTheGame(game, rematch, actions) : afterTheHand(game, actions);
  // `updateChildren` keeps an equal button, with its handler, so those for another step must differ.
  for (const part of next) part.dataset.step = rematch?.id ?? String(game.hand_number);
  updateChildren(find("footer", sheet), next);
}

/**
 * @param {Game} game
 * @param {HandResult | null} result
 */
function endingText(game, result) {
  if (!result) return t("result.resignation");
  const card = cardName(result.last_card);
  if ((game.winner ?? result.winner) === result.winner) return t("result.out", { card });
  if (isPlayedByBot(game.seats[result.winner])) return t("result.botWentOut", { card });
  return about("result.wentOut", game, result.winner, { card });
}

/**
 * @param {Rematch} rematch
 * @param {Game} game The one that it follows.
 */
export function rematchText(rematch, game) {
  if (game.you !== null && rematch.you === null) return t("rematch.noSeat");
  if (rematch.status === "finished") return t("rematch.over");
  if (rematch.status === "waiting") return t("rematch.called");
  if (areYouAway(rematch)) return t("rematch.begun.away");
  return t(isYourTurn(rematch) ? "rematch.begun.yourTurn" : "rematch.begun");
}

const newGame = () =>
  page.isEmbedded ? [] : [html("a", { class: "button", href: "#" }, t("newGame"))];

/**
 * @param {Game} game
 * @param {Actions} actions
 * @returns {HTMLElement[]}
 */
function afterTheHand(game, actions) {
  const deserted = !game.auto_deal && !peopleIn(game).length;
  if (deserted) return [html("p", {}, t("result.onlyBots")), ...newGame()];
  if (mayComeBack(game))
    return [button(t("table.comeBack"), () => actions.setAway(false), PRIMARY)];
  if (game.you === null || game.auto_deal || haveYouResigned(game)) {
    return [html("p", {}, t("result.waiting"))];
  }
  return [button(t("result.deal"), () => actions.deal(game), PRIMARY)];
}

/**
 * @param {Game} game
 * @param {Rematch | undefined} rematch
 * @param {Actions} actions
 * @returns {HTMLElement[]}
 */
function afterTheGame(game, rematch, actions) {
  const join = () => actions.joinRematch();
  if (!page.allows("rematch") || (!rematch && game.you === null)) return newGame();
  if (!rematch) return [button(t("rematch"), join, PRIMARY), ...newGame()];

  const news = html("p", {}, rematchText(rematch, game));
  if (rematch.you === null) return [news, ...wayToWatch(rematch), ...newGame()];
  if (!areYouInvited(rematch)) return [news, button(t("rematch.go"), join, PRIMARY), ...newGame()];
  const decline = button(t("rematch.decline"), () => actions.declineRematch(rematch));
  return [news, button(t("rematch.join"), join, PRIMARY), decline];
}

/** @param {Rematch} rematch */
function wayToWatch({ id, private: isPrivate }) {
  if (isPrivate) return [];
  if (page.isEmbedded) return [button(t("rematch.watch"), () => page.goToRematch(id), PRIMARY)];
  return [html("a", { ...PRIMARY, href: addressOf(id) }, t("rematch.watch"))];
}
