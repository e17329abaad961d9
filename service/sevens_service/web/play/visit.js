/** One stay at one game, with one token: what is shown, and what the player's choices do. */

import { Caller } from "../client/api.js";
import { Follower } from "../client/follow.js";
import { isProblem } from "../client/http.js";
import { forgetGame, saveName, saveTokens, tokensFor } from "../client/storage.js";
import { notify, report } from "../ui/notices.js";
import { showDeadEnd } from "../ui/screens.js";
import { Table } from "../ui/table.js";
import { addressOf } from "./address.js";
import { Playback } from "./playback.js";

/** @import { Game, Occupant } from "../client/types.js" */

const NEW_TOKEN = "new token";

/**
 * Shows a game until `signal` aborts.
 * @param {string} gameId
 * @param {AbortSignal} signal
 */
export async function visitGame(gameId, signal) {
  // Taking or losing a seat changes the token, and with it all that may be seen.
  while ((await new Visit(gameId, signal).run()) === NEW_TOKEN);
}

export class Visit {
  #id;
  #tokens;
  #caller;
  #follower;
  #signal;
  #over = new AbortController();
  #leaving = false;

  /**
   * @param {string} gameId
   * @param {AbortSignal} signal
   */
  constructor(gameId, signal) {
    this.#id = gameId;
    this.#tokens = tokensFor(gameId);
    this.#signal = AbortSignal.any([signal, this.#over.signal]);
    this.#caller = new Caller(gameId, this.#tokens.seat, this.#signal);

    const table = new Table(this, this.#signal);
    const playback = new Playback((frame) => table.show(frame), this.#signal);
    this.#follower = new Follower(this.#caller, (game, events) => {
      playback.add(game, events);
      if (needsOnlyYourDeal(game)) this.deal(game);
      // So that any link to the rematch leads to our seat in it.
      if (game.next_game_id && game.you !== null)
        this.#try(() => this.#enterRematch(), "seat_taken");
    });
  }

  get isHost() {
    return Boolean(this.#tokens.host);
  }

  /** Resolves with the reason that the visit is over. */
  run() {
    const followOtherTabs = () => this.#tokenIsCurrent() || this.#over.abort(NEW_TOKEN);
    addEventListener("storage", followOtherTabs, { signal: this.#signal });
    this.#follower.run(this.#signal).catch((error) => this.#cannotFollow(error));
    return new Promise((resolve) => (this.#signal.onabort = () => resolve(this.#signal.reason)));
  }

  /**
   * @param {string} move
   * @param {Game} seen
   * @returns {Promise<boolean>} Whether it was made.
   */
  move(move, seen) {
    return this.#try(async () =>
      this.#follower.accept(await this.#caller.move(move, seen.version)),
    );
  }

  /** @param {Game} seen */
  deal(seen) {
    const deal = async () => this.#follower.accept(await this.#caller.deal(seen.version));
    // When two seats race to deal, the loser has what it wanted.
    return this.#try(deal, "stale_version", "hand_in_play");
  }

  /** @param {string | null} name */
  join(name) {
    return this.#try(async () => {
      saveName(name);
      const { token } = await this.#caller.join(name);
      saveTokens(this.#id, { seat: token });
      this.#over.abort(NEW_TOKEN);
    });
  }

  /**
   * @param {number} seat
   * @param {Partial<Occupant>} successor
   */
  async leave(seat, successor) {
    this.#leaving = true;
    const left = await this.#try(() => this.#caller.updateSeat(seat, successor));
    if (left) this.#giveUpToken();
    this.#leaving = false;
  }

  /**
   * As the host, fills an open seat or an absent player's.
   * @param {number} seat
   * @param {string} bot
   * @param {Game} [seen] With it, someone who has joined since keeps the seat.
   */
  seatBot(seat, bot, seen) {
    const changes = { bot, expected_version: seen?.version };
    // The answer is the host's view, with every hand in it, so it is never shown.
    return this.#try(() => this.#host().updateSeat(seat, changes));
  }

  rematch() {
    return this.#try(async () => location.assign(addressOf(await this.#enterRematch())));
  }

  /** Calls the rematch, unless someone has, keeps our tokens for it, and returns its id. */
  async #enterRematch() {
    const { game, token } = await this.#caller.rematch();
    saveTokens(game.id, { seat: token });
    if (this.isHost) saveTokens(game.id, { host: (await this.#host().rematch()).token });
    return game.id;
  }

  #host() {
    return new Caller(this.#id, this.#tokens.host, this.#signal);
  }

  /**
   * @param {() => Promise<unknown>} write
   * @param {...string} harmless Codes not worth a word.
   */
  async #try(write, ...harmless) {
    try {
      await write();
      return true;
    } catch (error) {
      if (!this.#signal.aborted && !isProblem(error, ...harmless)) report(error);
      return false;
    }
  }

  /** @param {unknown} error */
  #cannotFollow(error) {
    if (this.#signal.aborted) return;
    if (isProblem(error, "invalid_token")) return this.#giveUpToken();
    this.#over.abort();
    if (isProblem(error, "game_not_found", "not_found")) {
      forgetGame(this.#id);
      showDeadEnd(
        "No such table",
        "This game has expired or was deleted, or the link is cut short.",
      );
    } else {
      showDeadEnd("This table cannot be shown", /** @type {Error} */ (error).message);
    }
  }

  /** Another tab of this browser may have taken a seat, or left ours. */
  #tokenIsCurrent() {
    return tokensFor(this.#id).seat === this.#tokens.seat;
  }

  #giveUpToken() {
    if (this.#tokenIsCurrent()) saveTokens(this.#id, { seat: undefined });
    const why = this.#leaving ? "You have left your seat." : "Your seat has changed hands.";
    notify(`${why} You are now watching.`);
    this.#over.abort(NEW_TOKEN);
  }
}

/**
 * With only bots for company, there is nobody to wait for.
 * @param {Game} game
 */
const needsOnlyYourDeal = (game) =>
  game.status === "waiting" &&
  game.you !== null &&
  game.seats.every((seat) => seat.bot || seat.seat === game.you);
