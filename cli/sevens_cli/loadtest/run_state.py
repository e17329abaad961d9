"""The state that one process's tables share during a run: config, counters and stop signals."""

import random
import time
from collections.abc import Callable
from itertools import count
from typing import TypeVar

from gevent.event import Event
from gevent.pool import Group
from locust.env import Environment

from sevens_cli.loadtest.bots import CheckedBot
from sevens_cli.loadtest.config import LoadConfig
from sevens_cli.loadtest.connection import NO_ANSWER, Failure
from sevens_cli.loadtest.counters import Counters
from sevens_cli.loadtest.routes import WAIT, Route

T = TypeVar("T")

GRACE_SECONDS = 2
"""How long the requests in flight get after Ctrl-C."""
LONGEST_BACKOFF_SECONDS = 2


class GameAbandoned(Exception):
    """Raised to leave a game unfinished, between two moves."""


class RunState:
    """Counts requests, retries them with backoff, and stops the tables when the run ends."""

    def __init__(
        self, environment: Environment, config: LoadConfig, api_key: str, counters: Counters
    ) -> None:
        self.config = config
        self.api_key = api_key
        self.counters = counters
        self.bots = [CheckedBot(spec) for spec in config.bots]
        self.games_begun = count()
        self.games_ended = count()
        self.tables = Group()
        self.background_tasks = Group()
        """Greenlets that serve the tables, and end with them."""
        self.closing = Event()
        """Once set, no game starts and no request is sent again."""
        self.halted = Event()
        """Once set, no move is made."""
        self._environment = environment
        self._down_since: float | None = None
        self._opened = time.monotonic(), time.process_time()

    def count_answer(self, route: Route, seconds: float | None, size: int) -> None:
        """Count a request that succeeded. A long poll that timed out has no `seconds`."""
        self._down_since = None
        self._report_to_locust(
            route, None if seconds is None else round(seconds * 1000, 2), size, None
        )

    def count_failure(self, route: Route, failure: Failure) -> None:
        """Count a request that failed, and give up on a service that stays down."""
        self._count_code(failure)
        self._report_to_locust(route, None, 0, failure.code)
        if not failure.is_outage:
            self._down_since = None
            return
        self._down_since = self._down_since or time.monotonic()
        outage_limit = 2 * self.config.timeout
        if time.monotonic() - self._down_since >= outage_limit:
            self.abort(f"Every request failed for {outage_limit} s. {failure.detail}")

    def count_error(self, route: Route, failure: Failure) -> None:
        """Count an error that is not a whole request's, such as one move of a batch."""
        self._count_code(failure)
        self._environment.stats.log_error(route.method, route.path, failure.code)

    def retry(self, attempt: Callable[[], T]) -> T:
        """Retry with exponential backoff and jitter. Raises `GameAbandoned` on giving up."""
        backoff = 0.1
        while True:
            try:
                return attempt()
            except Failure as failure:
                pause = failure.retry_after + backoff * random.uniform(0.5, 1)
                if self.closing.wait(pause) or not failure.is_retryable:
                    raise GameAbandoned from failure
            backoff = min(2 * backoff, LONGEST_BACKOFF_SECONDS)

    def abort(self, reason: str) -> None:
        """End the run early, as a failure."""
        self.counters.cut_short = self.counters.cut_short or reason
        self.closing.set()
        self.halted.set()

    def close(self, hurry: bool) -> None:
        """Let the games in play finish, unless in a hurry, then wait for the last answers.

        A request that was dropped halfway could make a move that nobody counts.
        """
        self.closing.set()
        if not hurry:
            self.tables.join(timeout=self.config.timeout)
        self.halted.set()
        self.tables.join(timeout=GRACE_SECONDS if hurry else self.config.timeout + 1)
        if not hurry:
            for _ in self.tables:
                stuck = Failure(NO_ANSWER, "timeout", "A table was still waiting at the end.")
                self.count_error(WAIT, stuck)
        self.tables.kill()
        self.background_tasks.kill()
        clock, cpu = self._opened
        self.counters.cpu_share = (time.process_time() - cpu) / max(time.monotonic() - clock, 1)

    def _count_code(self, failure: Failure) -> None:
        self.counters.errors[failure.code] += 1
        self.counters.first_details.setdefault(failure.code, failure.detail)

    def _report_to_locust(
        self, route: Route, ms: float | None, size: int, code: str | None
    ) -> None:
        self._environment.events.request.fire(
            request_type=route.method,
            name=route.path,
            response_time=ms,
            response_length=size,
            response=None,
            context={},
            exception=code,
        )
