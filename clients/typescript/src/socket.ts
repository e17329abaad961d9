/** A game over a WebSocket, which reconnects by itself. */

import { isPass, keyOrNew } from "./checks.js";
import type { Sender, WebSocketLike, Writing } from "./sender.js";
import { type SevensError, fromFailure, fromProblem } from "./errors.js";
import type { DealOptions, Game, MoveOptions } from "./game.js";
import type * as api from "./generated/index.js";
import type { Backoff } from "./retries.js";
import { Watchdog, sleep } from "./time.js";

/** The refusals of a request after which the server closes the socket. */
const FATAL_CODES = ["invalid_token", "token_required", "game_not_found"];
/** A script cannot see pings, so a socket that is silent for this many seconds is replaced. */
const LONGEST_SILENCE = 60;

type Message = api.SocketGame | api.SocketError;
type SocketMoveOptions = Omit<MoveOptions, "wait">;

interface Request {
  id: string;
  text: string;
  answer?: Message;
}

/**
 * One caller's socket on a game: views to iterate, and moves. `connect` makes it.
 *
 * A lost connection is made again, and each unanswered move is then sent again under its id.
 */
export class GameSocket implements AsyncIterable<api.Game> {
  /** With `after`, the events between the view last iterated and the one before it. */
  events: api.Event[] = [];
  readonly #game: Game;
  readonly #sender: Sender;
  readonly #path: string;
  readonly #requests = new Set<Request>();
  readonly #waiters = new Set<() => void>();
  /** Aborted by `close`, by the caller's signal, or by an error that ends the socket. */
  readonly #ended = new AbortController();
  readonly #closed = new Error("The socket is closed. Call connect() again.");
  #link?: { socket: WebSocketLike; disconnect: () => void };
  #backoff: Backoff;
  #view?: api.Game;
  #isViewNew = false;
  #newEvents: api.Event[] = [];
  #after?: number;
  #rolledBackFrom?: number;

  /** @internal */
  constructor(game: Game, sender: Sender, after?: number) {
    this.#game = game;
    this.#sender = sender;
    this.#path = `/v1/games/${encodeURIComponent(game.id)}/socket`;
    this.#backoff = sender.backoff();
    this.#after = after;
  }

