"""The state that one process's tables share during a run: options, counters and stop signals."""

import math
import random
from collections.abc import Callable
from itertools import count
from time import perf_counter
from typing import NoReturn, TypeVar

from gevent import GreenletExit
from gevent.event import Event
from gevent.pool import Group
from locust.env import Environment

from sevens_cli.loadtest import access
from sevens_cli.loadtest.bots import load_bots
from sevens_cli.loadtest.connection import Failure
from sevens_cli.loadtest.counters import Counters
from sevens_cli.loadtest.options import Options

T = TypeVar("T")

GRACE_SECONDS = 2
"""How long the requests in flight get after Ctrl-C."""
LONGEST_BACKOFF_SECONDS = 2


class GameAbandoned(GreenletExit):  # type: ignore[misc]
    """Raised to leave a game unfinished, between two moves. It ends a greenlet quietly."""


class RunState:
    """Counts requests, retries them with backoff, and stops the tables when the run ends."""

    def __init__(self, environment: Environment, options: Options, counters: Counters) -> None:
        self._environment, self.options, self.counters = environment, options, counters
        self.api_key, self.bots = access.api_key(), load_bots(options)
        self.games_begun, self.games_ended = count(), count()
        self.tables = Group()
        self.background_tasks = Group()
        """Greenlets that serve the tables, and end with them."""
        self.background_tasks.spawn(counters.watch_process)
        self.closing = Event()
        """Once set, no game starts, and only a request that met an outage is sent again."""
        self.halted = Event()
        """Once set, no move is made."""
        self._down_since, self._bot_failed = math.inf, False
        self._tables_waiting, self._quiet_since = 0, 0.0

    def count_request(self, route: str, since: float, size: int = 0, code: str = "") -> None:
        """Count a request, timed from `since` unless that is 0 or in the warm-up."""
        method, path = route.split()
        is_warm = since >= self.counters.started_at + self.options.warmup
        ms = round(1000 * (perf_counter() - since), 2) if is_warm else None
        self._environment.events.request.fire(
            request_type=method, name=path, response_time=ms, response_length=size, exception=code
        )
        self._down_since = self._down_since if code else math.inf

    def count_failure(self, route: str, failure: Failure) -> None:
        """Count a request that failed, and give up on a service that stays down."""
        if self._bot_failed:  # A bot that hung has made other tables' requests time out.
            return
        self.count_error(failure.code, failure.detail)
        self.count_request(route, 0, code=failure.code)
        if failure.code == "invalid_api_key":
            cause = "refused the API key" if self.api_key else "wants an API key"
            self.abort(f"The service {cause}. Put one in {access.API_KEY_VARIABLE}.")
        self._down_since = min(self._down_since, perf_counter()) if failure.is_outage else math.inf
        if perf_counter() - self._down_since >= (limit := 2 * self.options.timeout):
            self.abort(f"Every request failed for {limit} s. {failure.detail}")

    def count_error(self, code: str, detail: str, route: str | None = None) -> None:
        """Count an error. Give its route if it is not a whole request's, as in a batch."""
        self.counters.run["errors"][code] += 1
        self.counters.count("errors")
        self.counters.first_details.setdefault(code, detail)
        if route:
            method, path = route.split()
            self._environment.stats.log_error(method, path, code)

    def note_waiting(self, change: int) -> None:
        """A table began (1) or ceased (-1) to wait. In a stall some wait, and none is answered."""
        if change < 0:
            since = max(self._quiet_since, self.counters.started_at + self.options.warmup)
            self.counters.longest_stall = max(self.counters.longest_stall, perf_counter() - since)
        if change < 0 or not self._tables_waiting:
            self._quiet_since = perf_counter()
        self._tables_waiting += change

    def retry(self, attempt: Callable[[], T]) -> T:
        """Retry with exponential backoff and jitter. Raises `GameAbandoned` on giving up."""
        backoff = 0.1
        while True:
            try:
                return attempt()
            except Failure as failure:
                pause = failure.retry_after + backoff * random.uniform(0.5, 1)
                give_up = self.halted if failure.is_outage else self.closing
                if give_up.wait(pause) or not (failure.is_outage or failure.status == 429):
                    raise GameAbandoned from failure
            backoff = min(2 * backoff, LONGEST_BACKOFF_SECONDS)

    def abort(self, reason: str) -> None:
        """End the run early, as a failure."""
        self.counters.fail(reason)
        self.closing.set()
        self.halted.set()

    def abort_for_bot(self, reason: str) -> NoReturn:
        self._bot_failed = True
        self.abort(reason)
        raise GameAbandoned

    def close(self, hurry: bool) -> None:
        """Let the games in play finish, unless in a hurry, then wait for the last answers.

        A request that was dropped halfway could make a move that nobody counts.
        """
        self.closing.set()
        self.tables.join(timeout=0 if hurry else self.options.timeout)
        self.halted.set()
        self.tables.join(timeout=GRACE_SECONDS if hurry else self.options.timeout + 1)
        for _ in () if hurry else self.tables:
            self.count_error("timeout", "A table was still waiting at the end.")
        self.tables.kill()
        self.background_tasks.kill()
