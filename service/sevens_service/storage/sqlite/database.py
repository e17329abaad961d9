"""The SQLite file, and the thread that runs transactions on it.

Each row that a query steps through hands the GIL to the event loop, which may keep it for a
millisecond. So a query that reads or writes many rows takes and returns them as one value.
"""

import asyncio
import sqlite3
import stat
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import Any

from sevens_service.settings import StartupError
from sevens_service.storage.errors import StoreFull, StoreUnavailable
from sevens_service.storage.sqlite.schema import SCHEMA, SCHEMA_VERSION
from sevens_service.storage.sqlite.space import DiskSpace, has_free_pages
from sevens_service.storage.sqlite.transactions import Query, TransactionQueue

TRANSACTION_SECONDS = 0.01
"""A transaction takes no further query after this long."""
BUSY_SECONDS = 1.5


class Database:
    """One connection on one thread. `deletes` are writes that may use the disk's reserve."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._db: sqlite3.Connection | None = None
        self._lock: sqlite3.Connection | None = None
        try:
            path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            self.space = DiskSpace(path)
            self.space.measure(self._open())
        except (OSError, sqlite3.Error) as error:
            reason = error.strerror if isinstance(error, OSError) else error
            raise StartupError(f"Cannot keep games in {path}: {reason}.") from None
        finally:
            self._disconnect()  # A connection must not cross a fork, so the first query reopens it.
        self._thread = ThreadPoolExecutor(1, "sqlite")
        self.reads = self._queue(partial(self._transact, "BEGIN"))
        self.writes = self._queue(self._write)
        self.deletes = self._queue(partial(self._write, may_use_reserve=True))

    async def select(self, sql: str, *parameters: object) -> Any:
        """The one value that a query gives. Raises a `StoreError` if it fails."""
        return await self.reads.run(lambda db: db.execute(sql, parameters).fetchone()[0])

    async def execute(self, sql: str, *parameters: object) -> None:
        """Run one statement that writes. Raises a `StoreError` if it fails."""
        await self.writes.run(lambda db: db.execute(sql, parameters).rowcount)

    def close(self) -> None:
        """Finish the transaction in progress, and close the file."""
        self._thread.shutdown()
        self._disconnect()

    def _queue(self, transact: Callable[[list[Query]], list[Any]]) -> TransactionQueue:
        async def on_thread(queries: list[Query]) -> list[Any]:
            loop = asyncio.get_running_loop()
            try:
                return await loop.run_in_executor(self._thread, transact, queries)
            except (OSError, sqlite3.Error) as error:
                return [(StoreFull if _is_full(error) else StoreUnavailable)(error)] * len(queries)

        return TransactionQueue(on_thread)

    def _write(self, queries: list[Query], may_use_reserve: bool = False) -> list[Any]:
        db = self._db or self._open()
        with self._only_writer():
            self.space.measure(db)
            try:
                return self._transact("BEGIN IMMEDIATE", queries)
            except sqlite3.Error as error:
                if not (_is_full(error) and (may_use_reserve or has_free_pages(db))):
                    raise
            if may_use_reserve:
                self.space.release_reserve()
            db.execute("PRAGMA wal_checkpoint(RESTART)")  # The log's room can then be used again.
            return self._transact("BEGIN IMMEDIATE", queries)

    def _transact(self, begin: str, queries: list[Query]) -> list[Any]:
        """Run as many of the queries as there is time for."""
        results = []
        with self._db or self._open() as db:
            db.execute(begin)
            ends = time.monotonic() + TRANSACTION_SECONDS
            for query in queries:
                results.append(query(db))
                if time.monotonic() > ends:
                    break
        return results

    @contextmanager
    def _only_writer(self) -> Iterator[None]:
        """Keep other processes from writing, during a transaction and the checkpoint after it.

        Up to SQLite 3.51.2, a write during another process's checkpoint can corrupt the database.
        The lock is that of a second, empty database, which works wherever SQLite does.
        """
        if not self._lock:
            self._lock = _connect(self._path.with_suffix(".lock"))
            self._lock.execute("PRAGMA journal_mode = MEMORY")
        self._lock.execute("BEGIN IMMEDIATE")
        try:
            yield
        finally:
            self._lock.rollback()

    def _open(self) -> sqlite3.Connection:
        try:
            return self._set_up()
        except sqlite3.OperationalError:
            if not self.space.is_disk_full():
                raise
        self.space.release_reserve()  # Even a reader needs room, for the log's index.
        return self._set_up()

    def _set_up(self) -> sqlite3.Connection:
        db = _connect(self._path)
        try:
            if db.execute("PRAGMA user_version").fetchone()[0] > SCHEMA_VERSION:
                raise sqlite3.DatabaseError("it was written by a newer release; upgrade this one")
            db.executescript(f"""
                PRAGMA synchronous = FULL;
                PRAGMA fullfsync = ON;  -- On macOS, only this survives a loss of power.
                PRAGMA foreign_keys = ON;
                PRAGMA temp_store = MEMORY;
                PRAGMA wal_autocheckpoint = {self.space.checkpoint_pages};
            """)
            is_wal = db.execute("PRAGMA journal_mode").fetchone() == ("wal",)
            has_tables = db.execute(
                "SELECT 1 FROM sqlite_master WHERE name = 'registers'"
            ).fetchone()
            if not (is_wal and has_tables):
                with self._only_writer():
                    db.executescript(f"PRAGMA journal_mode = WAL; {SCHEMA}")
        except BaseException:
            db.close()
            raise
        self._db = db
        return db

    def _disconnect(self) -> None:
        for connection in filter(None, (self._db, self._lock)):
            connection.close()
        self._db = self._lock = None


def _connect(path: Path) -> sqlite3.Connection:
    """Open a file that only its owner can read, since it holds every hand and every secret."""
    path.touch(mode=0o600)
    for each in path.parent.glob(f"{path.name}*"):
        with suppress(FileNotFoundError, PermissionError):
            each.chmod(stat.S_IMODE(each.stat().st_mode) & 0o700)
    return sqlite3.connect(
        path, timeout=BUSY_SECONDS, isolation_level=None, check_same_thread=False
    )


def _is_full(error: Exception) -> bool:
    return getattr(error, "sqlite_errorcode", None) == sqlite3.SQLITE_FULL
