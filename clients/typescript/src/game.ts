/** A handle on one game, for its host, a seat or a spectator. */

import { type Cancellable, type Connection, type Operation, newKey } from "./connection.js";
import { Unauthorized, hasCode } from "./errors.js";
import * as api from "./generated/index.js";
import { PAUSE, isWaiterLimit } from "./retries.js";
import { now, sleep } from "./time.js";

/** The longest long poll that a server allows, in seconds. */
const LONGEST_WAIT = 30;

/** From a seat's view of its turn to a card, or `"pass"`. */
export type Bot = (view: api.Game) => string | Promise<string>;

export interface MoveOptions extends Cancellable {
  /** Let the answer take up to this many seconds, until you can act again. */
  wait?: number;
  /** By default, the version last seen. */
  expectedVersion?: number;
}

/** A handle on one game. Its `token` makes it the host's, a seat's or a spectator's. */
export class Game {
  readonly id: string;
  readonly #connection: Connection;
  readonly #path: { game_id: string };
  // Private, so that logging a handle shows no token.
  readonly #seatTokens: (string | null)[];
  #token: string | null;
  #you: number | null;
  #seen: { version: number };

  /** @internal */
  constructor(
    connection: Connection,
    view: Pick<api.Game, "id" | "you" | "version"> & { seats: unknown[] },
    token: string | null,
    seatTokens: (string | null)[] = view.seats.map(() => null),
  ) {
    this.id = view.id;
    this.#connection = connection;
    this.#path = { game_id: view.id };
    this.#seatTokens = seatTokens;
    this.#token = token;
    this.#you = view.you;
    this.#seen = { version: view.version };
  }

  get token(): string | null {
    return this.#token;
  }

  /** This handle's seat. Null for the host and for a spectator. */
  get you(): number | null {
    return this.#you;
  }

  /** The tokens that the host was given. Null for a bot, and for someone else's seat. */
  get seatTokens(): readonly (string | null)[] {
    return this.#seatTokens;
  }

  /** The latest version seen, here or by a handle that `seat` made. Moves send it. */
  get version(): number {
    return this.#seen.version;
  }

