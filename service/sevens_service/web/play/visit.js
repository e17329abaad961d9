/** Keeps the table up to date with a game. A `Visit` lasts until the player's token changes. */

import { Caller } from "../client/api.js";
import { Follower } from "../client/follow.js";
import { isNoSuchGame, isProblem } from "../client/http.js";
import { forgetGame, savedGame, saveGame } from "../client/storage.js";
import { notify, report } from "../ui/notices.js";
import { showFailure } from "../ui/screens.js";
import { Table } from "../ui/table.js";
import { Actions } from "./actions.js";
import { Playback } from "./playback.js";
import { followRematches } from "./rematches.js";
import { areYouAway, isAgainstBots } from "./situation.js";
import { noteIfSettled, recoverSeat } from "./your-games.js";

/** @import { Game, GameEvent } from "../client/types.js" */

const NEW_TOKEN = "new token";

/**
 * Shows a game until `signal` aborts.
 * @param {string} gameId
 * @param {AbortSignal} signal
 */
export async function visitGame(gameId, signal) {
  await recoverSeat(gameId, signal).catch((error) => signal.aborted || report(error));
  // Taking or losing a seat changes the token, and with it all that may be seen.
  while (!signal.aborted && (await new Visit(gameId, signal).run()) === NEW_TOKEN);
}

export class Visit {
  id;
  caller;
  follower;
  signal;
  /** Set while the player is giving up the seat. */
  isLeaving = false;
  #token;
  #actions;
  #table;
  #playback;
  #over = new AbortController();

  /**
   * @param {string} gameId
   * @param {AbortSignal} signal
   */
  constructor(gameId, signal) {
    this.id = gameId;
    this.signal = AbortSignal.any([signal, this.#over.signal]);
    this.#token = savedGame(gameId).seat;
    this.caller = new Caller(gameId, this.#token, this.signal);
    this.follower = new Follower(this.caller, (game, events) => this.#onNews(game, events));
    this.#actions = new Actions(this);
    this.#table = new Table(this.#actions, this.signal);
    this.#playback = new Playback((frame) => this.#table.show(frame), this.signal);
  }

  /** Resolves with the reason that the visit is over. */
  run() {
    addEventListener("storage", () => this.checkToken(), { signal: this.signal });
    this.follower.run(this.signal).catch((error) => this.#cannotFollow(error));
    return new Promise((resolve) => (this.signal.onabort = () => resolve(this.signal.reason)));
  }

  /** Starts again if this tab or another has taken a seat, or left one. */
  checkToken() {
    if (savedGame(this.id).seat !== this.#token) this.#over.abort(NEW_TOKEN);
  }

  /** The seat is no longer ours, so we go on as a spectator. */
  giveUpToken() {
    if (this.signal.aborted) return;
    if (savedGame(this.id).seat === this.#token) saveGame(this.id, { seat: undefined });
    const why = this.isLeaving ? "You have left your seat." : "Your seat has changed hands.";
    notify(`${why} You are now watching.`);
    this.#over.abort(NEW_TOKEN);
  }

  /**
   * @param {Game} game
   * @param {GameEvent[]} events
   */
  #onNews(game, events) {
    this.#playback.add(game, events);
    noteIfSettled(game);
    // With only bots for company, there is nobody to wait for.
    if (game.status === "waiting" && isAgainstBots(game)) this.#actions.deal(game);
    if (game.next_game_id) this.#watchRematch(game, events.length > 0);
  }

  /**
   * Tells the player how the rematch stands, and takes them there when its clock starts.
   * @param {Game} game
   * @param {boolean} isNew Whether it was called just now. If not, the player stays here.
   */
  #watchRematch(game, isNew) {
    /** @param {Game} rematch */
    const onNews = (rematch) => {
      this.#table.showRematch(rematch);
      const clockRuns = rematch.status === "playing" && rematch.turn_seconds !== null;
      if (isNew && clockRuns && rematch.you !== null && !areYouAway(rematch)) {
        notify("The rematch has begun, with a clock.");
        this.#actions.joinRematch();
      }
      isNew = rematch.status !== "playing";
    };
    // If the rematch cannot be followed, its button says why when it is pressed.
    followRematches(game, onNews, this.signal).catch(() => {});
  }

  /** @param {unknown} error */
  #cannotFollow(error) {
    if (this.signal.aborted) return;
    if (isProblem(error, "invalid_token")) return this.giveUpToken();
    this.#over.abort();
    if (isNoSuchGame(error)) forgetGame(this.id);
    showFailure(error);
  }
}
