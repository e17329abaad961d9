"""Retries: which errors get one, and the exponential backoff between them."""

from random import SystemRandom
from time import monotonic

from sevens_client.errors import RateLimited, SevensError, Unavailable

RETRIES = 5
RECONNECT_SECONDS = 180
FIRST_DELAY = 0.25
LONGEST_DELAY = 8
LONGEST_RETRY_AFTER = 60
"""A `Retry-After` of more seconds than this is not waited for: the caller gets the error."""

PAUSE = 0.5
"""Seconds between a wait, a stream or a socket that the server cut short, and the next."""

# Not the shared generator, which a bot may have seeded.
_jitter = SystemRandom()


class Backoff:
    """Exponential backoff with jitter, for one request.

    It allows `retries` retries, and any more that begin within `seconds` of the first failure.
    """

    def __init__(self, retries: int, seconds: float = 0) -> None:
        self._retries = retries
        self._seconds = seconds
        self._first_failure: float | None = None
        self.failures = 0

    def allows(self, error: SevensError) -> bool:
        """Whether this error is retryable, and a retry is left."""
        elapsed = 0 if self._first_failure is None else monotonic() - self._first_failure
        return (
            isinstance(error, RateLimited | Unavailable)
            and not is_waiter_limit(error)
            and (self.failures < self._retries or elapsed < self._seconds)
            and (error.retry_after or 0) <= LONGEST_RETRY_AFTER
        )

    def delay_after(self, error: SevensError) -> float:
        """Count a retry, and return the seconds to wait before it. If none is allowed, raise."""
        if not self.allows(error):
            raise error from None
        if self._first_failure is None:
            self._first_failure = monotonic()
        delay = min(FIRST_DELAY * (1 << min(self.failures, 30)), LONGEST_DELAY)
        self.failures += 1
        return (error.retry_after or 0) + _jitter.uniform(delay / 2, delay)

    def delay_to_resume(self, error: SevensError | None) -> float:
        """The same for a stream or a socket. One that worked, or found no room, uses no retry."""
        if error is None:
            return _jitter.uniform(PAUSE / 2, PAUSE)
        return (
            (error.retry_after or 2 * PAUSE) if is_waiter_limit(error) else self.delay_after(error)
        )


def is_waiter_limit(error: SevensError) -> bool:
    """Whether the server is at its limit of waiters. Polling again then uses up no retry."""
    return error.code == "too_many_waiters"
