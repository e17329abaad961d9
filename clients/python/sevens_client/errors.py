"""What the client raises. The class follows the HTTP status, and `code` says exactly what."""

from collections.abc import Sequence
from contextlib import suppress

import httpx

from sevens_client.generated.shapes import FieldError, Problem


class SevensError(Exception):
    """A request that was refused, or that failed in spite of its retries.

    `code` is the API's, such as `not_your_turn`, and may be one that this release does not know.
    """

    def __init__(
        self,
        code: str,
        detail: str,
        status: int | None = None,
        errors: Sequence[FieldError] = (),
        retry_after: float | None = None,
    ) -> None:
        super().__init__(code, detail)
        self.code = code
        self.detail = detail
        self.status = status
        self.errors = list(errors)
        self.retry_after = retry_after

    def __str__(self) -> str:
        return f"{self.detail} ({self.code})"


class InvalidRequest(SevensError):
    """400, 413 or 422. `errors` names each field that is wrong."""


class Unauthorized(SevensError):
    """401: the token or the API key is missing, wrong or revoked."""


class Forbidden(SevensError):
    """403: this token may not do that."""


class NotFound(SevensError):
    """404: there is no such game, or it has expired."""


class Conflict(SevensError):
    """409: the rules, or the state of the game, forbid it now."""


class RateLimited(SevensError):
    """429: try again in `retry_after` seconds."""


class Unavailable(SevensError):
    """502, 503 or 504. A write may have been applied, so look at the game."""


class ConnectionFailed(Unavailable):
    """No answer came. The code is `connection_failed`, and there is no status."""


_BY_STATUS: dict[int, type[SevensError]] = {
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
}


def from_problem(problem: Problem, retry_after: float | None = None) -> SevensError:
    """The error for one of the API's problem objects."""
    status = problem["status"]
    kind = _BY_STATUS.get(status, SevensError)
    return kind(problem["code"], problem["detail"], status, problem.get("errors", ()), retry_after)


def from_response(response: httpx.Response) -> SevensError:
    """The error for an answer, which may be a proxy's page or some other program's."""
    seconds = response.headers.get("Retry-After", "")
    retry_after = float(seconds) if seconds.isdecimal() else None
    with suppress(ValueError, LookupError, TypeError):
        return from_problem(response.json(), retry_after)
    status = response.status_code
    detail = f"{_origin(response.url)} answered {status}, and not as a Sevens server does."
    if response.has_redirect_location:
        origin, location = _origin(response.url), response.headers["Location"]
        detail = f"{origin} redirects ({status}) to {location!r:.300}. Use the server's own URL."
    kind = _BY_STATUS.get(status, SevensError)
    return kind("unexpected_response", detail, status, retry_after=retry_after)


def no_answer(url: httpx.URL, failure: Exception) -> ConnectionFailed:
    """The error for a request or a socket that got no answer."""
    timed_out = isinstance(failure, httpx.TimeoutException | TimeoutError)
    cause = "it timed out" if timed_out else str(failure).rstrip(".") or "the connection was lost"
    return ConnectionFailed("connection_failed", f"No answer from {_origin(url)}: {cause}.")


def _origin(url: httpx.URL) -> str:
    """An address without the password that it may hold."""
    return f"{url.scheme}://{url.netloc.decode()}"
