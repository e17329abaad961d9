"""The state that one process's tables share during a run: options, counters and stop signals."""

import os
import random
import time
from collections.abc import Callable
from itertools import count
from typing import TypeVar

from gevent import Greenlet, GreenletExit
from gevent.event import Event
from gevent.pool import Group
from locust.env import Environment

from sevens_cli.loadtest.bots import load_bots
from sevens_cli.loadtest.connection import NO_ANSWER, Failure
from sevens_cli.loadtest.counters import Counters
from sevens_cli.loadtest.options import API_KEY_VARIABLE, Options, checked_api_key
from sevens_engine.arena.errors import describe

T = TypeVar("T")

GRACE_SECONDS = 2
"""How long the requests in flight get after Ctrl-C."""
LONGEST_BACKOFF_SECONDS = 2


class GameAbandoned(GreenletExit):  # type: ignore[misc]
    """Raised to leave a game unfinished, between two moves. It ends a greenlet quietly."""


class RunState:
    """Counts requests, retries them with backoff, and stops the tables when the run ends."""

    def __init__(self, environment: Environment, options: Options, counters: Counters) -> None:
        self.options = options
        self.api_key = checked_api_key(os.environ.get(API_KEY_VARIABLE, ""))
        self.counters = counters
        self.bots = load_bots(options)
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

    def count_request(self, route: str, seconds: float | None, size: int, code: str = "") -> None:
        """Count a request. One that failed, or a long poll that timed out, has no `seconds`."""
        method, path = route.split()
        ms = None if seconds is None else round(seconds * 1000, 2)
        self._environment.events.request.fire(
            request_type=method, name=path, response_time=ms, response_length=size, exception=code
        )
        if not code:
            self._down_since = None

    def count_failure(self, route: str, failure: Failure) -> None:
        """Count a request that failed, and give up on a service that stays down."""
        self._count_code(failure)
        self.count_request(route, None, 0, failure.code)
        if failure.code == "invalid_api_key":
            cause = "refused the API key" if self.api_key else "wants an API key"
            self.abort(f"The service {cause}. Put one in {API_KEY_VARIABLE}.")
        if not failure.is_outage:
            self._down_since = None
            return
        self._down_since = self._down_since or time.monotonic()
        outage_limit = 2 * self.options.timeout
        if time.monotonic() - self._down_since >= outage_limit:
            self.abort(f"Every request failed for {outage_limit} s. {failure.detail}")

    def count_error(self, route: str, failure: Failure) -> None:
        """Count an error that is not a whole request's, such as one move of a batch."""
        self._count_code(failure)
        method, path = route.split()
        self._environment.stats.log_error(method, path, failure.code)

    def retry(self, attempt: Callable[[], T]) -> T:
        """Retry with exponential backoff and jitter. Raises `GameAbandoned` on giving up."""
        backoff = 0.1
        while True:
            try:
                return attempt()
            except Failure as failure:
                pause = failure.retry_after + backoff * random.uniform(0.5, 1)
                if self.closing.wait(pause) or not (failure.is_outage or failure.status == 429):
                    raise GameAbandoned from failure
            backoff = min(2 * backoff, LONGEST_BACKOFF_SECONDS)

    def abort(self, reason: str) -> None:
        """End the run early, as a failure."""
        self.counters.fail(reason)
        self.closing.set()
        self.halted.set()

    def abort_after_crash(self, table: Greenlet) -> None:
        self.abort(f"A table stopped with {describe(table.exception)}.")

    def close(self, hurry: bool) -> None:
        """Let the games in play finish, unless in a hurry, then wait for the last answers.

        A request that was dropped halfway could make a move that nobody counts.
        """
        self.closing.set()
        if not hurry:
            self.tables.join(timeout=self.options.timeout)
        self.halted.set()
        self.tables.join(timeout=GRACE_SECONDS if hurry else self.options.timeout + 1)
        if not hurry:
            for _ in self.tables:
                stuck = Failure(NO_ANSWER, "timeout", "A table was still waiting at the end.")
                self.count_error("GET /v1/games/{game_id}?wait", stuck)
        self.tables.kill()
        self.background_tasks.kill()
        clock, cpu = self._opened
        self.counters.cpu_share = (time.process_time() - cpu) / max(time.monotonic() - clock, 1)

    def _count_code(self, failure: Failure) -> None:
        self.counters.errors[failure.code] += 1
        self.counters.first_details.setdefault(failure.code, failure.detail)
