/** Questions about a view that several screens ask. */

/** @import { Game, GameEvent, HouseRules, Seat } from "../client/types.js" */

/** How long a table waits for someone before the others may go on. */
export const PATIENCE_SECONDS = 60;
/** How long a player may be disconnected before a bot covers. */
export const ABSENCE_SECONDS = 30;

/** @param {HouseRules} rules */
export const isOnPoints = (rules) => Boolean(rules.hands_to_play || rules.points_limit);

/**
 * Whether a game can have more than one hand.
 * @param {HouseRules} rules
 */
export const isMatch = (rules) => rules.hands_to_win > 1 || isOnPoints(rules);

/** @param {Game} game */
export const openSeats = (game) => game.seats.filter((seat) => seat.open).length;

/**
 * How many seats hold up a deal: the open ones, and the reserved ones.
 * @param {Game} game
 */
export const emptySeats = (game) => game.seats.filter((seat) => seat.open || seat.reserved).length;

/**
 * The seats that a person has taken, and has not resigned.
 * @param {Game} game
 */
export const peopleIn = (game) =>
  game.seats.filter((seat) => !seat.bot && !seat.open && !seat.reserved && !seat.resigned);

/**
 * Whether the table is waiting for strangers, and will start by itself.
 * @param {Game} game
 */
export const isQueue = (game) =>
  game.you !== null && game.auto_deal && game.start_deadline !== null && openSeats(game) > 0;

/** @param {Game} game */
export const areYouInvited = (game) => Boolean(game.seats[game.you ?? -1]?.reserved);

/** @param {Game} game */
export const haveYouResigned = (game) => Boolean(game.seats[game.you ?? -1]?.resigned);

/** @param {Game} game */
export const isAgainstBots = (game) =>
  game.you !== null && game.seats.every((seat) => seat.bot || seat.seat === game.you);

/** @param {Game} game */
export const areYouAway = (game) => Boolean(game.seats[game.you ?? -1]?.away);

/** @param {Game} game */
export const isYourTurn = (game) =>
  game.turn !== null && game.turn === game.you && !areYouAway(game) && !haveYouResigned(game);

/** @param {Game} game */
export function isPaused(game) {
  const people = peopleIn(game);
  return people.length > 0 && people.every((seat) => seat.away);
}

/**
 * Whether an event gave another person's seat to a bot.
 * @param {GameEvent} event
 * @param {Game} before
 * @param {Game} after
 */
export function hasLeftToABot({ type, seat }, before, after) {
  if (type !== "seat_changed" || seat === null || seat === before.you) return false;
  return Boolean(after.seats[seat].bot) && !before.seats[seat].bot && !before.seats[seat].open;
}

/**
 * Whether an event opened a seat that was reserved.
 * @param {GameEvent} event
 * @param {Game} before
 */
export const hasDeclined = ({ type, seat, occupant }, before) =>
  type === "seat_changed" && occupant.open && before.seats[seat].reserved;

/**
 * Whether a bot has been playing a person's cards.
 * @param {Seat} seat
 */
export const isPlayedByBot = ({ resigned, away, missed_turns }) =>
  resigned || (away && missed_turns > 0);

/**
 * Whether nobody has dealt or moved between two views. Seats may have changed.
 * @param {Game} one
 * @param {Game} other
 */
export const isSamePosition = (one, other) =>
  one.hand_number === other.hand_number && one.moves.length === other.moves.length;
