/** How a hand ended, the score, and what comes next. */

import { addressOf } from "../play/address.js";
import { sorted } from "../play/cards.js";
import { drawCard } from "./card.js";
import { button, html } from "./dom.js";
import { drawAvatar, drawWins } from "./seats.js";
import { cardName, isOnPoints, seatName, subject } from "./words.js";

/** @import { Game, HandResult, Seat } from "../client/types.js" */
/** @import { Visit } from "../play/visit.js" */

/**
 * @param {Game} game
 * @param {HandResult} result
 * @param {Visit} visit
 */
export function drawResult(game, result, visit) {
  const finished = game.status === "finished";
  // On points, the game need not go to the winner of its last hand.
  const winner = game.winner ?? result.winner;
  const youWon = winner === game.you;
  const prize = finished ? "the game" : `hand ${result.hand_number}`;
  const headline = `${subject(game, winner)} ${youWon ? "win" : "wins"} ${prize}`;
  const out = winner === result.winner ? "Out" : `${subject(game, result.winner)} went out`;
  return html(
    "section",
    { class: `sheet result ${finished && youWon ? "triumph" : ""}`, "aria-label": "Result" },
    html(
      "header",
      {},
      drawCard(result.last_card),
      html("h2", {}, headline),
      html("p", {}, `${out} with the ${cardName(result.last_card)}.`),
    ),
    drawScores(game, result),
    html("footer", {}, ...(finished ? afterTheGame(game, visit) : afterTheHand(game, visit))),
  );
}

/**
 * What each seat was left with, and the score so far.
 * @param {Game} game
 * @param {HandResult} result
 */
export function drawScores(game, result) {
  const isMatch = game.rules.hands_to_win > 1;
  const hasPoints = game.rules.leftover_points !== "none";
  const titles = ["Player", "Cards left", hasPoints && "Points", isMatch && "Hands"];
  const left = (/** @type {Seat} */ { seat }) => result.cards_left[seat];
  const onPoints = isOnPoints(game.rules);
  const ranked = game.seats.toSorted(
    (a, b) =>
      Number(b.seat === game.winner) - Number(a.seat === game.winner) ||
      (onPoints && a.points - b.points) ||
      b.hands_won - a.hands_won ||
      a.points - b.points ||
      left(a).length - left(b).length,
  );

  const rows = ranked.map((seat) => {
    const name = html("span", { class: "name" }, seatName(game, seat.seat));
    const cards = html("div", { class: "leftovers" }, ...sorted(left(seat)).map(drawCard));
    const scored = result.points[seat.seat];
    const added = (isMatch || onPoints) && scored > 0 && html("small", {}, ` +${scored}`);
    return html(
      "tr",
      { class: seat.seat === (game.winner ?? result.winner) && "winner" },
      html("th", { scope: "row" }, html("div", {}, drawAvatar(seat), name)),
      html("td", {}, left(seat).length ? cards : "Out"),
      hasPoints && html("td", { class: "points" }, String(seat.points), added),
      isMatch && html("td", {}, drawWins(game, seat)),
    );
  });
  const head = html(
    "tr",
    {},
    ...titles.map((title) => title && html("th", { scope: "col" }, title)),
  );
  return html("table", { class: "scores" }, html("thead", {}, head), html("tbody", {}, ...rows));
}

const PRIMARY = { class: "button primary", "data-focus": true };

const newGame = () => html("a", { class: "button", href: "#" }, "New game");

/**
 * @param {Game} game
 * @param {Visit} visit
 */
function afterTheHand(game, visit) {
  const deserted = !game.auto_deal && game.seats.every((seat) => seat.bot);
  if (deserted) return [html("p", {}, "Only bots are left, and they do not deal."), newGame()];
  if (game.you === null || game.auto_deal) return [html("p", {}, "Waiting for the next deal.")];
  return [button("Deal the next hand", () => visit.deal(game), PRIMARY)];
}

/**
 * @param {Game} game
 * @param {Visit} visit
 */
function afterTheGame({ you, next_game_id: next }, visit) {
  if (you !== null) {
    return [
      button(next ? "Join the rematch" : "Rematch", () => visit.rematch(), PRIMARY),
      newGame(),
    ];
  }
  return [next && html("a", { ...PRIMARY, href: addressOf(next) }, "Watch the rematch"), newGame()];
}
