/**
 * Keeps up with a game, by long polling.
 *
 * An `EventSource` on `/stream` would bring the events too. A long poll can also show a token,
 * so it brings your own cards, tells why it was refused, and goes on to hear of a rematch.
 */

import { isProblem } from "./http.js";
import { sleep } from "./sleep.js";
import { withSpareConnection } from "./spare-connection.js";

/** @import { Caller } from "./api.js" */
/** @import { Game, GameEvent } from "./types.js" */

const WAIT_SECONDS = 25;
const POLL_MS = 1500;
/** After a longer absence, nobody wants to watch all that they missed. */
const MOST_EVENTS = 150;
/** Each of these makes the wait in progress the wrong one. */
const INTERRUPTIONS = ["visibilitychange", "online", "offline"];

export class Follower {
  #caller;
  #onNews;
  #version = -1;
  #reported = Promise.resolve();

  /**
   * @param {Caller} caller
   * @param {(game: Game, events: GameEvent[]) => void} onNews Gets each newer view, in order,
   *   with the events that led to it, or with none on arrival and after a long absence.
   */
  constructor(caller, onNews) {
    this.#caller = caller;
    this.#onNews = onNews;
  }

  /**
   * Runs until nothing more can happen. Rejects if it is refused.
   * @param {AbortSignal} signal
   */
  async run(signal) {
    let game = await this.#caller.getGame();
    await this.accept(game);
    while (!game.next_game_id) {
      game = await this.#nextView(signal);
      await this.accept(game);
    }
  }

  /**
   * Takes a view from a poll or from a write, whichever is first.
   * @param {Game} game
   */
  accept(game) {
    this.#reported = this.#reported.then(async () => {
      const missed = game.version - this.#version;
      if (missed <= 0) return;
      const worthShowing = this.#version >= 0 && missed <= MOST_EVENTS;
      const events = worthShowing ? await this.#caller.listEvents(this.#version, missed) : [];
      this.#version = game.version;
      this.#onNews(game, events);
    });
    return this.#reported;
  }

  /** @param {AbortSignal} signal */
  async #nextView(signal) {
    const over = new AbortController();
    const waiting = AbortSignal.any([signal, over.signal]);
    for (const type of INTERRUPTIONS)
      addEventListener(type, () => over.abort(), { signal: waiting });

    const after = this.#version;
    const pollDue = sleep(POLL_MS, waiting);
    const held = await this.#waitPast(after, waiting);
    // With no room to wait, in this browser or on the server, ask again shortly, never at once.
    if (!held || held.version <= after) await pollDue;
    over.abort();
    return held ?? this.#caller.getGame();
  }

  /**
   * The view once it is past a version, or null if the wait cannot be held.
   * @param {number} after
   * @param {AbortSignal} signal
   */
  async #waitPast(after, signal) {
    try {
      const query = { after, wait: WAIT_SECONDS };
      return await withSpareConnection(() => this.#caller.getGame(query, signal));
    } catch (error) {
      if (signal.aborted || isProblem(error, "too_many_waiters")) return null;
      throw error;
    }
  }
}
