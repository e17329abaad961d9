/** The client's entry point: it creates, opens and joins games on one server. */

import { sendBulk } from "./bulk.js";
import { keyForPart, keyOrNew, secret, serverUrl } from "./checks.js";
import { type Cancellable, Sender, type WebSocketLike, type Writing, keyHeader } from "./sender.js";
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

export interface LeaderboardOptions extends Cancellable {
  user_id?: string;
  pageSize?: number;
}

export interface ResultsOptions extends LeaderboardOptions {
  tag?: string;
  leaderboard?: string;
  after?: number;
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

/** What became of one move in `makeMoves`. A `Conflict` comes with a view, and no other error. */
export interface MoveResult {
  view: api.Game | null;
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
  readonly #sender: Sender;

  constructor(url?: string, options: SevensOptions = {}) {
    const env = (globalThis as { process?: { env?: Record<string, string> } }).process?.env;
    const { apiKey = env?.SEVENS_API_KEY, timeout = 10, retries = RETRIES, ...rest } = options;
    const reconnectSeconds = rest.reconnectSeconds ?? (retries < RETRIES ? 0 : RECONNECT_SECONDS);
    const address = serverUrl(url || env?.SEVENS_URL || LOCAL_URL);
    const settings = { ...rest, timeout, retries, reconnectSeconds };
    this.#sender = new Sender(address, {
      ...settings,
      apiKey: secret("API key", apiKey || null),
    });
    this.url = this.#sender.url;
  }

  /** A new game, as its host. The options are the API's. */
  async createGame(options: api.NewGame = {}, writing: Writing = {}): Promise<Game> {
    const request = { headers: keyHeader(writing), body: options };
    const { game, host_token, seat_tokens } = await this.#sender.send(
      (via) => api.createGame({ ...via, ...request }),
      { signal: writing.signal },
    );
    return Game.from(this.#sender, game, host_token, seat_tokens);
  }

  /** Many new games, in order, up to 500 to a request. A refused game throws nothing. */
  async createGames(
    games: Iterable<api.NewGame>,
    writing: Writing = {},
  ): Promise<CreationResult[]> {
    const key = keyOrNew(writing.idempotencyKey);
    const results = await sendBulk(
      this.#sender,
      [...games],
      (entries, start) => (via) => {
        const headers = keyHeader({ idempotencyKey: keyForPart(key, start) });
        return api.createGames({ ...via, headers, body: { games: entries } });
      },
      { signal: writing.signal, isKeyed: true },
    );
    return results.map(({ fields, error }) => {
      if (error) return { game: null, error };
      const { game, host_token, seat_tokens } = fields!;
      return { game: Game.from(this.#sender, game!, host_token, seat_tokens!), error: null };
    });
  }

  /** Many games' records, in order, as a spectator sees them. A missing one throws nothing. */
  async getRecords(
    gameIds: Iterable<string>,
    { signal }: Cancellable = {},
  ): Promise<RecordResult[]> {
    const results = await sendBulk(
      this.#sender,
      [...gameIds],
      (entries) => (via) => api.getRecords({ ...via, body: { game_ids: entries } }),
      { signal, isKeyed: false },
    );
    return results.map(({ fields, error }) => ({ record: fields?.record ?? null, error }));
  }

  /** The same as `game`, with no request. It knows nothing of the game until its first. */
  handle(gameId: string, token?: string | null): Game {
    return Game.from(this.#sender, gameId, secret("token", token));
  }

  /** A game that exists, as the holder of this token, or with none as a spectator. */
  async game(gameId: string, token?: string | null, { signal }: Cancellable = {}): Promise<Game> {
    const game = this.handle(gameId, token);
    await game.view({ signal });
    return game;
  }

  /** Take an open seat: the one named, or the first. */
  join(gameId: string, options: api.JoinRequest & Writing = {}): Promise<Game> {
    return this.handle(gameId).join(options);
  }

  /** Take a seat with whoever else asks for the same game. The options are the API's. */
  async quickMatch(options: api.QuickMatchRequest & Writing = {}): Promise<Game> {
    const { signal, idempotencyKey, ...body } = options;
    const request = { headers: keyHeader({ idempotencyKey }), body };
    const { game, token } = await this.#sender.send(
      (via) => api.quickMatch({ ...via, ...request }),
      { signal },
    );
    return Game.from(this.#sender, game, token);
  }

  /** The app's games, newest first. Each page is fetched when it is reached. */
  async *listGames({ signal, pageSize, ...filter }: ListOptions = {}): AsyncGenerator<api.Game> {
    const fetchPage = (cursor?: string) => {
      const query = { ...filter, limit: pageSize, cursor };
      return this.#sender.send((via) => api.listGames({ ...via, query }), { signal });
    };
    for await (const page of pages(fetchPage)) yield* page.games;
  }

  /** The app's results, newest first. With `after`, those past that `seq`, oldest first. */
  async *listResults(options: ResultsOptions = {}): AsyncGenerator<api.Result> {
    const { signal, pageSize, ...filter } = options;
    const fetchPage = (cursor?: string) => {
      const query = { ...filter, limit: pageSize, cursor };
      return this.#sender.send((via) => api.listResults({ ...via, query }), { signal });
    };
    for await (const page of pages(fetchPage)) yield* page.results;
  }

  /** The `result` and the `record` of one of the app's finished games. */
  getResult(gameId: string, { signal }: Cancellable = {}): Promise<api.ArchivedGame> {
    const path = { game_id: gameId };
    return this.#sender.send((via) => api.getResult({ ...via, path }), { signal });
  }

  /** How many of the app's games a user has played, won and left. */
  getStats(userId: string, { signal }: Cancellable = {}): Promise<api.Stats> {
    const query = { user_id: userId };
    return this.#sender.send((via) => api.getStats({ ...via, query }), { signal });
  }

  /** A leaderboard's entries, best first. With `user_id`, that user's alone, if any. */
  async *getLeaderboard(
    name: string,
    { signal, pageSize, user_id }: LeaderboardOptions = {},
  ): AsyncGenerator<api.LeaderboardEntry> {
    const fetchPage = (cursor?: string) => {
      const query = { name, user_id, limit: pageSize, cursor };
      return this.#sender.send((via) => api.getLeaderboard({ ...via, query }), { signal });
    };
    for await (const page of pages(fetchPage)) yield* page.entries;
  }

  /** Take a user's id and names out of all of the app's games and results. */
  async eraseUser(userId: string, { signal }: Cancellable = {}): Promise<void> {
    const body = { user_id: userId };
    await this.#sender.send((via) => api.eraseUser({ ...via, body }), { signal });
  }

  /** The `host_token` and `seat_tokens` of one of the app's games, as they are now. */
  getTokens(gameId: string, { signal }: Cancellable = {}): Promise<api.Tokens> {
    const path = { game_id: gameId };
    return this.#sender.send((via) => api.getTokens({ ...via, path }), { signal });
  }

  /** The host's handle on one of the app's games, with every seat's token. */
  async host(gameId: string, options: Cancellable = {}): Promise<Game> {
    const { host_token, seat_tokens } = await this.getTokens(gameId, options);
    return Game.from(this.#sender, gameId, host_token, seat_tokens);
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
    const answers = await sendBulk(
      this.#sender,
      entries,
      (some) => (via) => api.makeMoves({ ...via, body: { moves: some } }),
      { signal: options.signal, isKeyed: false },
    );
    const results = new Map<Game, MoveResult>();
    for (let [place, { fields, error, wasRetried }] of answers.entries()) {
      const [game] = pairs[place]!;
      if (wasRetried && error?.code === "stale_version") {
        error = await this.#refusalOfRepeat(entries[place]!, error, options);
      }
      if (fields?.game) await game.noteView(fields.game);
      results.set(game, { view: fields?.game ?? null, error });
    }
    return results;
  }

  /** Null if the events show that an earlier attempt made this move. A batch has no key. */
  async #refusalOfRepeat(move: api.BatchMove, stale: SevensError, { signal }: Cancellable) {
    const path = { game_id: move.game_id };
    const query = { after: move.expected_version, limit: 1 };
    try {
      const { events } = await this.#sender.send((via) => api.listEvents({ ...via, path, query }), {
        auth: move.token,
        signal,
      });
      const wasMade = events.some(
        ({ type, timed_out, card }) =>
          (type === "played" || type === "passed") &&
          !timed_out &&
          (card ?? "PASS") === move.move.trim().toUpperCase(),
      );
      return wasMade ? null : stale;
    } catch (failure) {
      if (failure instanceof SevensError) return failure;
      throw failure;
    }
  }
}

/** Each page of a list, which is fetched when it is reached. */
async function* pages<Page extends { next_cursor: string | null }>(
  fetchPage: (cursor?: string) => Promise<Page>,
): AsyncGenerator<Page> {
  let page = await fetchPage();
  yield page;
  while (page.next_cursor !== null) yield (page = await fetchPage(page.next_cursor));
}
