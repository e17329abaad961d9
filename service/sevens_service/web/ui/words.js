/** Puts a game into words, from the texts of the chosen language. */

import { rankOf, suitOf } from "../play/cards.js";
import {
  areYouAway,
  hasDeclined,
  hasLeftToABot,
  haveYouResigned,
  isPaused,
  isPlayedByBot,
} from "../play/situation.js";
import { duration, isKey, number, t } from "../texts/texts.js";

/** @import { BotName, Card, Game, GameEvent, Occupant, Seat } from "../client/types.js" */
/** @import { Key } from "../texts/texts.js" */
/** @typedef {{seats: Occupant[], you: number | null}} Company A game's seats, or a record's. */

/** The seats' colours, in the order of style/seats.css. */
const COLOURS = /** @type {const} */ (["gold", "teal", "coral", "indigo", "plum", "lime"]);
/** The narrowest plaque shows about so many letters of a name. */
const SHOWN_LETTERS = 4;

/** @type {BotName[]} */
export const BOTS = ["random", "heuristic", "expert"];

/** @param {Card} card */
export function cardName(card) {
  const key = `rank.${rankOf(card)}`;
  const rank = isKey(key) ? t(key) : Number(rankOf(card));
  return t("card", { rank, suit: t(`suit.${suitOf(card)}`) });
}

/** @param {string} bot One that is newer than this page goes by the API's name. */
export function botKind(bot) {
  const key = `bot.${bot}`;
  return isKey(key) ? t(key) : bot;
}

/** @param {string} bot */
export const botName = (bot) => t("seat.bot", { kind: botKind(bot) });

/**
 * Isolated, a right-to-left name cannot reorder the sentence around it.
 * @param {string} name
 */
const isolated = (name) => (/^[ -~]*$/.test(name) ? name : `\u2068${name}\u2069`);

/**
 * @param {Company} game
 * @param {number} seat
 */
export function seatName(game, seat) {
  const { name, bot, open } = game.seats[seat];
  if (open) return t("seat.open");
  if (name?.trim()) return isolated(name);
  if (seat === game.you) return t("seat.you");
  return bot ? t(`seat.bot.${COLOURS[seat]}`) : t("seat.player", { seat: seat + 1 });
}

/**
 * A seat's name, with its number if another has the same. Where there is no room for all of it and
 * another starts alike, it skips to what tells them apart.
 * @param {Company} game
 * @param {number} seat
 * @returns {{whole: string, short: string}}
 */
export function distinctName(game, seat) {
  const name = seatName(game, seat);
  const others = game.seats.flatMap(({ open }, place) =>
    open || place === seat ? [] : [seatName(game, place)],
  );
  const whole = others.includes(name) ? `${number(seat + 1)}: ${name}` : name;
  /** @param {string} text */
  const lettersOf = (text) => [...text.replace(/[\u2068\u2069]/g, "")];
  const own = lettersOf(name);
  const alike = Math.max(
    ...others.map(lettersOf).map((other) => own.findIndex((letter, at) => letter !== other[at])),
  );
  if (whole !== name || alike < SHOWN_LETTERS) return { whole, short: whole };
  const word = own.findLastIndex((letter, at) => at < alike && /[\s\p{P}]/u.test(letter)) + 1;
  return {
    whole,
    short: isolated(`${own[0]}…${own.slice(alike - word < 3 ? word : alike).join("")}`),
  };
}

/**
 * Whoever is playing a seat's cards. A bot is never called by a person's name alone.
 * @param {Company} game
 * @param {number} seat
 */
export function playerName(game, seat) {
  const { name, bot } = game.seats[seat];
  return bot && name?.trim() ? t("seat.namedBot", { name: isolated(name) }) : seatName(game, seat);
}

/**
 * A sentence about a seat. The text `KEY.you` is for the reader's own.
 * @param {{[K in Key]: K extends `${infer Stem}.you` ? Stem & Key : never}[Key]} key
 * @param {Company} game
 * @param {number} seat
 * @param {Record<string, string | number>} [values]
 */
export const about = (key, game, seat, values) =>
  seat === game.you ? t(`${key}.you`, values) : t(key, { name: playerName(game, seat), ...values });

/**
 * The label under a seat's name.
 * @param {Company} game
 * @param {Occupant & Partial<Seat> & {seat: number}} seat
 */
export function seatRole(game, seat) {
  if (seat.reserved) return t("role.invited");
  if (seat.resigned) return t("role.resigned");
  if (seat.away) return t("role.away");
  if (seat.bot) return seat.name ? botName(seat.bot) : botKind(seat.bot);
  if (seat.seat === game.you) return seat.name ? t("seat.you") : "";
  return seat.connected === false ? t("role.offline") : "";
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
      return about("event.dealt", game, seat);
    case "played":
    case "passed": {
      const { away, resigned } = game.seats[seat];
      const isCovered = resigned || (away && event.timed_out);
      const how = isCovered ? ".covered" : event.timed_out ? ".late" : "";
      return about(`event.${event.type}${how}`, game, seat, {
        card: event.card && cardName(event.card),
      });
    }
    case "seat_changed":
      if (hasLeftToABot(event, before, game))
        return t("event.left", { name: seatName(before, seat) });
      if (hasDeclined(event, before)) return t("event.declined", { name: seatName(before, seat) });
      return seatChangeText(game, game.seats[seat], before.seats[seat]);
    case "resigned":
      return about("event.resigned", game, seat);
    case "clock_restarted":
      return t("event.clockRestarted");
    default:
      return "";
  }
}

/**
 * @param {Game} game
 * @param {Seat} now
 * @param {Seat} before
 */
function seatChangeText(game, now, before) {
  const seat = now.seat + 1;
  if (now.open) return t("event.opened", { seat });
  if (now.bot) return t("event.botSat", { seat });
  if (now.reserved) return "";
  if (before.open || before.bot || before.reserved)
    return about("event.sat", game, now.seat, { seat });
  if (now.away !== before.away)
    return about(now.away ? "event.away" : "event.back", game, now.seat);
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
  if (areYouAway(game)) return [t("turn.away"), t(isPaused(game) ? "turn.waits" : "turn.covered")];
  if (isPaused(game)) return [t("turn.paused"), t("turn.allAway")];
  if (haveYouResigned(game)) return [t("turn.resigned"), ""];
  if (turn !== game.you) {
    const { connected, away, resigned } = game.seats[turn];
    const isGone = connected === false && !away && !resigned;
    const time = duration(game.absence_seconds ?? 0);
    const advice = isGone ? t(game.ranked ? "turn.offline.ranked" : "turn.offline", { time }) : "";
    return [t("turn.theirs", { name: playerName(game, turn) }), advice];
  }
  const yours = t("turn.yours");
  if (!legal.cards.length) return [yours, legal.can_pass ? t("turn.mustPass") : ""];
  if (!game.moves.length) return [yours, t("turn.open", { card: cardName(legal.cards[0]) })];
  return [yours, t(legal.can_pass ? "turn.playOrPass" : "turn.play")];
}

/**
 * Who has won, in a finished game or hand. A bot's win is the bot's, whoever's seat it has.
 * @param {Game} game
 */
export function winnerText(game) {
  // On points, the game need not go to the winner of its last hand.
  const winner = game.winner ?? game.last_hand?.winner ?? 0;
  const isCovered = isPlayedByBot(game.seats[winner]) && game.ended_by !== "resignation";
  const prize = game.status === "finished" ? "game" : "hand";
  return about(`result.${prize}${isCovered ? ".covered" : ""}`, game, winner, {
    hand: game.hand_number,
  });
}
