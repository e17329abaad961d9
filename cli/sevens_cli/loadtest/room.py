"""What the tables of one process share: the plan, the tally, and the signals to stop."""

import random
import time
from collections.abc import Callable
from itertools import count
from typing import TypeVar

from gevent.event import Event
from gevent.pool import Group
from locust.env import Environment

from sevens_cli.loadtest.connection import NO_ANSWER, Failure
from sevens_cli.loadtest.plan import Plan
from sevens_cli.loadtest.players import Player
from sevens_cli.loadtest.routes import WAIT, Route
from sevens_cli.loadtest.tally import Tally

T = TypeVar("T")

HURRY_SECONDS = 2
"""How long the requests under way get after Ctrl-C."""
LONGEST_BACKOFF_SECONDS = 2


class Abandoned(Exception):
    """The game is left where it is, between two moves."""


class Room:
    """The tables of one process, for one run."""

    def __init__(self, environment: Environment, plan: Plan, api_key: str, tally: Tally) -> None:
        self.plan = plan
        self.api_key = api_key
        self.tally = tally
        self.players = [Player(spec) for spec in plan.bots]
        self.games_begun = count()
        self.games_ended = count()
        self.tables = Group()
        self.helpers = Group()
        """Greenlets that serve the tables, and end with them."""
        self.closing = Event()
        """Once set, no game starts and no request is sent again."""
        self.halted = Event()
        """Once set, no move is made."""
        self._environment = environment
        self._down_since: float | None = None
        self._opened = time.monotonic(), time.process_time()

    def count_answer(self, route: Route, seconds: float | None, size: int) -> None:
        """Count a request that succeeded. One that says nothing of speed has no `seconds`."""
        self._down_since = None
        self._tell_locust(route, None if seconds is None else round(seconds * 1000, 2), size, None)

    def count_failure(self, route: Route, failure: Failure) -> None:
        """Count a request that failed, and give up on a service that stays down."""
        self._tally_error(failure)
        self._tell_locust(route, None, 0, failure.code)
        if not failure.is_outage:
            self._down_since = None
            return
        self._down_since = self._down_since or time.monotonic()
        patience = 2 * self.plan.timeout
        if time.monotonic() - self._down_since >= patience:
            self.cut_short(f"Every request failed for {patience} s. {failure.detail}")

    def count_error(self, route: Route, failure: Failure) -> None:
        """Count an error that is not a whole request's, such as one move of a batch."""
        self._tally_error(failure)
        self._environment.stats.log_error(route.method, route.path, failure.code)

    def persist(self, attempt: Callable[[], T]) -> T:
        """Try until it succeeds, with growing pauses. Raises `Abandoned` if it never will."""
        backoff = 0.1
        while True:
            try:
                return attempt()
            except Failure as failure:
                pause = failure.retry_after + backoff * random.uniform(0.5, 1)
                if self.closing.wait(pause) or not failure.may_clear:
                    raise Abandoned from failure
            backoff = min(2 * backoff, LONGEST_BACKOFF_SECONDS)

    def cut_short(self, reason: str) -> None:
        """Stop playing, since more of it would tell nothing."""
        self.tally.cut_short = self.tally.cut_short or reason
        self.closing.set()
        self.halted.set()

    def close(self, hurry: bool) -> None:
        """Let the games in play finish, unless in a hurry, then wait for the last answers.

        A request that was dropped halfway could make a move that nobody counts.
        """
        self.closing.set()
        if not hurry:
            self.tables.join(timeout=self.plan.timeout)
        self.halted.set()
        self.tables.join(timeout=HURRY_SECONDS if hurry else self.plan.timeout + 1)
        if not hurry:
            for _ in self.tables:
                stuck = Failure(NO_ANSWER, "timeout", "A table was still waiting at the end.")
                self.count_error(WAIT, stuck)
        self.tables.kill()
        self.helpers.kill()
        clock, cpu = self._opened
        self.tally.cpu_share = (time.process_time() - cpu) / max(time.monotonic() - clock, 1)

    def _tally_error(self, failure: Failure) -> None:
        self.tally.errors[failure.code] += 1
        self.tally.first_details.setdefault(failure.code, failure.detail)

    def _tell_locust(self, route: Route, ms: float | None, size: int, code: str | None) -> None:
        self._environment.events.request.fire(
            request_type=route.method,
            name=route.path,
            response_time=ms,
            response_length=size,
            response=None,
            context={},
            exception=code,
        )
