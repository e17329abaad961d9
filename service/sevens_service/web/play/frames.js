/**
 * Bots move inside the request that gives them the turn, so one answer can be many moves on.
 * This rebuilds the positions in between, from the events.
 */

import { movesBy, sorted, suitOf } from "./cards.js";

/** @import { Game, GameEvent } from "../client/types.js" */

/**
 * @typedef {object} Frame A position, and what led to it.
 * @property {Game} game
 * @property {GameEvent} [event]
 * @property {boolean} [isRebuilt] False for a view that the server sent.
 */

/**
 * A frame for each event. The last holds `latest` itself, and is the only one to offer moves.
 * @param {Game | undefined} before
 * @param {GameEvent[]} events
 * @param {Game} latest
 * @returns {Frame[]}
 */
export function framesBetween(before, events, latest) {
  // Only the latest deal can be rebuilt: a view tells nothing of your cards in an earlier one.
  const deals = events.filter((event) => event.type === "dealt");
  if (!before || !events.length || deals.length > 1) return [{ game: latest }];

  let game = before;
  return events.map((event) => {
    game = event.seq === latest.version ? latest : after(event, game, latest);
    return { game, event, isRebuilt: game !== latest };
  });
}

/**
 * @param {GameEvent} event
 * @param {Game} before
 * @param {Game} latest
 */
function after(event, before, latest) {
  const game = structuredClone(event.type === "dealt" ? latest : before);
  const seat = game.seats[event.seat];
  game.version = event.seq;
  game.legal_moves = { cards: [], can_pass: false };
  game.turn_deadline = game.patience_deadline = null;

  switch (event.type) {
    case "seat_changed":
      Object.assign(seat, event.occupant);
      // An event does not say who is away, and after a drop its seat has another number.
      if (latest.seats.length === game.seats.length) {
        const { away, reserved, connected } = latest.seats[event.seat];
        Object.assign(seat, { away, reserved, connected });
      }
      break;
    case "resigned":
      Object.assign(seat, { resigned: true, away: false });
      break;
    case "dealt":
      takeBackMoves(game, before);
      break;
    case "played":
    case "passed":
      if (event.card) {
        game.layout[suitOf(event.card)].push(event.card);
        seat.cards &&= seat.cards.filter((card) => card !== event.card);
        seat.card_count--;
      }
      seat.missed_turns += Number(event.timed_out);
      game.moves.push(event.card ?? "pass");
      game.turn = seat.card_count ? (event.seat + 1) % game.seats.length : null;
      break;
    case "hand_ended":
      seat.hands_won++;
      for (const each of game.seats) each.points += event.result.points[each.seat];
      game.last_hand = event.result;
      // The server says when a game is over, since hands won need not decide it.
      game.status = "hand_over";
      if (latest.ended_by === "play" && event.hand_number === latest.hand_number) {
        Object.assign(game, { status: "finished", winner: latest.winner });
      }
      break;
    case "game_ended":
      Object.assign(game, { status: "finished", winner: event.seat, turn: null });
      game.ended_by = latest.ended_by;
      break;
  }
  return game;
}

/**
 * Turns a hand back to its deal, with the score from before it.
 * @param {Game} game
 * @param {Game} before
 */
function takeBackMoves(game, before) {
  for (const seat of game.seats) {
    const played = movesBy(game, seat.seat).filter((move) => move !== "pass");
    seat.cards &&= sorted([...seat.cards, ...played]);
    seat.card_count += played.length;
    seat.hands_won = before.seats[seat.seat].hands_won;
    seat.points = before.seats[seat.seat].points;
  }
  game.status = "playing";
  game.turn = game.opener;
  game.moves = [];
  game.layout = { clubs: [], diamonds: [], hearts: [], spades: [] };
  game.last_hand = before.last_hand;
  game.winner = game.ended_by = null;
}
