"""The archive: an SQL database of results. Only a service that has one imports this package."""

import asyncio
from collections import defaultdict
from collections.abc import Callable, Sequence
from concurrent.futures import Executor, ThreadPoolExecutor
from contextlib import AbstractAsyncContextManager, nullcontext
from typing import Concatenate, ParamSpec, TypeVar

import msgspec
from sqlalchemy import Connection

from sevens_engine.events import Millis
from sevens_service.history.archive import reads, writes
from sevens_service.history.archive.database import CONNECTIONS, Database
from sevens_service.history.entries import Entry, ErasureTimes
from sevens_service.history.errors import ArchiveUnavailable
from sevens_service.history.queries import LeaderboardQuery, ResultsQuery

P = ParamSpec("P")
T = TypeVar("T")

TIMEOUT_SECONDS = 4.0
READS_PER_APP = 2
ERASURES_PER_TRANSACTION = 200


class Archive:
    """Runs each transaction on a thread. A call that fails raises `ArchiveUnavailable`."""

    def __init__(self, url: str, timeout: float | None = TIMEOUT_SECONDS) -> None:
        self._database = Database(url)
        self.location = self._database.location
        self._timeout = timeout
        self._readers = ThreadPoolExecutor(CONNECTIONS - 1, "archive")
        self._writer = ThreadPoolExecutor(1, "archive")
        self._shares = defaultdict[str, asyncio.Semaphore](lambda: asyncio.Semaphore(READS_PER_APP))

    def check(self) -> None:
        """Connect and migrate now, on this thread. Raises `StartupError` for a newer schema."""
        with self._database.transaction():
            pass

    def close(self) -> None:
        """Close the connections."""
        for threads in (self._readers, self._writer):
            threads.shutdown(wait=False, cancel_futures=True)
        self._database.close()

    # For an app's requests

    async def results(self, app: str, wanted: ResultsQuery) -> reads.Page:
        """A page of an app's results."""
        return await self._read(app, reads.page_of_results, app, wanted)

    async def result_and_record(self, app: str, game_id: str) -> dict[str, msgspec.Raw] | None:
        """Those of one of an app's games, if it has been archived."""
        return await self._read(app, reads.result_and_record, app, game_id)

    async def stats(self, app: str, user_id: str) -> dict[str, object]:
        """A user's totals."""
        return await self._read(app, reads.stats, app, user_id)

    async def leaderboard(self, app: str, wanted: LeaderboardQuery) -> reads.Page:
        """A page of one of an app's leaderboards."""
        return await self._read(app, reads.page_of_leaderboard, app, wanted)

    async def add(self, app: str, entries: Sequence[Entry]) -> None:
        """Archive some of an app's games, in one transaction. One that is there is left alone."""
        await self._write(writes.add, app, entries)

    async def erase(self, app: str, key: str, erased_at: Millis) -> None:
        """Take a user out of the archive, and out of games that had finished by this time."""
        await self._write(writes.note_erasure, app, key, erased_at)
        last_seq = await self._write(writes.erase_totals, app, key)
        while await self._write(writes.erase_mentions, app, key, last_seq):
            pass

    # For export and import

    async def last_seqs(self) -> dict[str, int]:
        """How many results each app has."""
        return await self._read("", reads.last_seqs)

    async def entries(self, app: str, after: int, limit: int) -> list[Entry]:
        """An app's entries, in order."""
        return await self._read(app, reads.entries_after, app, after, limit)

    async def erasures(self) -> ErasureTimes:
        """When each user was last erased, by app and `user_key`."""
        return await self._read("", reads.all_erasures)

    async def restore_erasures(self, erasures: ErasureTimes) -> None:
        """Make an export's erasures. Each is made whole or not at all."""
        items = sorted(erasures.items())
        for start in range(0, len(items), ERASURES_PER_TRANSACTION):
            some = dict(items[start : start + ERASURES_PER_TRANSACTION])
            await self._write(writes.restore_erasures, some)

    async def restore(self, app: str, entries: Sequence[Entry]) -> int:
        """Store consecutive entries of an export, and count the new ones. See `OtherResults`."""
        return await self._write(writes.restore, app, entries)

    async def _read(
        self,
        app: str,
        query: Callable[Concatenate[Connection, P], T],
        *args: P.args,
        **kw: P.kwargs,
    ) -> T:
        return await self._run(self._readers, lambda db: query(db, *args, **kw), self._shares[app])

    async def _write(
        self, change: Callable[Concatenate[Connection, P], T], *args: P.args, **kw: P.kwargs
    ) -> T:
        return await self._run(self._writer, lambda db: change(db, *args, **kw), nullcontext())

    async def _run(
        self,
        threads: Executor,
        work: Callable[[Connection], T],
        share: AbstractAsyncContextManager[None],
    ) -> T:
        def transact() -> T:
            with self._database.transaction(writes=threads is self._writer) as db:
                return work(db)

        try:
            async with asyncio.timeout(self._timeout), share:
                return await asyncio.get_running_loop().run_in_executor(threads, transact)
        except TimeoutError:
            raise ArchiveUnavailable(f"no answer in {self._timeout:g} s") from None
