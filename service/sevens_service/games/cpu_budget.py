"""The part of a worker's CPU time that hints and bulk requests share, and the metering of it."""

import asyncio
import math
import time
import types
from collections.abc import AsyncIterator, Coroutine, Generator, Iterable
from typing import Any, TypeVar

from sevens_service.clock import Clock
from sevens_service.limits import SHARED_CPU_RATE, Timeouts
from sevens_service.problems import Problem

T = TypeVar("T")

SLICE_SECONDS = 0.005
"""How long a bulk request works before other requests get a turn."""


class CpuBudget:
    """A token bucket of CPU seconds. Work is charged when it is done, so it can go into debt."""

    def __init__(self, timeouts: Timeouts, clock: Clock) -> None:
        self.long_work = asyncio.Lock()
        """Held for a search, or for a game's bots, so that only one of them can run up a debt."""
        self._burst = self._left = timeouts.shared_cpu
        self._clock = clock
        self._refilled_at = clock()

    def charge(self, seconds: float) -> None:
        """Take CPU time out of the budget."""
        self._refill()
        self._left -= seconds

    def check(self) -> None:
        """Raise `rate_limited` if the budget is used up."""
        self._refill()
        if self._left <= 0:
            wait = math.floor(-self._left / SHARED_CPU_RATE) + 1
            raise Problem(
                "rate_limited",
                f"Hints and bulk requests have used their share of the server's time."
                f" Try again in {wait} s.",
                retry_after=wait,
            )

    def _refill(self) -> None:
        now = self._clock()
        seconds = max(now - self._refilled_at, 0) / 1000
        self._left = min(self._burst, self._left + seconds * SHARED_CPU_RATE)
        self._refilled_at = now


class Meter:
    """Counts one request's CPU time, against the budget and against a limit of its own."""

    def __init__(self, budget: CpuBudget, limit: float = math.inf) -> None:
        self.budget = budget
        self._left = limit

    def charge(self, seconds: float) -> None:
        """Count CPU time that `run` cannot see, such as a thread's."""
        self._left -= seconds
        self.budget.charge(seconds)

    def check(self) -> None:
        """Raise `rate_limited` if the request may do no more."""
        if self._left <= 0:
            raise Problem("rate_limited", "This request used up its CPU time. Send this again.")
        self.budget.check()

    async def run(self, coroutine: Coroutine[Any, Any, T]) -> T:
        """Await a coroutine, and count the time that it runs, but not the time that it waits."""
        return await self._timed_steps(coroutine)

    @types.coroutine
    def _timed_steps(self, coroutine: Coroutine[Any, Any, T]) -> Generator[Any, None, T]:
        thrown: BaseException | None = None
        while True:
            started = time.thread_time()
            try:
                awaited = coroutine.throw(thrown) if thrown else coroutine.send(None)
            except StopIteration as finished:
                result: T = finished.value
                return result
            finally:
                self.charge(time.thread_time() - started)
            try:
                thrown = None
                yield awaited
            except BaseException as error:
                thrown = error


async def in_slices(items: Iterable[T]) -> AsyncIterator[T]:
    """The items, with a turn for other requests whenever the work on them has taken a slice."""
    slice_ends = time.perf_counter() + SLICE_SECONDS
    for item in items:
        yield item
        if time.perf_counter() > slice_ends:
            await asyncio.sleep(0)
            slice_ends = time.perf_counter() + SLICE_SECONDS
