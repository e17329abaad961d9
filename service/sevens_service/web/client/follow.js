/** Keeps up with a game, and moves in it: by socket, or by HTTP where no socket gets through. */

import { newKey } from "./api.js";
import { isProblem } from "./http.js";
import { sleep } from "./sleep.js";
import { withSpareConnection } from "./spare-connection.js";

/** @import { Caller } from "./api.js" */
/** @import { Socket } from "./socket.js" */
/** @import { Game, GameEvent } from "./types.js" */

const WAIT_SECONDS = 25;
const POLL_MS = 1500;
/** A page cannot see the server's pings, so this often it checks that its socket is alive. */
const CHECK_MS = 30_000;
/** How long to poll after a socket fails to open. It doubles with each failure. */
const SOCKET_PAUSE_MS = 30_000;
/** After a longer absence, nobody wants to watch all that they missed. */
const MOST_EVENTS = 150;
/** After any of these, a connection may be dead without knowing it. */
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
   * @param {(game: Game, events: GameEvent[]) => void} onNews Gets each newer view, in order,
   *   with the events that led to it, or with none on arrival and after a long absence.
   */
  constructor(caller, onNews) {
    this.#caller = caller;
    this.#onNews = onNews;
  }

  /**
   * Resolves with the id of the game's rematch, after which it never changes. Rejects if refused.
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
   * Deals or moves. One key serves the socket and HTTP, so it is done once whichever arrives.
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
   * Takes a view from the socket, a poll or a write, whichever is first.
   * @param {Game} game
   * @param {GameEvent[]} [given] Events that came with it. Any that are missing are fetched.
   */
  #accept(game, given = []) {
    const report = async () => {
      const missed = game.version - this.#version;
      if (missed <= 0) return;
      let events = given.filter((event) => event.seq > this.#version);
      if (!this.game || missed > MOST_EVENTS) events = [];
      else if (events.length < missed)
        events = await this.#caller.listEvents(this.#version, missed);
      this.game = game;
      this.#onNews(game, events);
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
        // HTTP also tells why a socket has closed, and waits for a server that is away.
        await this.refresh();
        if (socket.hasWorked && socket.version !== this.#version) break;
      }
    } finally {
      socket.close();
    }
    // Jitter keeps a restarted server from meeting all of its players at once.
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
    // With no room to wait, in this browser or on the server, ask again shortly, never at once.
    if (!hasNews) await pollDue;
    waiting.abort();
    await (held && held.version >= after ? this.#accept(held) : this.refresh());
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
