/** Retries: which errors get one, and the exponential backoff between them, in seconds. */

import { RateLimited, type SevensError, Unavailable, hasCode } from "./errors.js";
import { now } from "./time.js";

export const RETRIES = 5;
export const RECONNECT_SECONDS = 180;
const FIRST_DELAY = 0.25;
const LONGEST_DELAY = 8;
/** A `Retry-After` of more seconds than this is not waited for: the caller gets the error. */
const LONGEST_RETRY_AFTER = 60;

/** Between a wait, a stream or a socket that the server cut short, and the next. */
export const PAUSE = 0.5;

/**
 * Exponential backoff with jitter, for one request. It allows `retries` retries, and any more that
 * begin within `seconds` of the first failure.
 */
export class Backoff {
  failures = 0;
  #firstFailure?: number;

  constructor(
    private readonly retries: number,
    private readonly seconds: number,
  ) {}

  /** Whether this error is retryable, and a retry is left. */
  allows(error: unknown): error is SevensError {
    const elapsed = this.#firstFailure === undefined ? 0 : now() - this.#firstFailure;
    return (
      (error instanceof RateLimited || error instanceof Unavailable) &&
      !isWaiterLimit(error) &&
      (this.failures < this.retries || elapsed < this.seconds) &&
      (error.retryAfter ?? 0) <= LONGEST_RETRY_AFTER
    );
  }

  /** Count a retry, and return the time to wait before it. If none is allowed, throw. */
  delayAfter(error: unknown): number {
    if (!this.allows(error)) throw error;
    this.#firstFailure ??= now();
    const delay = Math.min(FIRST_DELAY * 2 ** this.failures++, LONGEST_DELAY);
    return (error.retryAfter ?? 0) + (delay * (1 + Math.random())) / 2;
  }

  /** The same for a stream or a socket. One that worked, or found no room, uses no retry. */
  delayToResume(error?: SevensError): number {
    if (!error) return (PAUSE * (1 + Math.random())) / 2;
    return isWaiterLimit(error) ? (error.retryAfter ?? 2 * PAUSE) : this.delayAfter(error);
  }
}

/** Whether the server is at its limit of waiters. Polling again then uses up no retry. */
export function isWaiterLimit(error: unknown): error is SevensError & { code: "too_many_waiters" } {
  return hasCode(error, "too_many_waiters");
}
