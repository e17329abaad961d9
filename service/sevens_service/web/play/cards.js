/** Cards, as the API writes them. */

/** @import { Card, Game, Suit } from "../client/types.js" */

export const RANKS = ["A", "2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K"];

/** Black and red by turns, so that neighbours are easy to tell apart. @type {Suit[]} */
export const SUITS = ["clubs", "diamonds", "spades", "hearts"];

/**
 * @param {string} rank
 * @param {Suit} suit
 */
export const cardOf = (rank, suit) => rank + suit[0].toUpperCase();

/** @param {Card} card */
export const rankOf = (card) => card.slice(0, -1);

/** @param {Card} card */
export const suitOf = (card) => SUITS["CDSH".indexOf(card.slice(-1))];

/**
 * The card next to this one on the side of the 7, which must be down first. A 7 has none.
 * @param {Card} card
 */
export function cardBefore(card) {
  const rank = RANKS.indexOf(rankOf(card));
  const step = Math.sign(RANKS.indexOf("7") - rank);
  return step ? cardOf(RANKS[rank + step], suitOf(card)) : null;
}

export const PACK = SUITS.flatMap((suit) => RANKS.map((rank) => cardOf(rank, suit)));

/** @param {Card[]} cards */
export const sorted = (cards) => PACK.filter((card) => cards.includes(card));

/**
 * One seat's cards and passes in this hand so far.
 * @param {Game} game
 * @param {number} seat
 */
export const movesBy = ({ moves, opener, seats }, seat) =>
  moves.filter((_, turn) => ((opener ?? 0) + turn) % seats.length === seat);