  /** @internal */
  async open(signal?: AbortSignal): Promise<this> {
    signal?.throwIfAborted();
    const abort = () => this.#end(signal?.reason);
    signal?.addEventListener("abort", abort);
    this.#stayConnected()
      .catch((failure) => this.#end(failure))
      .finally(() => signal?.removeEventListener("abort", abort));
    await this.#waitFor(() => this.#view);
    return this;
  }

  /** Close the socket, which also ends its iteration. */
  close(): void {
    this.#end(this.#closed);
  }

  /** The view now and after each change, to the game's end. A slow reader gets the latest. */
  async *[Symbol.asyncIterator](): AsyncGenerator<api.Game> {
    const isClosed = () => this.#ended.signal.reason === this.#closed;
    while (true) {
      await this.#waitFor(() => isClosed() || this.#hasNewView());
      if (isClosed()) return;
      if (!this.#hasNewView()) continue;
      const view = this.#view!;
      [this.events, this.#newEvents, this.#isViewNew] = [this.#newEvents, [], false];
      yield await this.#giveToCaller(view);
      if (view.status === "finished") return;
    }
  }

  /** Deal the next hand, as the handle's `deal` does. */
  deal(hands?: string[][], options: DealOptions = {}): Promise<api.Game> {
    const { openSeats: open_seats, expectedVersion: expected_version } = options;
    return this.#ask({ type: "deal", hands, open_seats, expected_version }, options);
  }

  /** Play a card. */
  play(card: string, options: SocketMoveOptions = {}): Promise<api.Game> {
    return this.#ask({ type: "play", card, ...this.#game.guards(options) }, options);
  }

  /** Pass. */
  pass(options: SocketMoveOptions = {}): Promise<api.Game> {
    return this.#ask({ type: "pass", ...this.#game.guards(options) }, options);
  }

  /** Make a move as a bot gives it: a card, or `"pass"`. */
  async move(move: string, options: SocketMoveOptions = {}): Promise<api.Game> {
    return isPass(move) ? this.pass(options) : this.play(move, options);
  }

  // Requests

  async #ask(fields: object, { idempotencyKey, signal }: Writing): Promise<api.Game> {
    const id = keyOrNew(idempotencyKey);
    const text = JSON.stringify({ ...fields, id });
    const backoff = this.#sender.backoff();
    while (true) {
      try {
        return await this.#giveToCaller(await this.#askOnce({ id, text }, signal));
      } catch (error) {
        this.#ended.signal.throwIfAborted();
        await this.#waitFor(() => false, backoff.delayAfter(error), signal);
      }
    }
  }

  async #askOnce(request: Request, signal?: AbortSignal): Promise<api.Game> {
    this.#ended.signal.throwIfAborted();
    signal?.throwIfAborted();
    this.#requests.add(request);
    try {
      this.#link?.socket.send(request.text);
      await this.#waitFor(() => request.answer, this.#sender.timeout, signal);
    } finally {
      this.#requests.delete(request);
    }
    if (request.answer?.type === "game") return request.answer.game;
    if (request.answer) throw fromProblem(request.answer.error);
    this.#link?.disconnect();
    throw fromFailure(new Error("it timed out"), this.#sender.origin);
  }

  // The reader

  async #stayConnected(): Promise<never> {
    let wasRefused = false;
    while (true) {
      let error = await this.#readConnection();
      if (!this.#view && error?.code === "connection_failed") {
        // A script cannot see why a handshake failed. The server may just have come up, so it has
        // no socket only if a second one fails after it has answered over HTTP.
        const refusal = await this.#sender.probe(this.#path, this.#ended.signal);
        if (refusal && wasRefused) throw refusal;
        wasRefused = refusal !== undefined;
        if (wasRefused) error = undefined;
      }
      await sleep(this.#backoff.delayToResume(error), this.#ended.signal);
    }
  }

  /** Read one connection to its end. There is no error if it worked, and was then lost. */
  #readConnection(): Promise<SevensError | undefined> {
    const versionBefore = this.#game.version;
    const socket = this.#sender.openSocket(this.#path);
    const watchdog = new Watchdog(this.#sender.timeout, this.#ended.signal);
    let refusal: SevensError | undefined;
    let isWorking = false;

    return new Promise((resolve) => {
      const end = (reason: string) => {
        socket.onopen = socket.onmessage = socket.onclose = null;
        socket.onerror = () => {};
        watchdog.signal.onabort = null;
        watchdog.stop();
        socket.close();
        this.#link = undefined;
        const lost = fromFailure(new Error(reason), this.#sender.origin);
        resolve(refusal ?? (isWorking ? undefined : lost));
      };
      const disconnect = () => end("it timed out");
      watchdog.signal.onabort = disconnect;
      socket.onclose = () => end("the connection was lost");
      socket.onerror = (event) => end(event.message || "the connection failed");
      socket.onopen = () => {
        socket.send(JSON.stringify({ type: "hello", token: this.#game.token, after: this.#after }));
        for (const { text } of this.#requests) socket.send(text);
        this.#link = { socket, disconnect };
      };
      socket.onmessage = ({ data }) => {
        const message = parse(data);
        if (message?.type === "game") {
          if (!isWorking) {
            if (message.game.version < versionBefore) this.#rolledBackFrom = versionBefore;
            [isWorking, this.#backoff] = [true, this.#sender.backoff()];
          }
          watchdog.seconds = LONGEST_SILENCE;
          watchdog.feed();
          this.#storeView(message);
        } else if (message?.type === "error") {
          const isLast = message.id === null || FATAL_CODES.includes(message.error.code);
          if (isLast) refusal = fromProblem(message.error);
        }
        for (const request of this.#requests) {
          if (request.id === message?.id) request.answer ??= message;
        }
        this.#notify();
      };
    });
  }

  #storeView({ game: view, events }: api.SocketGame): void {
    this.#isViewNew ||= !!events?.length || JSON.stringify(view) !== JSON.stringify(this.#view);
    this.#view = view;
    if (this.#after === undefined) return;
    if (view.version < this.#after) {
      this.#newEvents = this.#newEvents.filter(({ seq }) => seq <= view.version);
    }
    this.#newEvents.push(...(events ?? []));
    this.#after = events?.at(-1)?.seq ?? Math.min(this.#after, view.version);
  }

  // Both

  /** A long history comes in pages, and its view waits for the last. */
  #hasNewView(): boolean {
    return this.#isViewNew && (this.#after ?? Infinity) >= this.#view!.version;
  }

  /** The handle's version follows what the caller has seen, and not what has arrived. */
  #giveToCaller(view: api.Game): Promise<api.Game> {
    const knownBefore = this.#rolledBackFrom;
    this.#rolledBackFrom = undefined;
    return this.#game.noteView(view, knownBefore);
  }

  /** Wait for a condition, or until the time is up. Throws if the socket ends first. */
  async #waitFor(condition: () => unknown, seconds?: number, signal?: AbortSignal): Promise<void> {
    const watchdog = new Watchdog(seconds ?? Infinity, signal);
    watchdog.signal.onabort = () => this.#notify();
    try {
      while (!condition()) {
        this.#ended.signal.throwIfAborted();
        signal?.throwIfAborted();
        if (watchdog.signal.aborted) return;
        await new Promise<void>((wake) => this.#waiters.add(wake));
      }
    } finally {
      watchdog.stop();
    }
  }

  #notify(): void {
    for (const wake of this.#waiters) wake();
    this.#waiters.clear();
  }

  #end(reason: unknown): void {
    this.#ended.abort(reason);
    this.#notify();
  }
}

function parse(data: unknown): Message | undefined {
  try {
    return JSON.parse(String(data));
  } catch {
    return undefined; // Not a Sevens server, so the handshake's time-out ends it.
  }
}
