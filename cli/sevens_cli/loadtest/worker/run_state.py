"""The state that one process's tables share during a run: options, counters and stop signals."""

import asyncio
import math
import os
import random
from collections.abc import Awaitable, Callable
from contextlib import suppress
from itertools import count
from time import perf_counter
from typing import Any, TypeVar

import aiohttp
import httpx
from click import UsageError

from sevens_cli.loadtest.counters import Counters, milliseconds
from sevens_cli.loadtest.options import API_KEY_VARIABLE, Options, extra_headers, key_header
from sevens_client import SevensError, websocket
from sevens_engine.text import printable
from sevens_service.proxies import proxy_for

T = TypeVar("T")

GRACE_SECONDS = 2
"""How long the requests in flight get after Ctrl-C."""
LAST_MOVES_SECONDS = 1
"""How long the moves that are overdue at the end of `--rate` get to be sent."""
BACKOFF_SECONDS = 0.1, 0.2, 0.4, 0.8, 1.6, 2


class GameAbandoned(Exception):
    """Raised to leave a game unfinished, between two moves."""


async def wait(event: asyncio.Event, seconds: float) -> bool:
    """Whether the event is set within this time."""
    with suppress(TimeoutError):
        async with asyncio.timeout(seconds):
            await event.wait()
    return event.is_set()


class RunState:
    """Counts requests, retries them with backoff, and stops the tables when the run ends."""

    def __init__(self, options: Options) -> None:
        self.options, self.counters = options, Counters(options)
        self.url, self.proxy = options.url.rstrip("/"), proxy_for(options.url)
        if self.proxy and not self.proxy.startswith(("http://", "https://")):
            raise UsageError("HTTP_PROXY and HTTPS_PROXY must look like http://example.com:3128.")
        self.headers, self.key_header = extra_headers(), key_header()
        self.clock = {"seconds": 0.0, "loaded": 0.0, "stall": 0.0}
        self.games_begun, self.games_ended = count(), count()
        self.tables: list[asyncio.Task[None]] = []
        self.leaving: set[int] = set()
        """The tables that are to stop before their next move."""
        self.started = asyncio.Event()
        """Once set, the clock runs and moves are made."""
        self.closing = asyncio.Event()
        """Once set, no game starts, and only a request that met an outage is sent again."""
        self.halted = asyncio.Event()
        """Once set, no move is made."""
        self.timed_from = self.closed_at = self._down_since = math.inf
        self._has_succeeded, self.failures = False, 0

    async def wait_until(self, at: float) -> None:
        """Wait until this time, or until the run closes."""
        while (left := at - perf_counter()) > 0 and not await wait(self.closing, max(left, 0.001)):
            pass  # A timer can fire early, since the event loop caches the time.

    def count_request(self, route: str, since: float) -> None:
        """Count a success, timed from `since` unless that is 0 or in the warm-up."""
        self.counters.run["requests"][route] += 1
        if since >= self.timed_from:
            self.counters.route_times[route][milliseconds(perf_counter() - since)] += 1
        self._down_since, self._has_succeeded = math.inf, True

    async def retry(self, route: str, attempt: Callable[[], Awaitable[T]]) -> T:
        """Retry with exponential backoff and jitter. Raises `GameAbandoned` on giving up."""
        for tries in count():
            try:
                return await attempt()
            except (SevensError, aiohttp.ClientError, *websocket.FAILURES) as error:
                failure = self._as_failure(error)
            is_outage = failure.status not in range(100, 500)
            self._count_failure(route, failure, is_outage)
            is_retried = is_outage or failure.status == 429
            if not self._has_succeeded and (not is_retried or (is_outage and tries)):
                via = " through the proxy" if self.proxy else ""
                self.abort(f"Cannot create a game at {self.url}{via}. {failure.detail}")
            backoff = BACKOFF_SECONDS[min(tries, len(BACKOFF_SECONDS) - 1)]
            pause = (failure.retry_after or 0) + backoff * random.uniform(0.5, 1)
            if await wait(self.halted if is_outage else self.closing, pause) or not is_retried:
                break
        raise GameAbandoned

    def _as_failure(self, error: Any) -> SevensError:
        """A request's error in the words of our own client, and with the load test's codes."""
        if isinstance(error, aiohttp.ClientError):  # Its own text may quote a proxy's password.
            error = error.__cause__ or OSError(getattr(error, "message", ""))
        if isinstance(error, ConnectionError) and error.errno:
            error = OSError(os.strerror(error.errno))
        is_ours = isinstance(error, SevensError)
        failure: SevensError = error if is_ours else websocket.error_for(error, httpx.URL(self.url))
        if failure.code == "unexpected_response" or isinstance(error, TimeoutError):
            failure.code = f"http_{failure.status}" if failure.status else "timeout"
        failure.detail = f"{failure.detail}".replace(self.proxy or "\0", "The address")
        return failure

    def _count_failure(self, route: str, failure: SevensError, is_outage: bool) -> None:
        """Count a request that failed, and give up on a service that stays down."""
        self.failures += 1
        self.counters.run["requests"][route] += 1
        self.counters.count_error(route, failure.code, failure.detail)
        if failure.code == "invalid_api_key":
            self.abort(f"The service wants a valid API key. Put one in {API_KEY_VARIABLE}.")
        self._down_since = min(self._down_since, perf_counter()) if is_outage else math.inf
        if perf_counter() - self._down_since >= (limit := 2 * self.options.timeout):
            self.abort(f"Every request failed for {limit} s. {failure.detail}")

    def start(self) -> None:
        """Start the clock, and let the tables move."""
        self.counters.started_at = min(self.counters.started_at, perf_counter())
        self.timed_from = self.counters.started_at + self.options.warmup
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
        self.counters.failure = self.counters.failure or printable(reason[:500])
        self.hurry()

    async def close(self) -> None:
        """Let the games in play finish, and then wait for the last answers.

        A request that was dropped halfway could make a move that nobody counts.
        """
        self.finish()
        ended = asyncio.gather(*self.tables, return_exceptions=True)
        timeout = self.options.timeout
        await asyncio.wait([ended], timeout=LAST_MOVES_SECONDS if self.options.rate else timeout)
        self.halted.set()
        await asyncio.wait([ended], timeout=timeout + GRACE_SECONDS)
        for _ in range(self._cancel_tables()):
            self.counters.count_error("", "timeout", "A table was still waiting at the end.")
        await ended

    def _cancel_tables(self) -> int:
        return sum(table.cancel() for table in self.tables)
