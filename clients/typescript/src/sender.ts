/** Sending the generated operations: time-outs, retries, errors, and streams that resume. */

import { keyOrNew } from "./checks.js";
import { RateLimited, type SevensError, Unavailable, fromFailure, fromResponse } from "./errors.js";
import { type Client, createClient } from "./generated/client/index.js";
import { type Event, streamEvents } from "./generated/index.js";
import { Backoff } from "./retries.js";
import { Watchdog, sleep } from "./time.js";

/** The server sends a heartbeat on a stream at least this often. */
const HEARTBEAT_SECONDS = 10;

export interface Cancellable {
  /** Ends the call, which then throws the signal's reason. */
  signal?: AbortSignal;
}

export interface Writing extends Cancellable {
  /** A write that is repeated with the same key is applied once. A random one by default. */
  idempotencyKey?: string;
}

export interface Sending extends Cancellable {
  /** The token. With none, the API key goes by itself to the routes that take one. */
  auth?: string | null;
  /** Whether the API key goes beside the token. */
  needsApiKey?: boolean;
  givesText?: boolean;
  /** The seconds for which the server is asked to hold its answer. */
  wait?: number;
}

/** What every generated operation is given, besides its own arguments. */
export interface OperationConfig {
  client: Client;
  auth: (scheme: { name?: string }) => string | undefined;
  fetch: typeof fetch;
  throwOnError: true;
}

/** Makes one attempt at a request. `wait` is for its query, if it is a long poll. */
export type Operation<T> = (config: OperationConfig, wait?: number) => Promise<{ data: T }>;

/** What the client needs of a socket. A browser's `WebSocket` has it, and so has that of `ws`. */
export interface WebSocketLike {
  onopen: ((event: any) => void) | null;
  onmessage: ((event: any) => void) | null;
  onerror: ((event: any) => void) | null;
  onclose: ((event: any) => void) | null;
  send(text: string): void;
  close(): void;
}

export interface SenderSettings {
  apiKey: string | null;
  timeout: number;
  retries: number;
  reconnectSeconds: number;
  /** How long a request is retried for, once its `retries` are used up. */
  retrySeconds?: number;
  fetch?: typeof fetch;
  WebSocket?: new (url: string) => WebSocketLike;
}

/** Sends requests to one server, for all its games. */
export class Sender {
  /** The server's address, with no password and no slash at its end. */
  readonly url: string;
  readonly origin: string;
  readonly timeout: number;
  readonly #address: URL;
  readonly #settings: SenderSettings;
  readonly #login?: string;
  readonly #client: Client;

  constructor(address: URL, settings: SenderSettings) {
    this.origin = address.origin;
    this.url = address.origin + address.pathname.replace(/\/+$/, "");
    this.timeout = settings.timeout;
    this.#address = address;
    this.#settings = settings;
    this.#login = basicAuthorization(address);
    const headers = this.#login ? { Authorization: this.#login } : {};
    this.#client = createClient({ baseUrl: this.url, headers });
  }

