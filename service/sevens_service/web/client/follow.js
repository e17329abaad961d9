/** Follows a game and makes moves in it: by socket, and by long polls whenever there is none. */

import { randomKey, SevensError } from "../generated/client.js";
import { eventsBetween, handleOn, newClient } from "./sevens.js";
import { sleep } from "./sleep.js";
import { withSpareConnection } from "./spare-connection.js";

/** @import { Game as Handle, GameSocket } from "../generated/client.js" */
/** @import { Game, GameEvent } from "./types.js" */

const WAIT_SECONDS = 20;
/** A change of who is connected ends no long poll, so a game with presence has shorter ones. */
const PRESENCE_WAIT_SECONDS = 4;
const POLL_MS = 1500;
/** How often to check by HTTP that the socket is alive. A page cannot see the server's pings. */
const CHECK_MS = 30_000;
/** How long to wait after a socket fails to open. It doubles with each failure. */
const SOCKET_PAUSE_MS = 30_000;
/** A player who has missed more events than this is shown only the latest position. */
const MAX_MISSED_EVENTS = 150;
/** Browser events after which a connection may be dead, though it has not closed. */
const INTERRUPTIONS = ["visibilitychange", "online", "offline"];

/** Its sockets give up at the first failure, so that polling can take over. */
const socketClient = newClient({ retries: 0, fetch: (...request) => fetch(...request) });

export class Follower {
  /** The latest view. @type {Game | undefined} */
  game;
  #handle;
  #onNews;
  #signal;
  #reported = Promise.resolve();
  /** @type {GameSocket | undefined} */
  #socket;
  #socketVersion = -1;
  /** Ends the present wait, whether that is a long poll or the time until the next check. */
  #waiting = new AbortController();

  /**
   * @param {string} gameId
   * @param {string | undefined} token
   * @param {(game: Game, events: GameEvent[]) => unknown} onNews Gets each newer view, in order,
   *   with the events that led to it. There are none on arrival, after a long absence, and when
   *   the news is only who is connected.
   * @param {AbortSignal} signal
   */
  constructor(gameId, token, onNews, signal) {
    this.#handle = handleOn(gameId, token);
    this.#onNews = onNews;
    this.#signal = signal;
  }

  /** Follows the game until it has a rematch. Rejects if refused. */
  async run() {
    await this.refresh();
    if (this.game?.next_game_id) return;
    const over = new AbortController();
    this.#keepSocketOpen(AbortSignal.any([this.#signal, over.signal]));
    try {
      await sleep(POLL_MS, this.#waiting.signal); // A socket usually opens sooner.
      let isCurrent = true;
      while (!this.game?.next_game_id) isCurrent = await this.#wait(isCurrent);
    } finally {
      over.abort();
    }
  }

  /**
   * Deals or moves. The socket and the HTTP fallback share a key, so it is applied only once.
   * @param {(via: Handle | GameSocket, key: {idempotencyKey: string}) => Promise<Game>} write
   */
  async send(write) {
    const options = { idempotencyKey: randomKey(), signal: this.#signal };
    try {
      if (this.#socket) return void (await write(this.#socket, options));
    } catch (error) {
      if (error instanceof SevensError && (error.status ?? 500) < 500) throw error;
    }
    await this.#accept(await write(this.#handle, options));
  }

  /** Reads the game now. */
  async refresh(signal = this.#signal) {
    const known = this.#version;
    const game = await this.#handle.view({ signal });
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
   * @param {GameEvent[]} [given] A socket's events. Any that are missing are fetched.
   */
  #accept(game, given) {
    const report = async () => {
      const missed = game.version - this.#version;
      // Views of one version have no order, so while there is a socket only its views count.
      const mayDiffer = missed === 0 && (given || !this.#socket);
      const seatsDiffer =
        mayDiffer && JSON.stringify(game.seats) !== JSON.stringify(this.game?.seats);
      if (missed <= 0 && !seatsDiffer) return;
      let events = given?.filter((event) => event.seq > this.#version) ?? [];
      if (!this.game || missed > MAX_MISSED_EVENTS) events = [];
      else if (events.length < missed) {
        events = await eventsBetween(this.#handle, this.#version, game.version, this.#signal);
      }
      this.#signal.throwIfAborted();
      this.game = game;
      await this.#onNews(game, events);
      if (game.next_game_id) this.#waiting.abort();
    };
    return (this.#reported = this.#reported.then(report));
  }

  /**
   * One long poll, or with a socket, the time until its next check.
   * @param {boolean} isCurrent Whether the game has just been read.
   * @returns {Promise<boolean>} The same, for the next wait.
   */
  async #wait(isCurrent) {
    this.#signal.throwIfAborted();
    const waiting = (this.#waiting = untilInterrupted(this.#signal));
    try {
      if (!isCurrent) {
        await this.refresh(waiting.signal);
        if (this.#socketVersion !== this.#version) this.#socket?.close();
      }
      if (!this.#socket) return await this.#poll(waiting.signal);
      await sleep(CHECK_MS, waiting.signal);
    } catch (error) {
      if (!waiting.signal.aborted) throw error;
    } finally {
      waiting.abort();
    }
    return false;
  }

  /** @param {AbortSignal} signal */
  async #poll(signal) {
    const hasPresence = Boolean(this.game?.absence_seconds) && this.game?.status !== "finished";
    const timeout = hasPresence ? PRESENCE_WAIT_SECONDS : WAIT_SECONDS;
    const after = this.#version;
    // A hidden tab's timers are slowed, so only a long poll keeps its seat connected.
    const held =
      (hasPresence || !document.hidden) &&
      (await withSpareConnection(() => this.#handle.wait({ after, timeout, signal })));
    if (!held) await sleep(POLL_MS, signal);
    if (!held || held.version < after) return false;
    await this.#accept(held);
    return true;
  }

  /** @param {AbortSignal} signal */
  async #keepSocketOpen(signal) {
    let failures = 0;
    while (!signal.aborted) {
      // Whatever ended it, the next request over HTTP meets that too, and reports it.
      await this.#listen(signal).catch(() => {});
      const hasWorked = Boolean(this.#socket);
      this.#socket = undefined;
      if (hasWorked || !failures) this.#waiting.abort();
      failures = hasWorked ? 0 : failures + 1;
      // Jitter keeps all players from reconnecting to a restarted server at once.
      await sleep(
        hasWorked ? POLL_MS * Math.random() : SOCKET_PAUSE_MS * 2 ** (failures - 1),
        signal,
      );
    }
  }

  /**
   * Follows by socket until that ends.
   * @param {AbortSignal} signal
   */
  async #listen(signal) {
    const { id, token } = this.#handle;
    const socket = await socketClient.handle(id, token).connect({ after: this.#version, signal });
    [this.#socket, this.#socketVersion] = [socket, this.#version];
    this.#waiting.abort();
    try {
      // An iteration stops at the game's end, and the next one brings the news of a rematch.
      for (let isOpen = true; isOpen;) {
        isOpen = false;
        for await (const game of socket) {
          isOpen = true;
          this.#socketVersion = game.version;
          if (game.version < this.#version) this.#waiting.abort(); // The store may have gone back.
          await this.#accept(game, /** @type {GameEvent[]} */ (socket.events));
        }
      }
    } finally {
      socket.close();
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
  return controller;
}
