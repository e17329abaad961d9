/** Works out a record's scores and winner from its moves, and holds the record to them. */

import { RANKS, rankOf } from "../play/cards.js";
import { t } from "../texts/texts.js";
import { check, checkHand, positionsOf } from "./positions.js";

/** @import { Card, GameRecord } from "../client/types.js" */
/** @import { Position } from "./positions.js" */

/**
 * @typedef {object} Score One seat's.
 * @property {number} won
 * @property {number} points
 * @property {number} lastWon The number of the latest hand that it won, or 0.
 * @typedef {object} Outcome
 * @property {Position[][]} hands
 * @property {Score[][]} scores Before the first hand, and after each.
 * @property {number | null} winner The seat that won, whether or not a stand-in was playing it.
 */

/** The house rules that this page can apply. Under any other, it takes the record's word. */
const RULES = [
  "hands_to_win",
  "leftover_points",
  "opening_card",
  "voluntary_passes",
  "hands_to_play",
  "points_limit",
];
const MOST_HANDS_ON_POINTS = 50;
const ENDED_BY_RESIGNATION = 3;

/**
 * Throws `BadRecord` if the record contradicts its moves.
 * @param {GameRecord} record
 * @returns {Outcome}
 */
export function outcomeOf(record) {
  const { seats, rules } = record;
  const knowsRules = Object.keys(rules).every((rule) => RULES.includes(rule));
  const opening = rules.opening_card ?? "7D";
  const isResigned = record.format === ENDED_BY_RESIGNATION;
  const scores = [seats.map(() => ({ won: 0, points: 0, lastWon: 0 }))];
  /** @type {number | null} */
  let winner = null;

  const hands = record.hands.map((hand, played) => {
    const number = played + 1;
    checkHand(winner === null, number, t("bad.afterTheEnd"));
    const positions = positionsOf(hand, seats.length, opening, knowsRules, number);
    const { held } = positions[positions.length - 1];
    const out = held.findIndex((cards) => !cards.length);
    const mayBeCutShort = isResigned && played === record.hands.length - 1;
    checkHand(out >= 0 || mayBeCutShort, number, t("bad.unfinished"));
    checkHand((hand.winner ?? -1) === out, number, t("bad.handWinner"));
    const points = held.map((cards, seat) =>
      knowsRules ? (out < 0 ? 0 : pointsFor(cards, rules)) : Number(hand.points?.[seat]) || 0,
    );
    checkHand(String(hand.points) === String(points), number, t("bad.points"));
    scores.push(
      scores[played].map((score, seat) => ({
        won: score.won + Number(seat === out),
        points: score.points + points[seat],
        lastWon: seat === out ? played + 1 : score.lastWon,
      })),
    );
    if (knowsRules && out >= 0) winner = winnerAt(scores[played + 1], rules);
    return positions;
  });

  if (!knowsRules) winner = seats[record.winner ?? -1] ? record.winner : null;
  if (isResigned) {
    const staying = seats.flatMap((seat, number) => (seat.resigned ? [] : [number]));
    check(staying.length === 1, t("bad.resignation"));
    [winner] = staying;
  }
  const isUncredited = record.winner === null && faultOf(record, winner);
  check(record.winner === winner || isUncredited, t("bad.winner"));
  return { hands, scores, winner };
}

/**
 * In a tournament's record, where this seat's bot forfeited.
 * @param {GameRecord} record
 * @param {number | null} seat
 */
export const faultOf = ({ faults }, seat) =>
  Array.isArray(faults) ? faults.find((fault) => fault?.seat === seat) : undefined;

/**
 * @param {Card[]} cards
 * @param {GameRecord["rules"]} rules
 */
function pointsFor(cards, { leftover_points }) {
  if (leftover_points !== "pips") return leftover_points === "cards" ? cards.length : 0;
  return cards.reduce((sum, card) => sum + RANKS.indexOf(rankOf(card)) + 1, 0);
}

/**
 * The seat that has won the game at this score, if one has.
 * @param {Score[]} scores
 * @param {GameRecord["rules"]} rules
 */
function winnerAt(scores, { hands_to_win = 1, hands_to_play, points_limit }) {
  if (!hands_to_play && !points_limit) {
    const seat = scores.findIndex(({ won }) => won >= hands_to_win);
    return seat < 0 ? null : seat;
  }
  const played = scores.reduce((sum, { won }) => sum + won, 0);
  const isAtLimit = scores.some(({ points }) => points >= (points_limit ?? Infinity));
  if (!isAtLimit && played < (hands_to_play ?? MOST_HANDS_ON_POINTS)) return null;
  const [best] = [...scores].sort(
    (a, b) => a.points - b.points || b.won - a.won || b.lastWon - a.lastWon,
  );
  return scores.indexOf(best);
}
