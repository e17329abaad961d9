/** The operations that the table uses. Each is safe to send again. */

import { request } from "./http.js";
import { Socket } from "./socket.js";

/** @import { Game, GameEvent, GameRecord, NewGame, Occupant } from "./types.js" */

/**
 * An `Idempotency-Key` for one write: a random (version 4) UUID, which the service accepts again
 * even if the caller's address has changed. `crypto.randomUUID` is missing on plain HTTP.
 */
export function newKey() {
  const bytes = crypto.getRandomValues(new Uint8Array(16));
  bytes[6] = 0x40 | (bytes[6] & 0x0f); // The version.
  bytes[8] = 0x80 | (bytes[8] & 0x3f); // The variant.
  const hex = Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
  return hex.replace(/(.{8})(.{4})(.{4})(.{4})/, "$1-$2-$3-$4-");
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

/**
 * @param {object} body
 * @param {string} key Sent again, it gives the same seat.
 * @returns {Promise<{token: string, game: Game}>}
 */
export function quickMatch(body, key) {
  return request("POST", "quick-match", { headers: { "Idempotency-Key": key }, body, attempts: 4 });
}

/** Someone at one game: a seat or the host with a token, a spectator with none. */
export class Caller {
  #path;
  #token;
  #headers;
  #signal;

  /**
   * @param {string} gameId
   * @param {string | undefined} token
   * @param {AbortSignal} signal Ends every request, and its retries.
   */
  constructor(gameId, token, signal) {
    this.#path = `games/${encodeURIComponent(gameId)}`;
    this.#token = token;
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

  /** @returns {Promise<GameRecord>} */
  getRecord() {
    return request("GET", `${this.#path}/record`, { signal: this.#signal });
  }

  /** @returns {Promise<{version: number, move: string}>} */
  getHint() {
    return request("GET", `${this.#path}/hint`, { headers: this.#headers, signal: this.#signal });
  }

  /**
   * @param {number} after
   * @param {(game: Game, events: GameEvent[]) => void} onView
   */
  openSocket(after, onView) {
    return new Socket(`${this.#path}/socket`, { token: this.#token, after }, onView);
  }

  /**
   * @param {"deal" | "play" | "pass"} action
   * @param {object} body
   * @param {string} [key]
   * @returns {Promise<Game>}
   */
  act(action, body, key) {
    return this.#write("POST", action, body, key);
  }

  /**
   * @param {string | null} name
   * @param {string} key Sent again, it gives the same seat.
   * @returns {Promise<{token: string, game: Game}>}
   */
  join(name, key) {
    return this.#write("POST", "join", { name }, key);
  }

  /**
   * @param {number} seat
   * @param {Partial<Occupant> & {away?: boolean, expected_version?: number}} changes
   * @returns {Promise<{game: Game}>}
   */
  updateSeat(seat, changes) {
    return this.#write("PATCH", `seats/${seat}`, changes);
  }

  /**
   * Needs no key, since a game has only one rematch. It accepts a reserved seat, and clears `away`.
   * @returns {Promise<{token: string, game: Game}>}
   */
  rematch() {
    const options = { headers: this.#headers, signal: this.#signal };
    return request("POST", `${this.#path}/rematch`, options);
  }

  /** Gives up the seat that the rematch has reserved. */
  declineRematch() {
    const options = { headers: this.#headers, body: { decline: true }, signal: this.#signal };
    return request("POST", `${this.#path}/rematch`, options);
  }

  /**
   * @param {string} method
   * @param {string} route
   * @param {object} body
   */
  #write(method, route, body, key = newKey()) {
    const headers = { ...this.#headers, "Idempotency-Key": key };
    return request(method, `${this.#path}/${route}`, { headers, body, signal: this.#signal });
  }
}