  /** This sender for a long call, whose requests outlast a restart of the server. */
  patient(atMost = Infinity): Sender {
    const retrySeconds = Math.min(this.#settings.reconnectSeconds, atMost);
    return new Sender(this.#address, { ...this.#settings, retrySeconds });
  }

  /** The retries of one request. */
  backoff(): Backoff {
    return new Backoff(this.#settings.retries, this.#settings.retrySeconds ?? 0);
  }

  /** The response's body. A retry reuses the idempotency key, so a write applies once. */
  async send<T>(operation: Operation<T>, sending: Sending = {}): Promise<T> {
    const backoff = this.backoff();
    while (true) {
      try {
        return await this.sendOnce(operation, sending);
      } catch (error) {
        await sleep(backoff.delayAfter(error), sending.signal);
      }
      sending = { ...sending, wait: 0 }; // A proxy may be cutting long polls short.
    }
  }

  /** The response's body, with no retry. */
  async sendOnce<T>(operation: Operation<T>, sending: Sending): Promise<T> {
    const { wait = 0, signal, givesText } = sending;
    const watchdog = new Watchdog(this.timeout + Math.max(wait, 0), signal);
    try {
      const config = this.#config(sending, watchdog, givesText ? "text/plain" : "application/json");
      return (await operation(config, wait || undefined)).data;
    } catch (failure) {
      signal?.throwIfAborted();
      throw fromFailure(failure, this.origin);
    } finally {
      watchdog.stop();
    }
  }

  /** A game's events to its end, over as many connections as that takes. */
  async *follow(gameId: string, after: number, { auth, signal }: Sending): AsyncGenerator<Event> {
    let backoff = this.backoff();
    while (true) {
      const watchdog = new Watchdog(this.timeout + HEARTBEAT_SECONDS, signal);
      let failure: unknown, status: number | undefined;
      try {
        // The generated stream would retry a 404 for ever, and not resume after a shutdown.
        const { stream } = await streamEvents({
          ...this.#config(
            { auth },
            watchdog,
            "text/event-stream",
            (answered) => (status = answered),
          ),
          path: { game_id: gameId },
          query: { after },
          sseMaxRetryAttempts: 1,
          onSseError: (error) => (failure = error),
          onSseEvent: watchdog.feed,
        });
        for await (const event of stream as AsyncIterable<Event>) {
          signal?.throwIfAborted();
          after = event.seq;
          yield event;
          if (event.type === "game_ended") return;
        }
      } finally {
        watchdog.stop();
      }
      signal?.throwIfAborted();
      if (status === 204) return;
      if (status === 200) backoff = this.backoff();
      const error = failure ? fromFailure(failure, this.origin) : undefined;
      await sleep(backoff.delayToResume(error), signal);
    }
  }

  /** Begin a WebSocket's handshake. */
  openSocket(path: string): WebSocketLike {
    const Socket = this.#settings.WebSocket ?? globalThis.WebSocket;
    if (!Socket) {
      throw new TypeError("There is no WebSocket here. Pass one: new Sevens(url, { WebSocket }).");
    }
    const url = new URL(this.url.replace("http", "ws") + path);
    [url.username, url.password] = [this.#address.username, this.#address.password];
    return new Socket(url.href);
  }

  /** How the server refuses a plain request for a socket, unless it cannot answer at all. */
  async probe(url: string, signal: AbortSignal): Promise<SevensError | undefined> {
    const answer = this.sendOnce((via) => via.client.get({ ...via, url }), { signal });
    return answer.then(
      () => undefined,
      (error) => (error instanceof Unavailable || error instanceof RateLimited ? undefined : error),
    );
  }

  #config(
    { auth, needsApiKey }: Sending,
    { signal }: Watchdog,
    mediaType: string,
    onSuccess?: (status: number) => void,
  ): OperationConfig {
    // A proxy's password takes `Authorization`. A browser adds it for a page of the same origin.
    const mayHavePassword = this.#login || globalThis.location?.origin === this.origin;
    const tokenHeader = mayHavePassword ? "X-Sevens-Token" : "Authorization";
    const secrets: Record<string, Sending["auth"]> = {
      [tokenHeader]: auth,
      "X-API-Key": auth && !needsApiKey ? null : this.#settings.apiKey,
    };
    const checkedFetch: typeof fetch = async (request) => {
      // Following a redirect would take the API key and any tokens in the body to another host.
      const response = await (this.#settings.fetch ?? fetch)(request, {
        signal,
        redirect: "manual",
      });
      const asExpected = response.ok && response.headers.get("Content-Type")?.startsWith(mediaType);
      if (!asExpected && response.status !== 204) throw await fromResponse(response, this.origin);
      onSuccess?.(response.status);
      return response;
    };
    return {
      client: this.#client,
      auth: ({ name = "Authorization" }) => secrets[name] ?? undefined,
      fetch: checkedFetch,
      throwOnError: true,
    };
  }
}

/** The header that makes a write safe to repeat. */
export function keyHeader({ idempotencyKey }: Writing): { "Idempotency-Key": string } {
  return { "Idempotency-Key": keyOrNew(idempotencyKey) };
}

/** The header for the name and password in a URL, which `fetch` refuses to send by itself. */
function basicAuthorization({ username, password }: URL): string | undefined {
  if (!username && !password) return undefined;
  const toByte = (_: string, hex: string) => String.fromCharCode(parseInt(hex, 16));
  return `Basic ${btoa(`${username}:${password}`.replace(/%([\da-f]{2})/gi, toByte))}`;
}
