/** When to send a request again, and how soon. Times are in seconds, as the API's are. */

import { RateLimited, type SevensError, Unavailable, hasCode } from "./errors.js";

const FIRST_DELAY = 0.25;
const LONGEST_DELAY = 8;
/** A server that asks for more patience than this is the caller's to decide about. */
const LONGEST_RETRY_AFTER = 60;

/** Between a wait or a stream that the server cut short, and the next. */
export const PAUSE = 0.5;

/** The retries that are left to one request. */
export class Backoff {
  failures = 0;

  constructor(private readonly retries: number) {}

  /** Whether this error may pass, and a retry is left. */
  allows(error: unknown): error is SevensError {
    return (
      (error instanceof RateLimited || error instanceof Unavailable) &&
      !isCrowded(error) &&
      this.failures < this.retries &&
      (error.retryAfter ?? 0) <= LONGEST_RETRY_AFTER
    );
  }

  /** Use a retry, and return the time to let pass first. With none to use, throw. */
  delayAfter(error: unknown): number {
    if (!this.allows(error)) throw error;
    const delay = Math.min(FIRST_DELAY * 2 ** this.failures++, LONGEST_DELAY);
    return (error.retryAfter ?? 0) + (delay * (1 + Math.random())) / 2;
  }
}

/** A full waiting room uses no retries: whoever waits keeps asking, as long as they wait. */
export function isCrowded(error: unknown): error is SevensError & { code: "too_many_waiters" } {
  return hasCode(error, "too_many_waiters");
}