  /** The handle for one of the host's seats, which sees that seat's cards alone. */
  seat(seat: number): Game {
    const token = this.#seatTokens[seat];
    if (!token) throw new RangeError(`This handle has no token for seat ${seat}.`);
    const known = { id: this.id, you: seat, version: this.version, seats: this.#seatTokens };
    const handle = new Game(this.#connection, known, token);
    handle.#seen = this.#seen;
    return handle;
  }

  // Reading

  /** The game as it is now. The host may ask for one seat's view. */
  view({ asSeat, signal }: { asSeat?: number } & Cancellable = {}): Promise<api.Game> {
    return this.#fetchView({ as_seat: asSeat }, signal);
  }

  /** What this caller may do now, as `cards` and `can_pass`. */
  async legalMoves({ signal }: Cancellable = {}): Promise<api.Turn> {
    const path = this.#path;
    return this.saw(await this.#send((via) => api.getLegalMoves({ ...via, path }), signal));
  }

  /**
   * The game once this caller can move or deal, or it is finished. With `after`, the game once
   * its version is past that. When `timeout` seconds have gone by, the game as it is.
   */
  async wait(options: { after?: number; timeout?: number } & Cancellable = {}): Promise<api.Game> {
    const { after, timeout = Infinity, signal } = options;
    const deadline = now() + timeout;
    while (true) {
      const wait = Number(Math.min(Math.max(deadline - now(), 0), LONGEST_WAIT).toFixed(3));
      let notBefore = now() + PAUSE;
      try {
        const view = await this.#fetchView({ wait, after }, signal);
        const arrived = after === undefined ? this.#isReady(view) : view.version > after;
        if (arrived || now() >= deadline) return view;
      } catch (error) {
        if (!isWaiterLimit(error)) throw error;
        notBefore = now() + (error.retryAfter ?? PAUSE);
      }
      await sleep(Math.min(notBefore, deadline) - now(), signal);
    }
  }

  /** The events so far, past `after`. */
  async *events(options: { after?: number } & Cancellable = {}): AsyncGenerator<api.Event> {
    const request = { path: this.#path, query: { after: options.after ?? 0 } };
    while (true) {
      const page = await this.#send(
        (via) => api.listEvents({ ...via, ...request }),
        options.signal,
      );
      for (const event of page.events) {
        this.saw({ version: event.seq });
        yield event;
      }
      if (!page.has_more) return;
      request.query.after = page.next_after;
    }
  }

  /** The events past `after` as they happen, to the game's end, with no gap or repeat. */
  async *stream(options: { after?: number } & Cancellable = {}): AsyncGenerator<api.Event> {
    const sending = { auth: this.#token, signal: options.signal };
    for await (const event of this.#connection.follow(this.id, options.after ?? 0, sending)) {
      this.saw({ version: event.seq });
      yield event;
    }
  }

  /** The finished hands, as `sevens replay` reads them. */
  record({ signal }: Cancellable = {}): Promise<api.Record> {
    return this.#send((via) => api.getRecord({ ...via, path: this.#path }), signal);
  }

  // Playing

  /** Deal the next hand. The host may stack it, with one list of cards a seat. */
  async deal(hands?: string[][], options: Omit<MoveOptions, "wait"> = {}): Promise<api.Game> {
    const body = { hands, expected_version: options.expectedVersion };
    const request = { path: this.#path, headers: newKey(), body };
    return this.saw(await this.#send((via) => api.deal({ ...via, ...request }), options.signal));
  }

  /** Play a card. */
  async play(card: string, options: MoveOptions = {}): Promise<api.Game> {
    const { body, ...request } = this.#moveRequest(options);
    const operation: Operation<api.Game> = (via) =>
      api.playCard({ ...via, ...request, body: { ...body, card } });
    return this.saw(await this.#send(operation, options.signal, options.wait));
  }

  /** Pass. */
  async pass(options: MoveOptions = {}): Promise<api.Game> {
    const request = this.#moveRequest(options);
    const operation: Operation<api.Game> = (via) => api.passTurn({ ...via, ...request });
    return this.saw(await this.#send(operation, options.signal, options.wait));
  }

  /** Make a move as a bot gives it: a card, or `"pass"`. */
  async move(move: string, options: MoveOptions = {}): Promise<api.Game> {
    if (typeof move !== "string") throw new TypeError(`A move is a card or "pass", not ${move}.`);
    return move.trim().toLowerCase() === "pass" ? this.pass(options) : this.play(move, options);
  }

  /**
   * Let a bot play this seat to the end of the game, and return the last view.
   *
   * It waits for the other players, and deals when a deal is due. On the host's handle it plays
   * every seat that has no built-in bot, and sees one seat's view at a time.
   */
  async run(bot: Bot, { signal }: Cancellable = {}): Promise<api.Game> {
    if (!this.#token) {
      throw new Unauthorized("token_required", "A spectator cannot play. Join, or use a token.");
    }
    let view = await this.view({ signal });
    while (view.status !== "finished") {
      try {
        view = await this.#advance(view, bot, signal);
      } catch (error) {
        // Another seat dealt first, or the clock ran out while the bot was thinking.
        if (!hasCode(error, "stale_version")) throw error;
        view = await this.view({ signal });
      }
    }
    return view;
  }

  // Seats, rematch and deletion

  /** Rename a seat, or hand it over. A seat that gives itself up watches from then on. */
  async updateSeat(
    seat: number,
    change: api.SeatChange,
    { signal }: Cancellable = {},
  ): Promise<api.Game> {
    const request = { path: { ...this.#path, seat }, headers: newKey(), body: change };
    const seating = await this.#send((via) => api.updateSeat({ ...via, ...request }), signal);
    if (this.#you === null) this.#seatTokens[seat] = seating.token;
    else [this.#token, this.#you] = [seating.token, seating.game.you];
    return this.saw(seating.game);
  }

  /** This caller's handle on the one game that follows a finished one. */
  async rematch({ signal }: Cancellable = {}): Promise<Game> {
    const operation: Operation<api.Rematch> = (via) => api.rematch({ ...via, path: this.#path });
    const called = await this.#send(operation, signal);
    const game = new Game(this.#connection, called.game, called.token);
    for (const [seat, auth] of this.#seatTokens.entries()) {
      if (!auth) continue;
      try {
        game.#seatTokens[seat] = (await this.#connection.send(operation, { auth, signal })).token;
      } catch (error) {
        // A seat that has changed hands is no longer the host's to play.
        if (!hasCode(error, "invalid_token", "seat_taken")) throw error;
      }
    }
    return game;
  }

  /** Delete the game, as its host. One that is already gone is no error. */
  async delete({ signal }: Cancellable = {}): Promise<void> {
    try {
      await this.#send((via) => api.deleteGame({ ...via, path: this.#path }), signal);
    } catch (error) {
      if (!hasCode(error, "game_not_found")) throw error;
    }
  }

  /** @internal */
  saw<T extends { version: number }>(answer: T): T {
    this.#seen.version = Math.max(this.#seen.version, answer.version);
    return answer;
  }

  async #advance(view: api.Game, bot: Bot, signal?: AbortSignal): Promise<api.Game> {
    const expectedVersion = view.version;
    if (!this.#isReady(view)) return this.wait({ signal });
    if (view.turn === null) return this.deal(undefined, { expectedVersion, signal });
    if (this.#you === null) {
      view = await this.view({ asSeat: view.turn, signal });
      if (view.version !== expectedVersion) return this.view({ signal });
    }
    return this.move(await bot(view), { wait: LONGEST_WAIT, expectedVersion, signal });
  }

  /** Whether this caller has nothing to wait for. */
  #isReady({ status, legal_moves, seats }: api.Game): boolean {
    if (status === "playing") return legal_moves.can_pass || legal_moves.cards.length > 0;
    return status === "finished" || (this.#token !== null && !seats.some((seat) => seat.open));
  }

  #moveRequest({ wait, expectedVersion = this.version }: MoveOptions) {
    const body = { expected_version: expectedVersion };
    return { path: this.#path, headers: newKey(), query: { wait }, body };
  }

  async #fetchView(query: NonNullable<api.GetGameData["query"]>, signal?: AbortSignal) {
    const operation: Operation<api.Game> = (via) =>
      api.getGame({ ...via, path: this.#path, query });
    return this.saw(await this.#send(operation, signal, query.wait));
  }

  #send<T>(operation: Operation<T>, signal?: AbortSignal, wait?: number): Promise<T> {
    return this.#connection.send(operation, { auth: this.#token, signal, wait });
  }
}
