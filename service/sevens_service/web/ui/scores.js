/** The score sheet: what each seat was left with, and the score so far. */

import { sorted } from "../play/cards.js";
import { isMatch, isOnPoints } from "../play/situation.js";
import { number, t } from "../texts/texts.js";
import { drawCard } from "./card.js";
import { html } from "./dom.js";
import { drawAvatar, drawWins } from "./seats.js";
import { about, playerName } from "./words.js";

/** @import { Game, HandResult, Seat } from "../client/types.js" */

/**
 * @param {Game} game
 * @param {HandResult} result
 */
export function drawScores(game, result) {
  const hasPoints = game.rules.leftover_points !== "none";
  const hasTotal = hasPoints && isMatch(game.rules);
  const hasWins = game.rules.hands_to_win > 1;
  const titles = [
    t("scores.player"),
    t("scores.cardsLeft"),
    hasPoints && t(hasTotal ? "scores.thisHand" : "scores.points"),
    hasTotal && t("scores.total"),
    hasWins && t("scores.handsWon"),
  ];
  /** @type {(column: number, content: Node | string) => HTMLElement} */
  const cell = (column, content) => html("td", { "data-title": titles[column] }, content);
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
    const who = seat.resigned
      ? about("seat.covered", game, seat.seat)
      : playerName(game, seat.seat);
    const name = html("span", { class: "name" }, who);
    const cards = html("div", { class: "leftovers" }, ...sorted(left(seat)).map(drawCard));
    return html(
      "tr",
      { class: seat.seat === (game.winner ?? result.winner) && "winner" },
      html("th", { scope: "row" }, html("div", {}, drawAvatar({ ...seat, connected: null }), name)),
      cell(1, left(seat).length ? cards : t("scores.out")),
      hasPoints && cell(2, number(result.points[seat.seat])),
      hasTotal && cell(3, html("b", { class: "total" }, number(seat.points))),
      hasWins && cell(4, drawWins(game, seat)),
    );
  });
  const head = html(
    "tr",
    {},
    ...titles.map((title) => title && html("th", { scope: "col" }, title)),
  );
  return html("table", { class: "scores" }, html("thead", {}, head), html("tbody", {}, ...rows));
}
