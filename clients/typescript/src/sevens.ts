/** The client's entry point: it creates, opens and joins games on one server. */

import { BATCH_SIZE, type MoveResult, sendBatch } from "./batch.js";
import { sendBulk } from "./bulk.js";
import { secret, serverUrl } from "./checks.js";
import {
  type Cancellable,
  Connection,
  type WebSocketLike,
  type Writing,
  keyHeader,
} from "./connection.js";
import { SevensError, hasCode } from "./errors.js";
import { Game } from "./game.js";
import * as api from "./generated/index.js";
import { RECONNECT_SECONDS, RETRIES } from "./retries.js";

const LOCAL_URL = "http://127.0.0.1:8000";

export interface SevensOptions {
  /** `SEVENS_API_KEY` by default. */
  apiKey?: string;
  /** The seconds that a request gets, besides any wait that it asks for. 10 by default. */
  timeout?: number;
  /** How often a request is sent again, after a lost connection, a 429 or a 503. 5 by default. */
  retries?: number;
  /** How long `run`, `wait`, `stream` and `connect` go on trying: 180, or 0 with fewer `retries`. */
  reconnectSeconds?: number;
  /** A `fetch` of your own, for certificates or a proxy. */
  fetch?: typeof fetch;
  /** The class for `connect`, where there is no global one. In Node 20, that of the `ws` package. */
  WebSocket?: new (url: string) => WebSocketLike;
}

export interface ListOptions extends Cancellable {
  finished?: boolean;
  tag?: string;
  user_id?: string;
  /** How many games one request fetches. 50 by default. */
  pageSize?: number;
}

/** What became of one game in `createGames`: its host's handle, or else an error. */
export interface CreationResult {
  game: Game | null;
  error: SevensError | null;
}

/** One game's record in `getRecords`, or else an error. */
export interface RecordResult {
  record: api.Record | null;
  error: SevensError | null;
}

/** A Sevens server: the one at `url`, or else at `SEVENS_URL`, or else on this machine. */
export class Sevens {
  readonly url: string;
  readonly #connection: Connection;

