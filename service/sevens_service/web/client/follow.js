/** Follows a game and makes moves in it: by WebSocket, or by HTTP where no socket gets through. */

import { newKey } from "./api.js";
import { isProblem } from "./http.js";
import { sleep } from "./sleep.js";
import { withSpareConnection } from "./spare-connection.js";

/** @import { Caller } from "./api.js" */
/** @import { Socket } from "./socket.js" */
/** @import { Game, GameEvent } from "./types.js" */

/** Well under the 30 s at which some load balancers end a request. */
const WAIT_SECONDS = 20;
const POLL_MS = 1500;
/** How often to check by HTTP that the socket is alive. A page cannot see the server's pings. */
const CHECK_MS = 30_000;
/** How long to poll after a socket fails to open. It doubles with each failure. */
const SOCKET_PAUSE_MS = 30_000;
/** A player who has missed more events than this is shown only the latest position. */
const MAX_MISSED_EVENTS = 150;
/** Browser events after which a connection may be dead, though it has not closed. */
const INTERRUPTIONS = ["visibilitychange", "online", "offline"];

export class Follower {
  /** The latest view. @type {Game | undefined} */
  game;
  #caller;
  #onNews;
  #reported = Promise.resolve();
  /** @type {Socket | undefined} */
  #socket;

  /**
   * @param {Caller} caller
   * @param {(game: Game, events: GameEvent[]) => unknown} onNews Gets each newer view, in order,
   *   with the events that led to it, or with none on arrival and after a long absence.
   */
  constructor(caller, onNews) {
    this.#caller = caller;
    this.#onNews = onNews;
  }

  /**
   * Follows the game until it has a rematch, and resolves with that id. Rejects if refused.
   * @param {AbortSignal} signal
   * @returns {Promise<string>}
   */
  async run(signal) {
    await this.refresh();
    let failures = 0;
    let socketDue = 0;
    while (!this.game?.next_game_id) {
      signal.throwIfAborted();
      if (performance.now() < socketDue) await this.#poll(signal);
      else if (await this.#listen(signal)) failures = 0;
      else socketDue = performance.now() + SOCKET_PAUSE_MS * 2 ** failures++;
    }
    return this.game.next_game_id;
  }

  /**
   * Deals or moves. The socket and the HTTP fallback share a key, so it is applied only once.
   * @param {"deal" | "play" | "pass"} type
   * @param {object} body
   */
  async send(type, body) {
    const id = newKey();
    const answer = await this.#socket?.send({ type, id, ...body });
    await this.#accept(answer ?? (await this.#caller.act(type, body, id)));
  }

  /** Reads the game now. */
  async refresh() {
    const known = this.#version;
    const game = await this.#caller.getGame();
    // A store that was restored from a backup has gone back, and the page must too.
    if (game.version < known) this.game = undefined;
    await this.#accept(game);
  }

  get #version() {
    return this.game?.version ?? -1;
  }

  /**
   * Reports a view if it is new. The same one may come from the socket, a poll and a write.
   * @param {Game} game
   * @param {GameEvent[]} [given] Events that came with it. Any that are missing are fetched.
   */
  #accept(game, given = []) {
    const report = async () => {
      const missed = game.version - this.#version;
      if (missed <= 0) return;
      let events = given.filter((event) => event.seq > this.#version);
      if (!this.game || missed > MAX_MISSED_EVENTS) events = [];
      else if (events.length < missed)
        events = await this.#caller.listEvents(this.#version, missed);
      this.game = game;
      await this.#onNews(game, events);
      if (game.next_game_id) this.#socket?.close();
    };
    return (this.#reported = this.#reported.then(report));
  }

  /**
   * Follows by socket until that closes, and says whether it worked at all.
   * @param {AbortSignal} signal
   */
  async #listen(signal) {
    const socket = this.#caller.openSocket(this.#version, (game, events) =>
      this.#accept(game, events).catch(() => socket.close()),
    );
    this.#socket = socket;
    signal.addEventListener("abort", () => socket.close(), { signal: socket.closed });
    try {
      while (!socket.closed.aborted) {
        const waiting = untilInterrupted(socket.closed);
        await sleep(CHECK_MS, waiting.signal);
        waiting.abort();
        // If the socket has closed, this gets the reason, or retries until the server is back.
        await this.refresh();
        if (socket.hasWorked && socket.version !== this.#version) break;
      }
    } finally {
      socket.close();
    }
    // Jitter keeps all players from reconnecting to a restarted server at once.
    if (socket.hasWorked) await sleep(POLL_MS * Math.random(), signal);
    return socket.hasWorked;
  }

  /** @param {AbortSignal} signal */
  async #poll(signal) {
    const waiting = untilInterrupted(signal);
    const after = this.#version;
    const pollDue = sleep(POLL_MS, waiting.signal);
    const held = await this.#waitPast(after, waiting.signal);
    const hasNews = held && held.version > after;
    // A long poll that the browser or the server had no room for must not be repeated at once.
    if (!hasNews) await pollDue;
    waiting.abort();
    await (held && held.version >= after ? this.#accept(held) : this.refresh());
  }

  /**
   * Long-polls for a view past a version. Null if there is no room for a long poll.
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

/**
 * A controller that aborts with `signal`, or at any of the interruptions.
 * @param {AbortSignal} signal
 */
function untilInterrupted(signal) {
  const controller = new AbortController();
  const until = { signal: controller.signal };
  for (const type of INTERRUPTIONS) addEventListener(type, () => controller.abort(), until);
  signal.addEventListener("abort", () => controller.abort(), until);
  if (signal.aborted) controller.abort();
  return controller;
}
