"""When to send a request again, and how soon."""

from random import SystemRandom

from sevens_client.errors import RateLimited, SevensError, Unavailable

FIRST_DELAY = 0.25
LONGEST_DELAY = 8
LONGEST_RETRY_AFTER = 60
"""A server that asks for more patience than this is the caller's to decide about."""

PAUSE = 0.5
"""Seconds between a wait or a stream that the server cut short, and the next."""

# Not the shared generator, which a bot may have seeded.
_jitter = SystemRandom()


class Backoff:
    """The retries that are left to one request."""

    def __init__(self, retries: int) -> None:
        self._retries = retries
        self.failures = 0

    def allows(self, error: SevensError) -> bool:
        """Whether this error may pass, and a retry is left."""
        return (
            isinstance(error, RateLimited | Unavailable)
            and not is_crowded(error)
            and self.failures < self._retries
            and (error.retry_after or 0) <= LONGEST_RETRY_AFTER
        )

    def delay_after(self, error: SevensError) -> float:
        """Use a retry, and return the seconds to let pass first. With none to use, raise."""
        if not self.allows(error):
            raise error from None
        delay = min(FIRST_DELAY * (1 << self.failures), LONGEST_DELAY)
        self.failures += 1
        return (error.retry_after or 0) + _jitter.uniform(delay / 2, delay)


def is_crowded(error: SevensError) -> bool:
    """A full waiting room uses no retries: whoever waits keeps asking, as long as they wait."""
    return error.code == "too_many_waiters"
