/** One game's rules, in words. */

import { isMatch, isOnPoints } from "../play/situation.js";
import { cardName, counted } from "./words.js";

/** @import { Game, HouseRules } from "../client/types.js" */
/** @typedef {Pick<Game, "rules" | "turn_seconds" | "auto_pass">} Options */

/** @type {Options} */
export const PLAIN_GAME = {
  rules: {
    hands_to_win: 1,
    leftover_points: "none",
    opening_card: "7D",
    voluntary_passes: 0,
    hands_to_play: null,
    points_limit: null,
  },
  turn_seconds: null,
  auto_pass: false,
};

/**
 * Each house rule in force, in a few words.
 * @param {Options} options
 */
export function houseRules({ rules, turn_seconds, auto_pass }) {
  const passes = counted(rules.voluntary_passes, "free pass", "free passes");
  return [
    !isMatch(rules) && "One hand",
    rules.hands_to_win > 1 && `First to win ${rules.hands_to_win} hands`,
    isOnPoints(rules) && "Fewest points wins",
    rules.hands_to_play !== null && `Ends after ${counted(rules.hands_to_play, "hand")}`,
    rules.points_limit !== null && `Ends when someone has ${counted(rules.points_limit, "point")}`,
    `The ${cardName(rules.opening_card)} opens`,
    rules.leftover_points === "cards" && "A point for each card left",
    rules.leftover_points === "pips" && "Cards left score their rank",
    rules.voluntary_passes > 0 && `${passes} a hand`,
    turn_seconds !== null && `${duration(turn_seconds)} a turn`,
    auto_pass && "Forced passes are automatic",
  ].filter((rule) => rule !== false);
}

/**
 * How to play, a step at a time.
 * @param {Options} options
 */
export function explanation({ rules, turn_seconds, auto_pass }) {
  const forced = `If you cannot play, ${auto_pass ? "the table passes for you" : "you pass"}.`;
  const times = ["once", "twice"][rules.voluntary_passes - 1] ?? `${rules.voluntary_passes} times`;
  return [
    `Whoever holds the ${cardName(rules.opening_card)} opens with it.`,
    "On your turn, play one card: a 7, or the next card at either end of its suit’s row.",
    "Rows run down to the ace and up to the king.",
    rules.voluntary_passes
      ? `${forced} You may also pass by choice, ${times} a hand, but not on the opening turn.`
      : `If you can play, you must. ${forced}`,
    turn_seconds !== null && `After ${duration(turn_seconds)}, a bot plays your turn for you.`,
    `The first to run out of cards wins the ${isMatch(rules) ? "hand" : "game"}.`,
    rules.leftover_points !== "none" && scoring(rules),
    rules.hands_to_win > 1 && `The first to win ${rules.hands_to_win} hands wins the game.`,
    isOnPoints(rules) && endOnPoints(rules),
  ].filter((step) => step !== false);
}

/** @param {HouseRules} rules */
function scoring(rules) {
  const worth =
    rules.leftover_points === "cards"
      ? "a point for each card that they still hold"
      : "the ranks of the cards that they still hold, from 1 for an ace to 13 for a king";
  const use = isOnPoints(rules) ? "" : " Fewer is better, but points do not decide the game.";
  return `The others score ${worth}.${use}`;
}

/** @param {HouseRules} rules */
function endOnPoints({ hands_to_play, points_limit }) {
  const hands = `after ${counted(hands_to_play ?? 50, "hand")}`;
  const end = points_limit
    ? `with the hand in which someone reaches ${counted(points_limit, "point")}, or ${hands}`
    : hands;
  return `The game ends ${end}. The fewest points win, and a tie goes to whoever won more hands.`;
}

/** @param {number} seconds */
function duration(seconds) {
  if (seconds % 3600 === 0) return counted(seconds / 3600, "hour");
  return seconds % 60 === 0 ? counted(seconds / 60, "minute") : counted(seconds, "second");
}
