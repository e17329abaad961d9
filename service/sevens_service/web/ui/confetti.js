/** A shower of suits, for the winner of a game. */

import { SUITS } from "../play/cards.js";
import { drawSuit } from "./card.js";
import { animate, html } from "./dom.js";

const PIECES = 48;

/** @param {HTMLElement} root */
export function throwConfetti(root) {
  const pieces = Array.from({ length: PIECES }, (_, piece) =>
    drawSuit(SUITS[piece % SUITS.length]),
  );
  root.append(html("div", { class: "confetti" }, ...pieces));
  for (const piece of pieces) {
    const x = between(0, 100);
    const from = `translate(${x}vw, 0) scale(${between(0.6, 1.3)})`;
    const to = `translate(${x + between(-12, 12)}vw, 110vh) rotate(${between(-1.5, 1.5)}turn)`;
    const timing = { duration: between(1800, 3200), delay: between(0, 900), easing: "ease-in" };
    animate(piece, [{ transform: from }, { transform: to }], timing);
  }
}

/**
 * @param {number} low
 * @param {number} high
 */
const between = (low, high) => low + Math.random() * (high - low);
