/** Draws a card. */

import { rankOf, suitOf } from "../play/cards.js";
import { COURTS, PIPS, RANK_PATHS, SUIT_PATHS } from "./art.js";
import { html, svg } from "./dom.js";
import { cardName } from "./words.js";

/** @import { Card, Suit } from "../client/types.js" */

/**
 * Draws a full face and a small one. The style sheet shows one, by the card's width.
 * @param {Card} card
 */
export function drawCard(card) {
  const [rank, suit] = [rankOf(card), suitOf(card)];
  const corner = () => [numeral(rank, -36, -51, 0.8), pip(suit, -36, -26, 0.8)];
  return html(
    "span",
    { class: `card ${suit}`, role: "img", "aria-label": cardName(card), "data-card": card },
    svg(
      "svg",
      { class: "full", viewBox: "-50 -70 100 140" },
      ...bothWays(corner),
      ...centre(rank, suit),
    ),
    svg(
      "svg",
      { class: "small", viewBox: "-20 -31 40 62" },
      numeral(rank, 0, -13, 0.85),
      pip(suit, 0, 15, 1.1),
    ),
  );
}

/**
 * The mark on an empty place in a row: its rank, or its suit for a 7.
 * @param {Card} card
 */
export function drawMark(card) {
  const rank = rankOf(card);
  const mark = rank === "7" ? pip(suitOf(card), 0, 0, 1.9) : numeral(rank, 0, 0, 0.7);
  return svg("svg", { class: "mark", viewBox: "-25 -25 50 50", "aria-hidden": "true" }, mark);
}

/** @param {Suit} suit */
export const drawSuit = (suit) =>
  svg("svg", { class: suit, viewBox: "-11 -11 22 22", "aria-hidden": "true" }, pip(suit, 0, 0, 1));

/**
 * @param {string} rank
 * @param {Suit} suit
 */
function centre(rank, suit) {
  if (rank === "A") return [svg("circle", { class: "halo", r: 27 }), pip(suit, 0, 0, 1.9)];
  if (rank in COURTS) {
    const figure = () => COURTS[rank].map(([paint, d]) => svg("path", { class: paint, d }));
    const frame = svg("rect", { class: "frame", x: -23, y: -58, width: 46, height: 116, rx: 3 });
    return [
      frame,
      ...bothWays(figure),
      svg("circle", { class: "skin", r: 8.5 }),
      pip(suit, 0, 0, 0.55),
    ];
  }
  /** @param {number[][]} places */
  const pips = (places) => places.map(([x, y]) => pip(suit, x, y, Number(rank) > 8 ? 0.86 : 0.98));
  return [...bothWays(() => pips(PIPS[rank].top)), ...pips(PIPS[rank].once)];
}

/** @param {() => SVGElement[]} half */
const bothWays = (half) => [...half(), svg("g", { transform: "rotate(180)" }, ...half())];

/**
 * @param {Suit} suit
 * @param {number} x
 * @param {number} y
 * @param {number} scale
 */
const pip = (suit, x, y, scale) =>
  svg("path", {
    class: "pip",
    d: SUIT_PATHS[suit],
    transform: `translate(${x} ${y}) scale(${scale})`,
  });

/**
 * @param {string} rank
 * @param {number} x
 * @param {number} y
 * @param {number} scale
 */
function numeral(rank, x, y, scale) {
  const transform = `translate(${x} ${y}) scale(${scale}) translate(-10 -14)`;
  return svg("path", { class: "numeral", d: RANK_PATHS[rank], transform });
}
