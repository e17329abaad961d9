/** A handle on one game, for its host, a seat or a spectator. */

import { isPass } from "./checks.js";
import {
  type Cancellable,
  type Sender,
  type Operation,
  type Writing,
  keyHeader,
} from "./sender.js";
import { Unauthorized, hasCode } from "./errors.js";
import * as api from "./generated/index.js";
import { PAUSE, isWaiterLimit } from "./retries.js";
import { GameSocket } from "./socket.js";
import { HandleState, SharedState } from "./state.js";
import { now, sleep } from "./time.js";

/** The seconds for which a long poll is held. Many load balancers end a request at 30. */
const LONGEST_WAIT = 20;
/** Between the requests that keep a seat connected. Each counts for 5 s. */
const PRESENCE_SECONDS = 2;

/** From a seat's view of its turn to a card, or `"pass"`. */
export type Bot = (view: api.Game) => string | Promise<string>;

export interface MoveOptions extends Writing {
  /** Let the answer take up to this many seconds, until you can act again. */
  wait?: number;
  /** Refuse the move unless this seat is on turn. */
  seat?: number;
  /** By default, the version last seen, or with an `idempotencyKey` none. */
  expectedVersion?: number;
}

export interface DealOptions extends Writing {
  /** Start with whoever came: `"drop"` the open seats, or put this bot in them. */
  openSeats?: api.OpenSeats;
  expectedVersion?: number;
}

type ViewQuery = NonNullable<api.GetGameData["query"]>;

/** A handle on one game. Its `token` makes it the host's, a seat's or a spectator's. */
export class Game {
  readonly id: string;
  readonly #sender: Sender;
  readonly #path: { game_id: string };
  // Private, so that logging a handle shows no token.
  readonly #state: HandleState;

  private constructor(sender: Sender, id: string, state: HandleState) {
    this.id = id;
    this.#sender = sender;
    this.#path = { game_id: id };
    this.#state = state;
  }

  /** @internal */
  static from(
    sender: Sender,
    viewOrId: api.Game | string,
    token: string | null,
    seatTokens?: (string | null)[],
  ): Game {
    const state = new HandleState(token, new SharedState(seatTokens));
    if (typeof viewOrId === "string") return new Game(sender, viewOrId, state);
    state.noteView(viewOrId);
    return new Game(sender, viewOrId.id, state);
  }

  get token(): string | null {
    return this.#state.token;
  }

  /** This handle's seat. Null for the host, for a spectator, and until it is known. */
  get you(): number | null {
    return this.#state.you;
  }

  /** The latest view that this handle was given as its own, if any. */
  get lastView(): api.Game | null {
    return this.#state.lastView;
  }

  /** The tokens that the host was given. Null for a bot, and for someone else's seat. */
  get seatTokens(): readonly (string | null)[] {
    const { isRoot, shared } = this.#state;
    return isRoot ? shared.seatTokens : shared.seatTokens.map(() => null);
  }

  /** The latest version seen, here or by a handle that `seat` made, or 0. Moves send it. */
  get version(): number {
    return this.#state.shared.version ?? 0;
  }

  /**
   * The handle for one of the host's seats, which sees that seat's cards alone.
   *
   * A host's handle that was made from its token has no seat's token. Its seats' handles then have
   * none either, and read and move through the host's.
   */
  seat(seat: number): Game {
    return new Game(this.#sender, this.id, this.#state.forSeat(seat));
  }

  // Reading

  /** The game as it is now. The host may ask for one seat's view. */
  async view({ asSeat, signal }: { asSeat?: number } & Cancellable = {}): Promise<api.Game> {
    if (asSeat === undefined) return this.#fetchView({}, signal);
    const view = await this.#send(this.#getGame({ as_seat: asSeat }), signal);
    await this.#followSeats(view, signal);
    return this.#noteVersion(view);
  }

  /** This caller's view as a few lines, for a chat message or a language model's prompt. */
  async text({ signal }: Cancellable = {}): Promise<string> {
    const sending = { auth: this.ownToken(), signal, givesText: true };
    return this.#sender.send((via) => api.getText({ ...via, path: this.#path }), sending);
  }

  /** What this caller may do now, as `cards` and `can_pass`. */
  async legalMoves({ signal }: Cancellable = {}): Promise<api.Turn> {
    if (this.#state.hostToken) {
      const { legal_moves, turn, version } = await this.view({ signal });
      return { ...legal_moves, turn, version };
    }
    const path = this.#path;
    return this.#noteVersion(
      await this.#send((via) => api.getLegalMoves({ ...via, path }), signal),
    );
  }

