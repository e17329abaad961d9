"""Retries: which errors get one, and the exponential backoff between them."""

from random import SystemRandom

from sevens_client.errors import RateLimited, SevensError, Unavailable

FIRST_DELAY = 0.25
LONGEST_DELAY = 8
LONGEST_RETRY_AFTER = 60
"""A `Retry-After` of more seconds than this is not waited for: the caller gets the error."""

PAUSE = 0.5
"""Seconds between a wait or a stream that the server cut short, and the next."""

# Not the shared generator, which a bot may have seeded.
_jitter = SystemRandom()


class Backoff:
    """Exponential backoff with jitter, and the count of retries, for one request."""

    def __init__(self, retries: int) -> None:
        self._retries = retries
        self.failures = 0

    def allows(self, error: SevensError) -> bool:
        """Whether this error is retryable, and a retry is left."""
        return (
            isinstance(error, RateLimited | Unavailable)
            and not is_waiter_limit(error)
            and self.failures < self._retries
            and (error.retry_after or 0) <= LONGEST_RETRY_AFTER
        )

    def delay_after(self, error: SevensError) -> float:
        """Count a retry, and return the seconds to wait before it. If none is allowed, raise."""
        if not self.allows(error):
            raise error from None
        delay = min(FIRST_DELAY * (1 << self.failures), LONGEST_DELAY)
        self.failures += 1
        return (error.retry_after or 0) + _jitter.uniform(delay / 2, delay)


def is_waiter_limit(error: SevensError) -> bool:
    """Whether the server is at its limit of waiters. Polling again then uses up no retry."""
    return error.code == "too_many_waiters"
