/** One WebSocket to a game. It does not reconnect: `follow.js` handles its closing. */

import { API, Problem, TIMEOUT_SECONDS } from "./http.js";

/** @import { Game, GameEvent } from "./types.js" */

/** The time allowed for the first view. Some proxies neither pass a socket nor refuse it. */
const OPENING_MS = 5000;

export class Socket {
  /** The version of the latest view received. */
  version = -1;
  #socket;
  #over = new AbortController();
  /** Resolvers of the requests in flight, by id. @type {Map<string, (answer: any) => void>} */
  #unanswered = new Map();

  /**
   * @param {string} path
   * @param {{token?: string, after: number}} hello
   * @param {(game: Game, events: GameEvent[]) => void} onView
   */
  constructor(path, hello, onView) {
    this.#socket = new WebSocket(new URL(path, API).href.replace(/^http/, "ws"));
    const opening = setTimeout(() => this.hasWorked || this.close(), OPENING_MS);
    this.closed.addEventListener("abort", () => clearTimeout(opening));
    this.#socket.onopen = () => this.#socket.send(JSON.stringify({ type: "hello", ...hello }));
    this.#socket.onclose = () => this.close();
    this.#socket.onmessage = ({ data }) => {
      const message = JSON.parse(data);
      if (message.type === "game") {
        this.version = message.game.version;
        onView(message.game, message.events);
      }
      this.#unanswered.get(message.id)?.(message);
    };
  }

  get hasWorked() {
    return this.version >= 0;
  }

  /** Aborts when the socket closes, for whatever reason. */
  get closed() {
    return this.#over.signal;
  }

  /**
   * Resolves with the view, or with null if the request should be sent again by HTTP.
   * @param {{type: string, id: string}} request
   * @returns {Promise<Game | null>}
   */
  async send(request) {
    if (!this.hasWorked || this.closed.aborted) return null;
    const timeout = setTimeout(() => this.close(), 1000 * TIMEOUT_SECONDS);
    this.#socket.send(JSON.stringify(request));
    const answer = await new Promise((resolve) => this.#unanswered.set(request.id, resolve));
    this.#unanswered.delete(request.id);
    clearTimeout(timeout);
    if (answer?.error?.status < 500) throw new Problem(answer.error);
    return answer?.game ?? null;
  }

  /** It does not wait for the server to agree, which on a dead connection takes minutes. */
  close() {
    this.#socket.close();
    this.#over.abort();
    for (const settle of this.#unanswered.values()) settle(null);
  }
}