  /**
   * The game once this caller can move or deal, or it is finished. With `after`, the game once
   * its version is past that, or has gone back because the store lost writes. When `timeout`
   * seconds have gone by, the game as it is.
   */
  async wait(options: { after?: number; timeout?: number } & Cancellable = {}): Promise<api.Game> {
    const { after, timeout = Infinity, signal } = options;
    const deadline = now() + timeout;
    while (true) {
      const wait = Number(Math.min(Math.max(deadline - now(), 0), LONGEST_WAIT).toFixed(3));
      const knownBefore = this.version;
      let notBefore = now() + PAUSE;
      try {
        const view = await this.#patient(deadline - now()).#fetchView({ wait, after }, signal);
        const arrived =
          after === undefined
            ? this.#isReady(view)
            : view.version > after || view.version < knownBefore;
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
    for await (const event of this.#eventsAfter(options.after ?? 0, options.signal)) {
      yield this.#noteEvent(event);
    }
  }

  /** The events past `after` as they happen, to the game's end, with no gap or repeat. */
  async *stream(options: { after?: number } & Cancellable = {}): AsyncGenerator<api.Event> {
    const sending = { auth: this.token, signal: options.signal };
    const events = this.#sender.patient().follow(this.id, options.after ?? 0, sending);
    for await (const event of events) yield this.#noteEvent(event);
  }

  /** A socket on the game, open until its `close` or the signal. With `after`, it brings events. */
  async connect({ after, signal }: { after?: number } & Cancellable = {}): Promise<GameSocket> {
    this.ownToken();
    return new GameSocket(this, this.#sender.patient(), after).open(signal);
  }

  /** The finished hands, as `sevens replay` reads them. */
  record({ signal }: Cancellable = {}): Promise<api.Record> {
    return this.#send((via) => api.getRecord({ ...via, path: this.#path }), signal);
  }

  // Playing

  /** Deal the next hand. The host may stack it, with one list of cards a seat. */
  async deal(hands?: string[][], options: DealOptions = {}): Promise<api.Game> {
    const body = {
      hands,
      open_seats: options.openSeats,
      expected_version: options.expectedVersion,
    };
    const request = { path: this.#path, headers: keyHeader(options), body };
    return this.#write((via) => api.deal({ ...via, ...request }), options);
  }

  /** Play a card. */
  async play(card: string, options: MoveOptions = {}): Promise<api.Game> {
    const { body, ...request } = await this.#moveRequest(options);
    return this.#moveAndWait(
      (via, wait) => api.playCard({ ...via, ...request, query: { wait }, body: { ...body, card } }),
      options,
    );
  }

  /** Pass. */
  async pass(options: MoveOptions = {}): Promise<api.Game> {
    const request = await this.#moveRequest(options);
    return this.#moveAndWait(
      (via, wait) => api.passTurn({ ...via, ...request, query: { wait } }),
      options,
    );
  }

  /** Make a move as a bot gives it: a card, or `"pass"`. */
  async move(move: string, options: MoveOptions = {}): Promise<api.Game> {
    return isPass(move) ? this.pass(options) : this.play(move, options);
  }

  /** Resign this seat, or as the host, `seat`. If play goes on, a bot plays it. */
  async resign(options: Omit<MoveOptions, "wait"> = {}): Promise<api.Game> {
    await this.#checkSeat(options.signal);
    const body = { seat: this.guards(options).seat, expected_version: options.expectedVersion };
    const request = { path: this.#path, headers: keyHeader(options), body };
    return this.#write((via) => api.resign({ ...via, ...request }), options);
  }

  /** Keep this seat connected while `work` runs, in a game with `absence_seconds`. */
  async stayConnected<T>(work: () => T | Promise<T>): Promise<T> {
    const view = this.lastView ?? (await this.view());
    if (!this.token || this.you === null || !view.absence_seconds) return work();
    const operation: Operation<api.Turn> = (via) => api.getLegalMoves({ ...via, path: this.#path });
    // The caller's next request meets any failure too.
    const ask = () => this.#sender.sendOnce(operation, { auth: this.token }).catch(() => {});
    const timer = setInterval(ask, 1000 * PRESENCE_SECONDS);
    try {
      return await work();
    } finally {
      clearInterval(timer);
    }
  }

  /**
   * Let a bot play this seat to the end of the game, and return the last view.
   *
   * It waits for the other players, and deals when a deal is due. On the host's handle it plays
   * every seat that has no built-in bot, and sees one seat's view at a time. A seat that has
   * resigned only waits for the end.
   */
  async run(bot: Bot, { signal }: Cancellable = {}): Promise<api.Game> {
    if (!this.#canPlay()) {
      throw new Unauthorized("token_required", "A spectator cannot play. Join, or use a token.");
    }
    const game = this.#patient();
    let view = await game.view({ signal });
    while (view.status !== "finished") {
      try {
        view = await game.#advance(view, bot, signal);
      } catch (error) {
        // Another seat dealt first or has just gone, or the clock ran out on the bot.
        const isForbidden = hasCode(error, "forbidden");
        if (!isForbidden && !hasCode(error, "stale_version", "seats_open")) throw error;
        view = await game.view({ signal });
        if (isForbidden && !hasResigned(view)) throw error;
      }
    }
    return view;
  }

  // Positions

  /** The `move` that a built-in bot would make at this `version`, for the seat on turn. */
  async hint({ bot, signal }: { bot?: api.BotName } & Cancellable = {}): Promise<api.Hint> {
    this.ownToken();
    const request = { path: this.#path, query: { bot } };
    return this.#noteVersion(
      await this.#send((via) => api.getHint({ ...via, ...request }), signal),
    );
  }

  /** A new game as this one was at a version, or is now, as its host. For the host. */
  async fork(options: api.ForkRequest & Writing = {}): Promise<Game> {
    const { signal, idempotencyKey, ...body } = options;
    const request = { path: this.#path, headers: keyHeader({ idempotencyKey }), body };
    const { game, host_token, seat_tokens } = await this.#sender.send(
      (via) => api.forkGame({ ...via, ...request }),
      { auth: this.ownToken(), needsApiKey: true, signal },
    );
    return Game.from(this.#sender, game, host_token, seat_tokens);
  }

  // Seats, rematch and deletion

  /**
   * Seat a person in an open seat, the one named or the first, and return their handle. Repeating
   * the key gives the seat's token again. On the host's handle, only the host can. The host may
   * give a `user_id`, and one that is already seated gets its seat again.
   */
  async join(options: api.JoinRequest & Writing = {}): Promise<Game> {
    const { signal, idempotencyKey, ...body } = options;
    const request = { path: this.#path, headers: keyHeader({ idempotencyKey }), body };
    const { game, seat, token } = await this.#send(
      (via) => api.joinGame({ ...via, ...request }),
      signal,
    );
    await this.#followSeats(game, signal);
    const { isRoot, wasGivenTokens, shared } = this.#state;
    if (isRoot && wasGivenTokens) shared.seatTokens[seat] = token;
    return Game.from(this.#sender, this.#noteVersion(game), token);
  }

  /** Rename a seat, mark it away, or hand it over. A seat that leaves then watches. */
  async updateSeat(seat: number, change: api.SeatChange, options: Writing = {}): Promise<api.Game> {
    this.ownToken();
    const request = { path: { ...this.#path, seat }, headers: keyHeader(options), body: change };
    const seating = await this.#send(
      (via) => api.updateSeat({ ...via, ...request }),
      options.signal,
    );
    const view = await this.noteView(seating.game);
    // Only the host is shown `metadata`.
    if (view.metadata === null) this.#state.token = seating.token;
    else this.#state.shared.seatTokens[seating.seat] = seating.token;
    return view;
  }

  /**
   * This caller's handle on the one game that follows a finished one. If a seat calls first, each
   * other person's seat is reserved until that seat calls too.
   */
  async rematch({ signal }: Cancellable = {}): Promise<Game> {
    this.ownToken();
    const operation: Operation<api.Rematch> = (via) => api.rematch({ ...via, path: this.#path });
    const called = await this.#send(operation, signal);
    const game = Game.from(this.#sender, called.game, called.token);
    game.#state.wasGivenTokens = this.#state.wasGivenTokens;
    const { seatTokens } = game.#state.shared;
    for (const [seat, auth] of this.seatTokens.entries()) {
      // Calling for a reserved seat would accept for its player.
      if (!auth || called.game.seats[seat]?.reserved) continue;
      try {
        seatTokens[seat] = (await this.#sender.send(operation, { auth, signal })).token;
      } catch (error) {
        // A seat that has changed hands is no longer the host's to play.
        if (!hasCode(error, "invalid_token", "seat_taken")) throw error;
      }
    }
    return game;
  }

  /** Open the seat that a rematch has reserved for this one, and return that game. */
  async declineRematch({ signal }: Cancellable = {}): Promise<api.Game> {
    this.ownToken();
    const request = { path: this.#path, body: { decline: true } };
    return (await this.#send((via) => api.rematch({ ...via, ...request }), signal)).game;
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
  async noteView(view: api.Game, knownBefore?: number): Promise<api.Game> {
    await this.#followSeats(view);
    this.#state.noteView(view, knownBefore);
    return view;
  }

  /** @internal */
  ownToken(): string | null {
    return this.#state.ownToken();
  }

  /**
   * @internal The fields of a move that refuse it unless the game is as the caller thinks. A repeat
   * must have the same fields, so a caller's own key goes with no version of ours.
   */
  guards({ seat, expectedVersion, idempotencyKey }: MoveOptions): api.PassRequest {
    const { hostToken, you, shared } = this.#state;
    const lastSeen = idempotencyKey === undefined ? shared.version : undefined;
    return { seat: hostToken ? you : seat, expected_version: expectedVersion ?? lastSeen };
  }

  async #advance(view: api.Game, bot: Bot, signal?: AbortSignal): Promise<api.Game> {
    const expectedVersion = view.version;
    if (!this.#isReady(view)) return this.wait({ signal });
    if (view.turn === null) return this.deal(undefined, { expectedVersion, signal });
    if (this.you === null) {
      view = await this.view({ asSeat: view.turn, signal });
      if (view.version !== expectedVersion) return this.view({ signal });
    }
    const move = await this.stayConnected(() => bot(view));
    return this.move(move, { wait: LONGEST_WAIT, expectedVersion, signal });
  }

  /** Whether this caller has nothing to wait for. */
  #isReady(view: api.Game): boolean {
    const { status, legal_moves } = view;
    if (status === "playing") return legal_moves.can_pass || legal_moves.cards.length > 0;
    const mayDeal = this.#canPlay() && !hasResigned(view);
    return status === "finished" || (mayDeal && !awaitsAPlayer(view));
  }

  #canPlay(): boolean {
    return Boolean(this.token ?? this.#state.hostToken);
  }

  /** This same handle, with requests that outlast a restart of the server. */
  #patient(atMost?: number): Game {
    return new Game(this.#sender.patient(atMost), this.id, this.#state);
  }

  async #moveRequest(options: MoveOptions) {
    await this.#checkSeat(options.signal);
    return { path: this.#path, headers: keyHeader(options), body: this.guards(options) };
  }

  /** Make a move, and wait to act again. A long wait takes further requests. */
  async #moveAndWait(move: Operation<api.Game>, { wait = 0, signal }: MoveOptions) {
    const deadline = now() + wait;
    const view = await this.#write(move, { wait: Math.min(wait, LONGEST_WAIT), signal });
    if (this.#isReady(view) || now() >= deadline) return view;
    return this.wait({ timeout: deadline - now(), signal });
  }

  /** Send a write whose answer is this handle's view. */
  async #write(operation: Operation<api.Game>, { wait, signal }: MoveOptions): Promise<api.Game> {
    const [knownBefore, auth] = [this.version, this.#state.hostToken];
    if (!auth) return this.noteView(await this.#send(operation, signal, wait), knownBefore);
    // The host's answer has every hand.
    await this.#sender.send(operation, { auth, signal });
    return this.#fetchView({ wait }, signal);
  }

  async #fetchView(query: ViewQuery, signal?: AbortSignal): Promise<api.Game> {
    const knownBefore = this.version;
    const { hostToken, token } = this.#state;
    const sending = { auth: hostToken ?? token, signal, wait: query.wait };
    await this.#checkSeat(signal);
    while (true) {
      const operation = this.#getGame(hostToken ? { ...query, as_seat: this.you! } : query);
      const view = await this.#sender.send(operation, sending);
      await this.#followSeats(view, signal);
      if (!hostToken || view.you === this.you) return this.noteView(view, knownBefore);
    }
  }

  /** A handle that acts through the host's token names its seat by a number, which can change. */
  async #checkSeat(signal?: AbortSignal): Promise<void> {
    if (!this.#state.hostToken || !this.#state.shared.mayDrop) return;
    await this.#followSeats(await this.#send(this.#getGame({}), signal), signal);
  }

  /** If seats have been dropped, renumber the tokens. Only the events say which went. */
  async #followSeats({ seats }: api.Game, signal?: AbortSignal): Promise<void> {
    const { shared } = this.#state;
    if (seats.length >= shared.seatTokens.length) return;
    if (!shared.seatTokens.some(Boolean) && !shared.hasSeatHandles) {
      shared.seatTokens = seats.map(() => null);
      return;
    }
    for await (const { dropped } of this.#eventsAfter(0, signal)) {
      if (dropped) return shared.closeUp(dropped);
    }
  }

  async *#eventsAfter(after: number, signal?: AbortSignal): AsyncGenerator<api.Event> {
    const request = { path: this.#path, query: { after } };
    while (true) {
      const page = await this.#send((via) => api.listEvents({ ...via, ...request }), signal);
      yield* page.events;
      if (!page.has_more) return;
      request.query.after = page.next_after;
    }
  }

  #noteEvent(event: api.Event): api.Event {
    const { shared } = this.#state;
    shared.noteVersion(event.seq);
    if (shared.mayDrop && event.dropped) shared.closeUp(event.dropped);
    return event;
  }

  #getGame(query: ViewQuery): Operation<api.Game> {
    return (via, wait) => api.getGame({ ...via, path: this.#path, query: { ...query, wait } });
  }

  #noteVersion<T extends { version: number }>(answer: T): T {
    this.#state.shared.noteVersion(answer.version);
    return answer;
  }

  #send<T>(operation: Operation<T>, signal?: AbortSignal, wait?: number): Promise<T> {
    return this.#sender.send(operation, { auth: this.token, signal, wait });
  }
}

/** A deal needs every seat taken, and a ranked game's first needs everyone connected. */
function awaitsAPlayer({ status, ranked, seats }: api.Game): boolean {
  const needsEveryone = status === "waiting" && ranked;
  return seats.some(
    (seat) => seat.open || seat.reserved || (needsEveryone && seat.connected === false),
  );
}

function hasResigned({ you, seats }: api.Game): boolean {
  return you !== null && Boolean(seats[you]?.resigned);
}
