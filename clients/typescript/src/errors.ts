/** What the client throws. The class follows the HTTP status, and `code` says exactly what. */

import type { FieldError, Problem } from "./generated/index.js";

interface Facts extends ErrorOptions {
  status?: number;
  errors?: FieldError[];
  retryAfter?: number;
}

/** A request that was refused, or that failed in spite of its retries. */
export class SevensError extends Error {
  override readonly name: string = "SevensError";
  /** The API's code, such as `not_your_turn`. It may be one that this release does not know. */
  readonly code: string;
  readonly detail: string;
  readonly status?: number;
  readonly errors: FieldError[];
  /** In seconds. */
  readonly retryAfter?: number;

  constructor(code: string, detail: string, facts: Facts = {}) {
    super(`${detail} (${code})`, facts);
    this.code = code;
    this.detail = detail;
    this.status = facts.status;
    this.errors = facts.errors ?? [];
    this.retryAfter = facts.retryAfter;
  }
}

/** 400, 413 or 422. `errors` names each field that is wrong. */
export class InvalidRequest extends SevensError {
  override readonly name = "InvalidRequest";
}

/** 401: the token or the API key is missing, wrong or revoked. */
export class Unauthorized extends SevensError {
  override readonly name = "Unauthorized";
}

/** 403: this token may not do that. */
export class Forbidden extends SevensError {
  override readonly name = "Forbidden";
}

/** 404: there is no such game, or it has expired. */
export class NotFound extends SevensError {
  override readonly name = "NotFound";
}

/** 409: the rules, or the state of the game, forbid it now. */
export class Conflict extends SevensError {
  override readonly name = "Conflict";
}

/** 429: try again in `retryAfter` seconds. */
export class RateLimited extends SevensError {
  override readonly name = "RateLimited";
}

/** 502, 503 or 504. A write may have been applied, so look at the game. */
export class Unavailable extends SevensError {
  override readonly name: "Unavailable" | "ConnectionFailed" = "Unavailable";
}

/** No answer came. The code is `connection_failed`, and there is no status. */
export class ConnectionFailed extends Unavailable {
  override readonly name = "ConnectionFailed";
}

const BY_STATUS: Record<number, typeof SevensError> = {
  400: InvalidRequest,
  401: Unauthorized,
  403: Forbidden,
  404: NotFound,
  409: Conflict,
  413: InvalidRequest,
  422: InvalidRequest,
  429: RateLimited,
  502: Unavailable,
  503: Unavailable,
  504: Unavailable,
};

export function hasCode(error: unknown, ...codes: string[]): error is SevensError {
  return error instanceof SevensError && codes.includes(error.code);
}

/** The error for one of the API's problem objects. */
export function fromProblem(problem: Omit<Problem, "title">, retryAfter?: number): SevensError {
  const { code, detail, status, errors } = problem;
  return new (BY_STATUS[status] ?? SevensError)(code, detail, { status, errors, retryAfter });
}

/** The error for an answer, which may be a proxy's page or some other program's. */
export async function fromResponse(response: Response, origin: string): Promise<SevensError> {
  const { status } = response;
  const seconds = response.headers.get("Retry-After") ?? "";
  const retryAfter = /^\d+$/.test(seconds) ? Number(seconds) : undefined;
  const text = await response.text();
  try {
    const problem = JSON.parse(text);
    if (problem.code && problem.detail) return fromProblem({ ...problem, status }, retryAfter);
  } catch {
    // Not JSON, and so not ours.
  }
  let detail = `${origin} answered ${status}, and not as a Sevens server does.`;
  const location = status >= 300 && status < 400 && response.headers.get("Location");
  if (location || response.type === "opaqueredirect") {
    // A browser hides where a redirect leads.
    const where = location
      ? `(${status}) to ${JSON.stringify(location.slice(0, 300))}`
      : "elsewhere";
    detail = `${origin} redirects ${where}. Use the server's own URL.`;
  }
  return fromProblem({ code: "unexpected_response", detail, status }, retryAfter);
}

/** The error for whatever ended a request. */
export function fromFailure(failure: unknown, origin: string): SevensError {
  if (failure instanceof SevensError) return failure;
  // Node says "fetch failed", and keeps the reason one level down.
  const { message, cause } = failure as Error;
  const reason = (cause instanceof Error && cause.message) || message;
  const detail = `No answer from ${origin}: ${reason}.`;
  return new ConnectionFailed("connection_failed", detail, { cause: failure });
}