  constructor(url?: string, options: SevensOptions = {}) {
    const env = (globalThis as { process?: { env?: Record<string, string> } }).process?.env;
    const { apiKey = env?.SEVENS_API_KEY, timeout = 10, retries = RETRIES, ...rest } = options;
    const reconnectSeconds = rest.reconnectSeconds ?? (retries < RETRIES ? 0 : RECONNECT_SECONDS);
    const address = serverUrl(url || env?.SEVENS_URL || LOCAL_URL);
    const settings = { ...rest, timeout, retries, reconnectSeconds };
    this.#connection = new Connection(address, {
      ...settings,
      apiKey: secret("API key", apiKey || null),
    });
    this.url = this.#connection.url;
  }

  /** A new game, as its host. The options are the API's. */
  async createGame(options: api.NewGame = {}, writing: Writing = {}): Promise<Game> {
    const request = { headers: keyHeader(writing), body: options };
    const { game, host_token, seat_tokens } = await this.#connection.send(
      (via) => api.createGame({ ...via, ...request }),
      { signal: writing.signal },
    );
    return Game.from(this.#connection, game, host_token, seat_tokens);
  }

  /** Many new games, in order, up to 500 to a request. A refused game throws nothing. */
  async createGames(
    games: Iterable<api.NewGame>,
    writing: Writing = {},
  ): Promise<CreationResult[]> {
    const key = keyHeader(writing)["Idempotency-Key"];
    const results = await sendBulk(
      this.#connection,
      [...games],
      (entries, start) => (via) => {
        const headers = keyHeader({ idempotencyKey: start ? `${key}-${start}` : key });
        return api.createGames({ ...via, headers, body: { games: entries } });
      },
      { signal: writing.signal, isKeyed: true },
    );
    return results.map((result) => {
      if (result instanceof SevensError) return { game: null, error: result };
      const { game, host_token, seat_tokens } = result;
      return { game: Game.from(this.#connection, game!, host_token, seat_tokens!), error: null };
    });
  }

  /** Many games' records, in order, as a spectator sees them. A missing one throws nothing. */
  async getRecords(
    gameIds: Iterable<string>,
    { signal }: Cancellable = {},
  ): Promise<RecordResult[]> {
    const results = await sendBulk(
      this.#connection,
      [...gameIds],
      (entries) => (via) => api.getRecords({ ...via, body: { game_ids: entries } }),
      { signal, isKeyed: false },
    );
    return results.map((result) =>
      result instanceof SevensError
        ? { record: null, error: result }
        : { record: result.record, error: null },
    );
  }

  /** The same as `game`, with no request. It knows nothing of the game until its first. */
  handle(gameId: string, token?: string | null): Game {
    return Game.from(this.#connection, gameId, secret("token", token));
  }

  /** A game that exists, as the holder of this token, or with none as a spectator. */
  async game(gameId: string, token?: string | null, { signal }: Cancellable = {}): Promise<Game> {
    const game = this.handle(gameId, token);
    await game.view({ signal });
    return game;
  }

  /** Take an open seat: the one named, or the first. A key of your own must be secret. */
  join(gameId: string, options: api.JoinRequest & Writing = {}): Promise<Game> {
    return this.handle(gameId).join(options);
  }

  /** Take a seat with whoever else asks for the same game. The options are the API's. */
  async quickMatch(options: api.QuickMatchRequest & Writing = {}): Promise<Game> {
    const { signal, idempotencyKey, ...body } = options;
    const request = { headers: keyHeader({ idempotencyKey }), body };
    const { game, token } = await this.#connection.send(
      (via) => api.quickMatch({ ...via, ...request }),
      { signal },
    );
    return Game.from(this.#connection, game, token);
  }

  /** The app's games, newest first. Each page is fetched when it is reached. */
  async *listGames({ signal, pageSize, ...filter }: ListOptions = {}): AsyncGenerator<api.Game> {
    const query: api.ListGamesData["query"] = { ...filter, limit: pageSize };
    while (true) {
      const page = await this.#connection.send((via) => api.listGames({ ...via, query }), {
        signal,
      });
      yield* page.games;
      if (page.next_cursor === null) return;
      query.cursor = page.next_cursor;
    }
  }

  /** The `host_token` and `seat_tokens` of one of the app's games, as they are now. */
  getTokens(gameId: string, { signal }: Cancellable = {}): Promise<api.Tokens> {
    const path = { game_id: gameId };
    return this.#connection.send((via) => api.getTokens({ ...via, path }), { signal });
  }

  /** The host's handle on one of the app's games, with every seat's token. */
  async host(gameId: string, options: Cancellable = {}): Promise<Game> {
    const { host_token, seat_tokens } = await this.getTokens(gameId, options);
    return Game.from(this.#connection, gameId, host_token, seat_tokens);
  }

  /** Make one move in each of many games, 500 to a request. A refused move throws nothing. */
  async makeMoves(
    moves: Iterable<readonly [Game, string]>,
    options: Cancellable = {},
  ): Promise<Map<Game, MoveResult>> {
    const pairs = [...moves];
    for (const [game] of pairs) {
      // A batch's move must name a version. If the game cannot be read, the batch reports it.
      if (game.guards({}).expected_version !== undefined) continue;
      await game.view(options).catch((error) => {
        if (!hasCode(error, "invalid_token", "game_not_found")) throw error;
      });
    }
    const entries = pairs.map(([game, move]) => ({
      game_id: game.id,
      token: game.ownToken() ?? "",
      move,
      expected_version: game.version,
    }));
    const results = new Map<Game, MoveResult>();
    for (let start = 0; start < entries.length; start += BATCH_SIZE) {
      const batch = entries.slice(start, start + BATCH_SIZE);
      for (const [place, result] of (await sendBatch(this.#connection, batch, options)).entries()) {
        const [game] = pairs[start + place]!;
        if (result.view) await game.noteView(result.view);
        results.set(game, result);
      }
    }
    return results;
  }
}
