"""Group commit: queries that are waiting share a transaction, and their callers take turns."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from operator import attrgetter
from sqlite3 import Connection
from typing import Any, NamedTuple, TypeAlias, TypeVar, cast

from sevens_service.storage.errors import StoreError

T = TypeVar("T")
Query: TypeAlias = Callable[[Connection], Any]


class _Waiting(NamedTuple):
    rank: int
    query: Query
    result: asyncio.Future[Any]


class TransactionQueue:
    """Runs one transaction at a time. `transact` returns results for as many queries as it ran.

    Queries that arrive together are ranked one after another, and a later arrival starts again
    at the front. So it waits for one query of each earlier burst, and not for the whole of them.
    """

    def __init__(self, transact: Callable[[list[Query]], Awaitable[list[Any]]]) -> None:
        self._transact = transact
        self._waiting: list[_Waiting] = []
        self._rank = 0
        """That of the last query to have run."""
        self._arrivals = 0
        """The calls made in this turn of the event loop."""
        self._worker: asyncio.Task[None] | None = None

    async def run(self, query: Callable[[Connection], T | StoreError]) -> T:
        """The result of one query. Raises its `StoreError`."""
        [result] = await self.run_many([query])
        if isinstance(result, StoreError):
            raise result
        return cast(T, result)

    async def run_many(self, queries: Sequence[Query]) -> list[Any]:
        """Each query's result, or its `StoreError`."""
        loop = asyncio.get_running_loop()
        if not self._arrivals:
            loop.call_soon(self._end_turn)
        self._arrivals += 1
        ranked = enumerate(queries, start=self._rank + self._arrivals)
        own = [_Waiting(rank, query, loop.create_future()) for rank, query in ranked]
        self._waiting += own
        return [await each.result for each in own]

    def _end_turn(self) -> None:
        self._arrivals = 0
        if not self._worker or self._worker.done():
            self._worker = asyncio.create_task(self._work())

    async def _work(self) -> None:
        while self._waiting:
            self._waiting.sort(key=attrgetter("rank"))
            queries = [each.query for each in self._waiting]
            try:
                results = await self._transact(queries)
            except Exception as error:
                results = [error] * len(queries)
            done, self._waiting = self._waiting[: len(results)], self._waiting[len(results) :]
            self._rank = done[-1].rank
            for each, result in zip(done, results, strict=True):
                if each.result.done():
                    continue
                if isinstance(result, Exception) and not isinstance(result, StoreError):
                    each.result.set_exception(result)
                else:
                    each.result.set_result(result)
