/**
 * Turns a record into the position after each move. A record may come from any file, so it is
 * checked as far as showing it needs. `sevens replay` checks the rest: passes and the seed.
 */

import { cardOf, PACK, RANKS, rankOf, SUITS, suitOf } from "../play/cards.js";
import { cardName } from "../ui/words.js";

/** @import { Card, Game, HandRecord } from "../client/types.js" */

/**
 * @typedef {object} Holdings
 * @property {Card[][]} held Each seat's cards.
 * @property {number | null} mover The seat that made the latest move.
 * @typedef {Holdings & Pick<Game, "layout" | "moves" | "turn" | "legal_moves">} Position
 */

const FORMATS = [1, 2, 3];
/** Six seats can pass five times for each card, and ten times each by choice. */
const MOST_MOVES = 1000;
const MOST_HANDS = 100;

export class BadRecord extends Error {}

/**
 * @param {unknown} holds
 * @param {string} otherwise
 * @returns {asserts holds}
 */
export function check(holds, otherwise) {
  if (!holds) throw new BadRecord(otherwise);
}

/**
 * Throws `BadRecord` unless this has the shape of a record.
 * @param {any} record
 * @returns {asserts record is import("../client/types.js").GameRecord}
 */
export function checkShape(record) {
  const { format, seats, hands } = record ?? {};
  check(format && Array.isArray(seats) && Array.isArray(hands), "It is not a game’s record.");
  check(FORMATS.includes(format), "Its format is newer than this page, which reads 1 to 3.");
  check(seats.length >= 2 && seats.length <= 6, "It does not have 2 to 6 seats.");
  const isText = (/** @type {unknown} */ value) => typeof (value ?? "") === "string";
  check(
    seats.every((seat) => seat && isText(seat.name) && isText(seat.bot)),
    "A seat’s name or bot is not text.",
  );
  check(typeof (record.rules ?? 0) === "object", "It has no house rules.");
  check(hands.length > 0, "No hand of this game has been finished yet.");
  check(hands.length <= MOST_HANDS, "It has more hands than any game can.");
}

/**
 * The deal, and then the position after each move. Throws `BadRecord`.
 * @param {HandRecord} hand
 * @param {number} players
 * @param {Card} openingCard
 * @param {boolean} knowsRules Whether this page can tell which cards fit.
 * @param {string} where What an error starts with.
 */
export function positionsOf(hand, players, openingCard, knowsRules, where) {
  const { cards, moves } = hand ?? {};
  const isDealt = Array.isArray(cards) && cards.length === players && cards.every(Array.isArray);
  check(isDealt, `${where} The deal does not have a list of cards for each seat.`);
  const pack = cards.flat();
  const isWhole = pack.length === PACK.length && PACK.every((card) => pack.includes(card));
  check(isWhole, `${where} The deal is not one pack of 52 cards.`);
  const hasMoves = Array.isArray(moves) && moves.length <= MOST_MOVES;
  check(hasMoves, `${where} Its moves are missing, or too many.`);
  const opening = moves[0] ?? openingCard;
  const opener = cards.findIndex((held) => held.includes(opening));
  check(opener >= 0, `${where} It does not open with a card.`);

  const positions = [positionAfter([], cards, opener)];
  moves.forEach((move, made) => {
    const { turn, held, legal_moves } = positions[made];
    const which = `${where} Move ${made + 1}`;
    check(turn !== null, `${which} comes after a seat has gone out.`);
    if (move !== "pass") {
      check(held[turn].includes(move), `${which} is not a card that the seat on turn holds.`);
      const isLegal = !knowsRules || legal_moves.cards.includes(move);
      check(isLegal, `${which}, the ${cardName(move)}, does not fit.`);
    }
    positions.push(positionAfter(moves.slice(0, made + 1), cards, opener));
  });
  if (!knowsRules) for (const { legal_moves } of positions) legal_moves.cards = [];
  positions[0].legal_moves.cards = [opening];
  return positions;
}

/**
 * @param {string[]} moves
 * @param {Card[][]} dealt
 * @param {number} opener
 * @returns {Position}
 */
function positionAfter(moves, dealt, opener) {
  const laid = new Set(moves);
  const held = dealt.map((cards) => cards.filter((card) => !laid.has(card)));
  const isOver = held.some((cards) => !cards.length);
  const turn = isOver ? null : (opener + moves.length) % dealt.length;
  const rows = SUITS.map((suit) => [suit, PACK.filter((c) => laid.has(c) && suitOf(c) === suit)]);
  const playable = turn === null ? [] : held[turn].filter((card) => fits(card, laid));
  return {
    held,
    moves,
    turn,
    mover: moves.length ? (opener + moves.length - 1) % dealt.length : null,
    layout: Object.fromEntries(rows),
    legal_moves: { cards: playable, can_pass: false },
  };
}

/**
 * A 7 always fits, and any other card once its neighbour on the side of the 7 is down.
 * @param {Card} card
 * @param {Set<string>} laid
 */
function fits(card, laid) {
  const rank = RANKS.indexOf(rankOf(card));
  const step = Math.sign(RANKS.indexOf("7") - rank);
  return !step || laid.has(cardOf(RANKS[rank + step], suitOf(card)));
}
