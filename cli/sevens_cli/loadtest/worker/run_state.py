"""The state that one process's tables share during a run: options, counters and stop signals."""

import asyncio
import math
import random
from collections.abc import Awaitable, Callable
from contextlib import suppress
from itertools import count
from time import perf_counter
from typing import Any, TypeVar

from sevens_cli.loadtest import access
from sevens_cli.loadtest.counters import Counters, milliseconds
from sevens_cli.loadtest.options import Options
from sevens_cli.loadtest.worker.bots import Bots
from sevens_engine.text import printable

T = TypeVar("T")

NO_ANSWER = 0
"""Stands for the HTTP status of a request that got no response."""
GRACE_SECONDS = 2
"""How long the requests in flight get after Ctrl-C."""
LAST_MOVES_SECONDS = 1
"""How long the moves that are overdue at the end of `--rate` get to be sent."""
LONGEST_BACKOFF_SECONDS = 2


class Failure(Exception):
    """A request that did not succeed: the API's error, or a transport error in the same form."""

    def __init__(self, status: int, code: str, detail: str, retry_after: int = 0) -> None:
        self.status, self.retry_after = status, retry_after
        self.code, self.detail = printable(code[:300]), printable(detail[:300])
        self.is_outage = status == NO_ANSWER or status >= 500


class GameAbandoned(Exception):
    """Raised to leave a game unfinished, between two moves."""


async def wait(event: asyncio.Event, seconds: float) -> bool:
    """Whether the event is set within this time."""
    with suppress(TimeoutError):
        async with asyncio.timeout(None if seconds == math.inf else seconds):
            await event.wait()
    return event.is_set()


class RunState:
    """Counts requests, retries them with backoff, and stops the tables when the run ends."""

    def __init__(self, options: Options) -> None:
        self.options, self.counters = options, Counters(options)
        self.api_key, self.bots = access.api_key(), Bots(options, self.counters)
        self.games_begun, self.games_ended = count(), count()
        self.tables: dict[int, asyncio.Task[None]] = {}
        self.leaving: set[int] = set()
        """The tables that are to stop before their next move."""
        self.batchers: dict[int, Any] = {}
        self.started = asyncio.Event()
        """Once set, the clock runs and moves are made."""
        self.closing = asyncio.Event()
        """Once set, no game starts, and only a request that met an outage is sent again."""
        self.halted = asyncio.Event()
        """Once set, no move is made."""
        self.closed_at = self._down_since = math.inf

    @property
    def timed_from(self) -> float:
        """When the warm-up ends."""
        return self.counters.started_at + self.options.warmup

    async def wait_until(self, at: float) -> None:
        """Wait until this time, or until the run closes."""
        while (left := at - perf_counter()) > 0 and not await wait(self.closing, max(left, 0.001)):
            pass  # A timer can fire early, since the event loop caches the time.

    def count_request(self, route: str, since: float, size: int = 0) -> None:
        """Count a success, timed from `since` unless that is 0 or in the warm-up."""
        self.counters.run["requests"][route] += 1
        self.counters.run["bytes"][route] += size
        if since >= self.timed_from:
            self.counters.routes[route][milliseconds(perf_counter() - since)] += 1
        self._down_since = math.inf

    def count_failure(self, route: str, failure: Failure) -> None:
        """Count a request that failed, and give up on a service that stays down."""
        self.counters.run["requests"][route] += 1
        self.counters.count_error(route, failure.code, failure.detail)
        if failure.code == "invalid_api_key":
            cause = "refused the API key" if self.api_key else "wants an API key"
            self.abort(f"The service {cause}. Put one in {access.API_KEY_VARIABLE}.")
        self._down_since = min(self._down_since, perf_counter()) if failure.is_outage else math.inf
        if perf_counter() - self._down_since >= (limit := 2 * self.options.timeout):
            self.abort(f"Every request failed for {limit} s. {failure.detail}")

    async def retry(self, attempt: Callable[[], Awaitable[T]]) -> T:
        """Retry with exponential backoff and jitter. Raises `GameAbandoned` on giving up."""
        backoff = 0.1
        while True:
            try:
                return await attempt()
            except Failure as failure:
                pause = failure.retry_after + backoff * random.uniform(0.5, 1)
                give_up = self.halted if failure.is_outage else self.closing
                if await wait(give_up, pause) or not (failure.is_outage or failure.status == 429):
                    raise GameAbandoned from failure
            backoff = min(2 * backoff, LONGEST_BACKOFF_SECONDS)

    def start(self) -> None:
        """Start the clock, and let the tables move."""
        self.counters.started_at = min(self.counters.started_at, perf_counter())
        self.started.set()

    def finish(self) -> None:
        """Start no more games, and offer no more moves."""
        self.start()
        self.closed_at = min(self.closed_at, perf_counter())
        self.closing.set()

    def hurry(self) -> None:
        """Make no more moves, and soon stop waiting for answers."""
        self.closed_at = min(self.closed_at, perf_counter() - LAST_MOVES_SECONDS)
        self.finish()
        self.halted.set()
        asyncio.get_running_loop().call_later(GRACE_SECONDS, self._cancel_tables)

    def abort(self, reason: str) -> None:
        """End the run early, as a failure."""
        self.counters.fail(reason)
        self.hurry()

    async def close(self) -> None:
        """Let the games in play finish, and then wait for the last answers.

        A request that was dropped halfway could make a move that nobody counts.
        """
        self.finish()
        ended = asyncio.gather(*self.tables.values(), return_exceptions=True)
        timeout = self.options.timeout
        await asyncio.wait([ended], timeout=LAST_MOVES_SECONDS if self.options.rate else timeout)
        self.halted.set()
        await asyncio.wait([ended], timeout=timeout + GRACE_SECONDS)
        for _ in range(self._cancel_tables()):
            self.counters.count_error(None, "timeout", "A table was still waiting at the end.")
        await ended
        for batcher in self.batchers.values():
            await batcher.close()
        await self.bots.close()

    def _cancel_tables(self) -> int:
        return sum(table.cancel() for table in self.tables.values())
