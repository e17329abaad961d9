/** Retries: which errors get one, and the exponential backoff between them, in seconds. */

import { RateLimited, type SevensError, Unavailable, hasCode } from "./errors.js";

const FIRST_DELAY = 0.25;
const LONGEST_DELAY = 8;
/** A `Retry-After` of more seconds than this is not waited for: the caller gets the error. */
const LONGEST_RETRY_AFTER = 60;

/** Between a wait or a stream that the server cut short, and the next. */
export const PAUSE = 0.5;

/** Exponential backoff with jitter, and the count of retries, for one request. */
export class Backoff {
  failures = 0;

  constructor(private readonly retries: number) {}

  /** Whether this error is retryable, and a retry is left. */
  allows(error: unknown): error is SevensError {
    return (
      (error instanceof RateLimited || error instanceof Unavailable) &&
      !isWaiterLimit(error) &&
      this.failures < this.retries &&
      (error.retryAfter ?? 0) <= LONGEST_RETRY_AFTER
    );
  }

  /** Count a retry, and return the time to wait before it. If none is allowed, throw. */
  delayAfter(error: unknown): number {
    if (!this.allows(error)) throw error;
    const delay = Math.min(FIRST_DELAY * 2 ** this.failures++, LONGEST_DELAY);
    return (error.retryAfter ?? 0) + (delay * (1 + Math.random())) / 2;
  }
}

/** Whether the server is at its limit of waiters. Polling again then uses up no retry. */
export function isWaiterLimit(error: unknown): error is SevensError & { code: "too_many_waiters" } {
  return hasCode(error, "too_many_waiters");
}
