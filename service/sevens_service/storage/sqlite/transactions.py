"""Group commit: queries that are waiting share a transaction, and their callers take turns."""

import asyncio
from collections import defaultdict
from collections.abc import Awaitable, Callable, Hashable, Iterator, Sequence
from itertools import count
from sqlite3 import Connection
from typing import Any, NamedTuple, TypeAlias, TypeVar, cast

from sevens_service.scheduling import current_job
from sevens_service.storage.errors import StoreError

T = TypeVar("T")
Query: TypeAlias = Callable[[Connection], Any]


class _Waiting(NamedTuple):
    owner: Hashable
    job: int
    query: Query
    result: asyncio.Future[Any]


class TransactionQueue:
    """Runs one transaction at a time. `transact` returns results for as many queries as it ran.

    Owners take turns, and so do one owner's jobs. So a move never waits for the whole of a bulk
    request.
    """

    def __init__(self, transact: Callable[[list[Query]], Awaitable[list[Any]]]) -> None:
        self._transact = transact
        self._waiting: list[_Waiting] = []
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
        job = current_job.get(None)
        own = [
            _Waiting(job and job.owner, id(job), query, loop.create_future()) for query in queries
        ]
        self._waiting += own
        if not self._worker or self._worker.done():
            self._worker = loop.create_task(self._work())
        return [await each.result for each in own]

    async def _work(self) -> None:
        while self._waiting:
            by_job = _in_turns(self._waiting, lambda each: each.job)
            self._waiting = _in_turns(by_job, lambda each: each.owner)
            queries = [each.query for each in self._waiting]
            try:
                results = await self._transact(queries)
            except Exception as error:
                results = [error] * len(queries)
            done, self._waiting = self._waiting[: len(results)], self._waiting[len(results) :]
            for each, result in zip(done, results, strict=True):
                if each.result.done():
                    continue
                if isinstance(result, Exception) and not isinstance(result, StoreError):
                    each.result.set_exception(result)
                else:
                    each.result.set_result(result)


def _in_turns(waiting: list[_Waiting], key: Callable[[_Waiting], Hashable]) -> list[_Waiting]:
    """The first query of each key, then the second of each, and so on."""
    places: defaultdict[Hashable, Iterator[int]] = defaultdict(count)
    return sorted(waiting, key=lambda each: next(places[key(each)]))
