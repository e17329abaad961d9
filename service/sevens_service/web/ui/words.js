/** The game in English. */

import { rankOf, suitOf } from "../play/cards.js";
import { areYouAway, hasLeftToABot, isPaused } from "../play/situation.js";

/** @import { Card, Game, GameEvent, Occupant, Seat } from "../client/types.js" */
/** @typedef {{seats: Occupant[], you: number | null}} Company A game's seats, or a record's. */

/** @type {Record<string, string>} */
const RANK_NAMES = { A: "ace", J: "jack", Q: "queen", K: "king" };
/** The seats' colours, in the order of style/seats.css. */
const COLOURS = ["Gold", "Teal", "Coral", "Indigo", "Plum", "Lime"];

export const NO_SEAT_IN_REMATCH = "You have no seat in this rematch.";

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
 * @param {Company} game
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
 * @param {Company} game
 * @param {number} seat
 */
export const subject = (game, seat) => (seat === game.you ? "You" : seatName(game, seat));

/**
 * The label under a seat's name: Away, the kind of bot, or You.
 * @param {Company} game
 * @param {Occupant & {seat: number, away?: boolean, reserved?: boolean, resigned?: boolean}} seat
 */
export function seatRole(game, seat) {
  if (seat.reserved) return "Invited";
  if (seat.resigned) return "Resigned";
  if (seat.away) return "Away";
  if (seat.bot) return seat.name ? botName(seat.bot) : capitalised(seat.bot);
  return seat.seat === game.you && seat.name ? "You" : "";
}

/**
 * @param {GameEvent} event
 * @param {Game} before
 * @param {Game} game
 */
export function eventText(event, before, game) {
  const { seat } = event;
  switch (event.type) {
    case "dealt":
      return `${subject(game, seat)} dealt.`;
    case "played":
    case "passed": {
      const did = moveText(event.card ?? "pass");
      const { away, resigned } = game.seats[seat];
      if (!event.timed_out && !resigned) return `${subject(game, seat)} ${did}.`;
      if (!away && !resigned) return `${subject(game, seat)} ran out of time and ${did}.`;
      return `A bot ${did} for ${seat === game.you ? "you" : seatName(game, seat)}.`;
    }
    case "seat_changed":
      if (hasLeftToABot(event, before, game)) {
        return `${seatName(before, seat)} has left, and a bot has taken the seat.`;
      }
      return seatChangeText(game, game.seats[seat], before.seats[seat]);
    case "resigned":
      return `${subject(game, seat)} resigned.`;
    case "clock_restarted":
      return "The server was away, so this turn’s clock has started again.";
    default:
      return "";
  }
}

/** @param {string} move A card, or `pass`. */
export const moveText = (move) => (move === "pass" ? "passed" : `played the ${cardName(move)}`);

/**
 * @param {Game} game
 * @param {Seat} now
 * @param {Seat} before
 */
function seatChangeText(game, now, before) {
  const who = subject(game, now.seat);
  const is = now.seat === game.you ? "are" : "is";
  if (now.open) return `Seat ${now.seat + 1} is open.`;
  if (now.bot) return `A bot took seat ${now.seat + 1}.`;
  if (before.open || before.bot || before.reserved) return `${who} took seat ${now.seat + 1}.`;
  if (now.away !== before.away) return `${who} ${is} ${now.away ? "away" : "back"}.`;
  return "";
}

/**
 * The heading and the advice above your hand.
 * @param {Game} game
 * @returns {[string, string]}
 */
export function turnText(game) {
  const { turn, legal_moves: legal } = game;
  if (turn === null) return ["", ""];
  if (areYouAway(game)) {
    return ["You are away", isPaused(game) ? "The game is waiting." : "A bot is playing for you."];
  }
  if (isPaused(game)) return ["Paused", "Every player is away."];
  if (turn !== game.you) return [`Waiting for ${seatName(game, turn)}`, ""];
  if (!legal.cards.length) return ["Your turn", legal.can_pass ? "Nothing fits, so pass." : ""];
  if (!game.moves.length) return ["Your turn", `Open with the ${cardName(legal.cards[0])}.`];
  return ["Your turn", legal.can_pass ? "Play a raised card, or pass." : "Play a raised card."];
}

/** @param {number} seconds */
export function timeLeft(seconds) {
  if (seconds < 100) return counted(Math.ceil(seconds), "second");
  const [size, unit] = seconds < 6000 ? [60, "minute"] : [3600, "hour"];
  return counted(Math.round(seconds / size), unit);
}
