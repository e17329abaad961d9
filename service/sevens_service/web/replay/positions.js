/**
 * Turns a record into the position after each move. A record may come from any file, so it is
 * checked as far as showing it needs. `sevens replay` checks the rest: passes and the seed.
 */

import { cardBefore, PACK, SUITS, suitOf } from "../play/cards.js";
import { t } from "../texts/texts.js";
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
 * @param {unknown} holds
 * @param {number} hand
 * @param {string} why
 * @returns {asserts holds}
 */
export function checkHand(holds, hand, why) {
  if (!holds) throw new BadRecord(t("bad.hand", { hand, why }));
}

/**
 * Throws `BadRecord` unless this has the shape of a record.
 * @param {any} record
 * @returns {asserts record is import("../client/types.js").GameRecord}
 */
export function checkShape(record) {
  const { format, seats, hands } = record ?? {};
  check(format && Array.isArray(seats) && Array.isArray(hands), t("bad.shape"));
  check(FORMATS.includes(format), t("bad.format"));
  check(seats.length >= 2 && seats.length <= 6, t("bad.seats"));
  const isText = (/** @type {unknown} */ value) => typeof (value ?? "") === "string";
  check(
    seats.every((seat) => seat && isText(seat.name) && isText(seat.bot)),
    t("bad.names"),
  );
  check(typeof (record.rules ?? 0) === "object", t("bad.rules"));
  check(hands.length > 0, t("bad.noHands"));
  check(hands.length <= MOST_HANDS, t("bad.manyHands"));
}

/**
 * The deal, and then the position after each move. Throws `BadRecord`.
 * @param {HandRecord} hand
 * @param {number} players
 * @param {Card} openingCard
 * @param {boolean} knowsRules Whether this page can tell which cards fit.
 * @param {number} number The hand's, from 1.
 */
export function positionsOf(hand, players, openingCard, knowsRules, number) {
  const { cards, moves } = hand ?? {};
  const isDealt = Array.isArray(cards) && cards.length === players && cards.every(Array.isArray);
  checkHand(isDealt, number, t("bad.deal"));
  const pack = cards.flat();
  const isWhole = pack.length === PACK.length && PACK.every((card) => pack.includes(card));
  checkHand(isWhole, number, t("bad.pack"));
  const hasMoves = Array.isArray(moves) && moves.length <= MOST_MOVES;
  checkHand(hasMoves, number, t("bad.moves"));
  const opening = moves[0] ?? openingCard;
  const opener = cards.findIndex((held) => held.includes(opening));
  checkHand(opener >= 0, number, t("bad.opening"));

  const positions = [positionAfter([], cards, opener)];
  moves.forEach((move, made) => {
    const { turn, held, legal_moves } = positions[made];
    const which = { move: made + 1 };
    checkHand(turn !== null, number, t("bad.moveAfterOut", which));
    if (move !== "pass") {
      checkHand(held[turn].includes(move), number, t("bad.moveNotHeld", which));
      const isLegal = !knowsRules || legal_moves.cards.includes(move);
      checkHand(isLegal, number, t("bad.moveDoesNotFit", { ...which, card: cardName(move) }));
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
  const before = cardBefore(card);
  return !before || laid.has(before);
}
