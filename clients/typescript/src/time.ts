/** Timers, in seconds, that an `AbortSignal` can stop. */

export function now(): number {
  return performance.now() / 1000;
}

export function sleep(seconds: number, signal?: AbortSignal): Promise<void> {
  return new Promise((resolve, reject) => {
    signal?.throwIfAborted();
    const timer = setTimeout(wake, 1000 * Math.max(seconds, 0));
    signal?.addEventListener("abort", wake);

    function wake() {
      clearTimeout(timer);
      signal?.removeEventListener("abort", wake);
      if (signal?.aborted) reject(signal.reason);
      else resolve();
    }
  });
}

/** Aborts a request that stays silent too long, or whose caller gives up. */
export class Watchdog {
  readonly #controller = new AbortController();
  readonly signal = this.#controller.signal;
  #timer?: ReturnType<typeof setTimeout>;

  constructor(
    public seconds: number,
    private readonly caller?: AbortSignal,
  ) {
    caller?.throwIfAborted();
    caller?.addEventListener("abort", this.stop);
    this.feed();
  }

  /** Restart the timer, since data has arrived. */
  readonly feed = (): void => {
    clearTimeout(this.#timer);
    if (this.seconds === Infinity) return;
    // A longer delay overflows, and the timer fires at once.
    const delay = Math.min(1000 * this.seconds, 2 ** 31 - 1);
    this.#timer = setTimeout(() => this.#controller.abort(new Error("it timed out")), delay);
  };

  /** End the request, if it is still open, and leave no timer behind. */
  readonly stop = (): void => {
    clearTimeout(this.#timer);
    this.caller?.removeEventListener("abort", this.stop);
    this.#controller.abort();
  };
}
