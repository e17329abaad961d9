/** The client's entry point: it creates, opens and joins games on one server. */

import { BATCH_SIZE, type MoveResult, sendBatch } from "./batch.js";
import { secret, serverUrl } from "./checks.js";
import { type Cancellable, Connection, newKey } from "./connection.js";
import { Game } from "./game.js";
import * as api from "./generated/index.js";

const LOCAL_URL = "http://127.0.0.1:8000";

export interface SevensOptions {
  apiKey?: string;
  /** The seconds that a request gets, besides any wait that it asks for. 10 by default. */
  timeout?: number;
  /** How often a request is sent again, after a lost connection, a 429 or a 503. 5 by default. */
  retries?: number;
  /** A `fetch` of your own, for certificates or a proxy. */
  fetch?: typeof fetch;
}

/** A Sevens server: the one at `url`, or else at `SEVENS_URL`, or else on this machine. */
export class Sevens {
  readonly url: string;
  readonly #apiKey: string | null;
  readonly #connection: Connection;

  constructor(url?: string, { apiKey, timeout = 10, retries = 5, fetch }: SevensOptions = {}) {
    const { process } = globalThis as { process?: { env?: { SEVENS_URL?: string } } };
    this.url = serverUrl(url || process?.env?.SEVENS_URL || LOCAL_URL);
    this.#apiKey = secret("API key", apiKey || null);
    this.#connection = new Connection(this.url, timeout, retries, fetch);
  }

  /** A new game, as its host. The options are the API's. */
  async createGame(options: api.NewGame = {}, { signal }: Cancellable = {}): Promise<Game> {
    const request = { headers: newKey(), body: options };
    const { game, host_token, seat_tokens } = await this.#connection.send(
      (via) => api.createGame({ ...via, ...request }),
      { auth: this.#apiKey, signal },
    );
    return new Game(this.#connection, game, host_token, seat_tokens);
  }

  /** A game that exists, as the holder of this token, or with none as a spectator. */
  async game(gameId: string, token?: string | null, { signal }: Cancellable = {}): Promise<Game> {
    const auth = secret("token", token);
    const view = await this.#connection.send(
      (via) => api.getGame({ ...via, path: { game_id: gameId } }),
      { auth, signal },
    );
    return new Game(this.#connection, view, auth);
  }

  /** Take an open seat: the one named, or the first. */
  async join(gameId: string, options: api.JoinRequest & Cancellable = {}): Promise<Game> {
    const { signal, ...body } = options;
    const request = { path: { game_id: gameId }, headers: newKey(), body };
    const { game, token } = await this.#connection.send(
      (via) => api.joinGame({ ...via, ...request }),
      { signal },
    );
    return new Game(this.#connection, game, token);
  }

  /** Make one move in each of many games, 500 to a request. A refused move throws nothing. */
  async makeMoves(
    moves: Iterable<readonly [Game, string]>,
    options: Cancellable = {},
  ): Promise<Map<Game, MoveResult>> {
    const pairs = [...moves];
    const entries = pairs.map(([game, move]) => ({
      game_id: game.id,
      token: game.token ?? "",
      move,
      expected_version: game.version,
    }));
    const results = new Map<Game, MoveResult>();
    for (let start = 0; start < entries.length; start += BATCH_SIZE) {
      const batch = entries.slice(start, start + BATCH_SIZE);
      for (const [place, result] of (await sendBatch(this.#connection, batch, options)).entries()) {
        const [game] = pairs[start + place]!;
        if (result.view) game.saw(result.view);
        results.set(game, result);
      }
    }
    return results;
  }
}
