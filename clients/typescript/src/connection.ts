/** Sending the generated operations: time-outs, retries, errors, and streams that resume. */

import { fromFailure, fromResponse } from "./errors.js";
import { type Client, createClient } from "./generated/client/index.js";
import { type Event, streamEvents } from "./generated/index.js";
import { Backoff, PAUSE, isWaiterLimit } from "./retries.js";
import { Watchdog, sleep } from "./time.js";

/** The server sends a heartbeat on a stream at least this often. */
const HEARTBEAT_SECONDS = 10;

export interface Cancellable {
  /** Ends the call, which then throws the signal's reason. */
  signal?: AbortSignal;
}

export interface Sending extends Cancellable {
  /** The token, or on `createGame` the API key. */
  auth?: string | null;
  /** The seconds for which the server is asked to hold its answer. */
  wait?: number;
}

/** What every generated operation is given, besides its own arguments. */
export interface OperationConfig {
  client: Client;
  auth: string | undefined;
  fetch: typeof fetch;
  throwOnError: true;
}

export type Operation<T> = (config: OperationConfig) => Promise<{ data: T }>;

/** The HTTP transport to one server, shared by all its games. */
export class Connection {
  readonly #client: Client;
  readonly #origin: string;

  constructor(
    url: string,
    private readonly timeout: number,
    readonly retries: number,
    private readonly fetcher?: typeof fetch,
  ) {
    this.#client = createClient({ baseUrl: url });
    this.#origin = new URL(url).origin;
  }

  /** The response's body. A retry reuses the idempotency key, so a write applies once. */
  async send<T>(operation: Operation<T>, sending: Sending = {}): Promise<T> {
    const backoff = new Backoff(this.retries);
    while (true) {
      try {
        return await this.sendOnce(operation, sending);
      } catch (error) {
        await sleep(backoff.delayAfter(error), sending.signal);
      }
    }
  }

  /** The response's body, with no retry. */
  async sendOnce<T>(operation: Operation<T>, { auth, wait = 0, signal }: Sending): Promise<T> {
    const watchdog = new Watchdog(this.timeout + Math.max(wait, 0), signal);
    try {
      return (await operation(this.#config(auth, watchdog, "application/json"))).data;
    } catch (failure) {
      signal?.throwIfAborted();
      throw fromFailure(failure, this.#origin);
    } finally {
      watchdog.stop();
    }
  }

  /** A game's events to its end, over as many connections as that takes. */
  async *follow(gameId: string, after: number, { auth, signal }: Sending): AsyncGenerator<Event> {
    let backoff = new Backoff(this.retries);
    while (true) {
      const watchdog = new Watchdog(this.timeout + HEARTBEAT_SECONDS, signal);
      let failure: unknown, status: number | undefined;
      try {
        // The generated stream would retry a 404 for ever, and not resume after a shutdown.
        const { stream } = await streamEvents({
          ...this.#config(auth, watchdog, "text/event-stream", (answered) => (status = answered)),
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
      if (status === 200) backoff = new Backoff(this.retries);
      let delay = PAUSE;
      if (isWaiterLimit(failure)) delay = failure.retryAfter ?? PAUSE;
      else if (failure) delay = backoff.delayAfter(fromFailure(failure, this.#origin));
      await sleep(delay, signal);
    }
  }

  #config(
    auth: Sending["auth"],
    { signal }: Watchdog,
    mediaType: string,
    onSuccess?: (status: number) => void,
  ): OperationConfig {
    const checkedFetch: typeof fetch = async (request) => {
      const response = await (this.fetcher ?? fetch)(request, { signal });
      const asExpected = response.ok && response.headers.get("Content-Type")?.startsWith(mediaType);
      if (!asExpected && response.status !== 204) throw await fromResponse(response, this.#origin);
      onSuccess?.(response.status);
      return response;
    };
    return {
      client: this.#client,
      auth: auth ?? undefined,
      fetch: checkedFetch,
      throwOnError: true,
    };
  }
}

/** A new `Idempotency-Key`. A page served over plain HTTP has no `crypto.randomUUID`. */
export function newKey(): { "Idempotency-Key": string } {
  const bytes = crypto.getRandomValues(new Uint8Array(16));
  const hex = Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0"));
  return { "Idempotency-Key": hex.join("") };
}
