/** The game in English. */

import { rankOf, suitOf } from "../play/cards.js";

/** @import { Card, Game, GameEvent, Seat } from "../client/types.js" */

/** @type {Record<string, string>} */
const RANK_NAMES = { A: "ace", J: "jack", Q: "queen", K: "king" };
/** The seats' colours, in the order of style/seats.css. */
const COLOURS = ["Gold", "Teal", "Coral", "Indigo", "Plum", "Lime"];

export const BOTS = ["random", "heuristic", "expert"];

/** @param {string} text */
export const capitalised = (text) => text.charAt(0).toUpperCase() + text.slice(1);

/**
 * @param {number} count
 * @param {string} one
 */
export const counted = (count, one, many = `${one}s`) => `${count} ${count === 1 ? one : many}`;

/** @param {Card} card */
export const cardName = (card) => `${RANK_NAMES[rankOf(card)] ?? rankOf(card)} of ${suitOf(card)}`;

/**
 * Spells out the cards in one of the server's messages.
 * @param {string} text
 */
export const withCardNames = (text) =>
  capitalised(text.replace(/\b(10|[2-9AJQK])[CDHS]\b/g, (card) => `the ${cardName(card)}`));

/** @param {string} bot */
export const botName = (bot) => `${capitalised(bot)} bot`;

/**
 * @param {Game} game
 * @param {number} number
 */
export function seatName(game, number) {
  const { name, bot, open } = game.seats[number];
  if (open) return "Open seat";
  // Isolated, a right-to-left name cannot reorder the sentence around it.
  if (name?.trim()) return /^[ -~]*$/.test(name) ? name : `\u2068${name}\u2069`;
  if (number === game.you) return "You";
  return bot ? `${COLOURS[number]} bot` : `Player ${number + 1}`;
}

/**
 * A seat as the subject of a sentence.
 * @param {Game} game
 * @param {number} seat
 */
export const subject = (game, seat) => (seat === game.you ? "You" : seatName(game, seat));

/**
 * What a seat's name leaves unsaid.
 * @param {Game} game
 * @param {Seat} seat
 */
export function seatRole(game, seat) {
  if (seat.bot) return seat.name ? botName(seat.bot) : capitalised(seat.bot);
  return seat.seat === game.you && seat.name ? "You" : "";
}

/**
 * @param {Game} game
 * @param {GameEvent} event
 */
export function eventText(game, event) {
  const who = () => subject(game, event.seat) + (event.timed_out ? " ran out of time and" : "");
  switch (event.type) {
    case "dealt":
      return `${who()} dealt.`;
    case "played":
      return `${who()} played the ${cardName(event.card)}.`;
    case "passed":
      return `${who()} passed.`;
    case "seat_changed":
      if (event.occupant.open) return `Seat ${event.seat + 1} is open.`;
      if (event.occupant.bot) return `A bot took seat ${event.seat + 1}.`;
      return `${who()} took seat ${event.seat + 1}.`;
    case "rematched":
      return "A rematch has been called.";
    default:
      return "";
  }
}

/**
 * The heading and the hint above your hand.
 * @param {Game} game
 * @returns {[string, string]}
 */
export function turnText(game) {
  const { turn, legal_moves: legal } = game;
  if (turn === null) return ["", ""];
  if (turn !== game.you) return [`Waiting for ${seatName(game, turn)}`, ""];
  if (!legal.cards.length) return ["Your turn", legal.can_pass ? "Nothing fits, so pass." : ""];
  if (!game.moves.length) return ["Your turn", `Open with the ${cardName(legal.cards[0])}.`];
  return ["Your turn", legal.can_pass ? "Play a raised card, or pass." : "Play a raised card."];
}

/** @param {Game["rules"]} rules */
export const isOnPoints = (rules) => Boolean(rules.hands_to_play || rules.points_limit);

/**
 * Each house rule in force, in a few words.
 * @param {Game} game
 */
export function houseRules({ rules, turn_seconds, auto_pass }) {
  const passes = counted(rules.voluntary_passes, "free pass", "free passes");
  return [
    !isOnPoints(rules) &&
      (rules.hands_to_win > 1 ? `First to win ${rules.hands_to_win} hands` : "One hand"),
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

/** @param {number} seconds */
function duration(seconds) {
  if (seconds % 3600 === 0) return counted(seconds / 3600, "hour");
  return seconds % 60 === 0 ? counted(seconds / 60, "minute") : counted(seconds, "second");
}
