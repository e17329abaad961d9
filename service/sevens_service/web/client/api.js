/** The operations that the table uses. Each is safe to send again. */

import { request } from "./http.js";

/** @import { Game, GameEvent, NewGame, Occupant } from "./types.js" */

/** A key for one write. `crypto.randomUUID` would do, but plain http does not have it. */
function newKey() {
  const bytes = crypto.getRandomValues(new Uint8Array(16));
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
}

/**
 * @param {NewGame} body
 * @param {string | null} apiKey
 * @returns {Promise<{game: Game, host_token: string, seat_tokens: string[]}>}
 */
export function createGame(body, apiKey) {
  const headers = { "X-API-Key": apiKey, "Idempotency-Key": newKey() };
  return request("POST", "games", { headers, body, attempts: 4 });
}

/** Someone at one game: a seat or the host with a token, a spectator with none. */
export class Caller {
  #path;
  #headers;
  #signal;

  /**
   * @param {string} gameId
   * @param {string | undefined} token
   * @param {AbortSignal} signal Ends every request, and its retries.
   */
  constructor(gameId, token, signal) {
    this.#path = `games/${encodeURIComponent(gameId)}`;
    // `Authorization` is left to the browser, for a proxy that asks for a password.
    this.#headers = { "X-Sevens-Token": token };
    this.#signal = signal;
  }

  /**
   * With `after` and `wait`, the answer is held until the game's version is past `after`.
   * @param {{after?: number, wait?: number}} [query]
   * @param {AbortSignal} [signal]
   * @returns {Promise<Game>}
   */
  getGame(query, signal = this.#signal) {
    return request("GET", this.#path, { headers: this.#headers, query, signal });
  }

  /**
   * @param {number} after
   * @param {number} limit
   * @returns {Promise<GameEvent[]>}
   */
  async listEvents(after, limit) {
    const options = { query: { after, limit }, signal: this.#signal };
    return (await request("GET", `${this.#path}/events`, options)).events;
  }

  /**
   * @param {number} expected_version
   * @returns {Promise<Game>}
   */
  deal(expected_version) {
    return this.#write("POST", "deal", { expected_version });
  }

  /**
   * The version ties a move to the position that the player saw, however late it arrives.
   * @param {string} move A card, or `pass`.
   * @param {number} expected_version
   * @returns {Promise<Game>}
   */
  move(move, expected_version) {
    return move === "pass"
      ? this.#write("POST", "pass", { expected_version })
      : this.#write("POST", "play", { card: move, expected_version });
  }

  /**
   * @param {string | null} name
   * @returns {Promise<{token: string, game: Game}>}
   */
  join(name) {
    return this.#write("POST", "join", { name });
  }

  /**
   * @param {number} seat
   * @param {Partial<Occupant> & {expected_version?: number}} changes
   * @returns {Promise<{game: Game}>}
   */
  updateSeat(seat, changes) {
    return this.#write("PATCH", `seats/${seat}`, changes);
  }

  /**
   * Needs no key: however often it is called, a game has one rematch.
   * @returns {Promise<{token: string, game: Game}>}
   */
  rematch() {
    const options = { headers: this.#headers, signal: this.#signal };
    return request("POST", `${this.#path}/rematch`, options);
  }

  /**
   * @param {string} method
   * @param {string} route
   * @param {object} body
   */
  #write(method, route, body) {
    const headers = { ...this.#headers, "Idempotency-Key": newKey() };
    return request(method, `${this.#path}/${route}`, { headers, body, signal: this.#signal });
  }
}
