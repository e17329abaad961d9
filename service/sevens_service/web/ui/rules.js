/** One game's rules, in words. */

import { isMatch, isOnPoints } from "../play/situation.js";
import { duration, t } from "../texts/texts.js";
import { cardName } from "./words.js";

/** @import { Game, HouseRules } from "../client/types.js" */
/** @typedef {Pick<Game, "rules" | "turn_seconds" | "auto_pass" | "absence_seconds" | "ranked">} Options */

const MOST_HANDS = 50;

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
  absence_seconds: null,
  ranked: false,
};

/**
 * Each house rule in force, in a few words.
 * @param {Options} options
 * @param {{isBrief?: boolean}} [style] Brief, it leaves out an opening card that is the usual one.
 */
export function houseRules({ rules, turn_seconds, auto_pass, ranked }, { isBrief = false } = {}) {
  const namesCard = !isBrief || rules.opening_card !== PLAIN_GAME.rules.opening_card;
  return [
    ranked && t("chip.ranked"),
    !isMatch(rules) && t("chip.oneHand"),
    rules.hands_to_win > 1 && t("chip.firstTo", { count: rules.hands_to_win }),
    isOnPoints(rules) && t("chip.fewestPoints"),
    rules.hands_to_play !== null && t("chip.hands", { count: rules.hands_to_play }),
    rules.points_limit !== null && t("chip.limit", { count: rules.points_limit }),
    namesCard && t("chip.opening", { card: cardName(rules.opening_card) }),
    rules.leftover_points === "cards" && t("chip.cards"),
    rules.leftover_points === "pips" && t("chip.pips"),
    rules.voluntary_passes > 0 && t("chip.passes", { count: rules.voluntary_passes }),
    turn_seconds !== null && t("chip.clock", { time: duration(turn_seconds) }),
    auto_pass && t("chip.autoPass"),
  ].filter((rule) => rule !== false);
}

/**
 * How to play, a step at a time.
 * @param {Options} options
 */
export function explanation({ rules, turn_seconds, auto_pass, absence_seconds, ranked }) {
  const absence = { time: duration(absence_seconds ?? 0) };
  return [
    t("rules.opening", { card: cardName(rules.opening_card) }),
    t("rules.turn"),
    t("rules.rows"),
    rules.voluntary_passes
      ? t("rules.freePasses", { count: rules.voluntary_passes })
      : t(auto_pass ? "rules.autoPass" : "rules.mustPlay"),
    turn_seconds !== null &&
      t(ranked ? "rules.clock.ranked" : "rules.clock", { time: duration(turn_seconds) }),
    absence_seconds !== null && t(ranked ? "rules.absence.ranked" : "rules.absence", absence),
    t(isMatch(rules) ? "rules.out.hand" : "rules.out.game"),
    rules.leftover_points !== "none" && scoring(rules),
    rules.hands_to_win > 1 && t("rules.firstTo", { count: rules.hands_to_win }),
    isOnPoints(rules) && endOnPoints(rules),
  ].filter((step) => step !== false);
}

/** @param {HouseRules} rules */
function scoring(rules) {
  const worth = t(rules.leftover_points === "cards" ? "rules.cards" : "rules.pips");
  return isOnPoints(rules) ? worth : `${worth} ${t("rules.pointsAside")}`;
}

/** @param {HouseRules} rules */
function endOnPoints({ hands_to_play, points_limit }) {
  const count = hands_to_play ?? MOST_HANDS;
  const end = points_limit
    ? t("rules.limit", { count, points: t("count.points", { count: points_limit }) })
    : t("rules.hands", { count });
  return `${end} ${t("rules.fewestPoints")}`;
}
