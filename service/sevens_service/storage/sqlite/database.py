"""The SQLite file: its schema, and the thread that runs queries on it."""

import asyncio
import sqlite3
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import Any, TypeAlias, TypeVar, cast

from sevens_service.settings import StartupError
from sevens_service.storage.batcher import Batcher
from sevens_service.storage.errors import StoreError, StoreFull, StoreUnavailable

T = TypeVar("T")
Query: TypeAlias = Callable[[sqlite3.Connection], Any]

SCHEMA_VERSION = 1
"""It rises only for a change that an older release must not open. An added table is none."""

_SCHEMA = f"""
BEGIN IMMEDIATE;
CREATE TABLE IF NOT EXISTS games (
    id TEXT PRIMARY KEY, state BLOB NOT NULL, expires REAL NOT NULL
);
CREATE INDEX IF NOT EXISTS games_by_expiry ON games (expires);
CREATE TABLE IF NOT EXISTS log (
    game TEXT REFERENCES games ON DELETE CASCADE, place INTEGER, entry BLOB NOT NULL,
    PRIMARY KEY (game, place)
) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS receipts (
    game TEXT REFERENCES games ON DELETE CASCADE, key BLOB, receipt BLOB NOT NULL,
    PRIMARY KEY (game, key)
) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS counters (
    name TEXT PRIMARY KEY, value INTEGER NOT NULL, expires REAL NOT NULL
) WITHOUT ROWID;
CREATE INDEX IF NOT EXISTS counters_by_expiry ON counters (expires);
CREATE TABLE IF NOT EXISTS tasks (
    queue TEXT, game TEXT, due INTEGER NOT NULL, version INTEGER NOT NULL,
    enqueued_at INTEGER NOT NULL, serial TEXT NOT NULL, notes TEXT NOT NULL DEFAULT '',
    leased_until INTEGER NOT NULL DEFAULT 0, done INTEGER NOT NULL DEFAULT -1,
    attempts INTEGER NOT NULL DEFAULT 0, PRIMARY KEY (queue, game)
) WITHOUT ROWID;
CREATE INDEX IF NOT EXISTS tasks_by_due ON tasks (queue, due);
CREATE TABLE IF NOT EXISTS lists (name TEXT, entry TEXT, PRIMARY KEY (name, entry)) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS registers (
    name TEXT PRIMARY KEY, value TEXT NOT NULL, expires REAL NOT NULL
) WITHOUT ROWID;
CREATE INDEX IF NOT EXISTS registers_by_expiry ON registers (expires);
PRAGMA user_version = {SCHEMA_VERSION};
COMMIT;
"""


class Database:
    """One connection on one thread. Writes that are submitted together share a transaction.

    The result of a query that failed is a `StoreError`.
    """

    def __init__(self, path: Path) -> None:
        try:
            _connect(path).close()
        except (OSError, sqlite3.Error) as error:
            reason = error.strerror if isinstance(error, OSError) else error
            raise StartupError(f"Cannot keep games in {path}: {reason}.") from None
        self._path = path
        self._connection: sqlite3.Connection | None = None  # Opened late, so after any fork.
        self._thread = ThreadPoolExecutor(1, "sqlite")
        self.reads: Batcher[Query, Any] = Batcher(partial(self._run, "BEGIN"))
        self.writes: Batcher[Query, Any] = Batcher(partial(self._run, "BEGIN IMMEDIATE"))

    async def select(self, sql: str, *parameters: object) -> list[Any]:
        """The rows of a query. This and the next two raise their `StoreError`."""
        return await _one(self.reads, lambda db: db.execute(sql, parameters).fetchall())

    async def execute(self, sql: str, *parameters: object) -> None:
        """Run one statement that writes."""
        await self.write(lambda db: db.execute(sql, parameters).rowcount)

    async def write(self, query: Callable[[sqlite3.Connection], T]) -> T:
        """Run a function in a write transaction."""
        return await _one(self.writes, query)

    def close(self) -> None:
        """Finish the queries in progress, and close the file."""
        self._thread.shutdown()
        if self._connection:
            self._connection.close()

    async def _run(self, begin: str, queries: list[Query]) -> Sequence[Any]:
        loop = asyncio.get_running_loop()
        try:
            return await loop.run_in_executor(self._thread, self._transact, begin, queries)
        except (OSError, sqlite3.Error) as error:
            code = getattr(error, "sqlite_errorcode", None)
            failure = (StoreFull if code == sqlite3.SQLITE_FULL else StoreUnavailable)(error)
            if code == sqlite3.SQLITE_BUSY:
                self.writes.fail_queued(failure)
            return [failure] * len(queries)

    def _transact(self, begin: str, queries: list[Query]) -> list[Any]:
        db = self._connection = self._connection or _connect(self._path)
        with db:
            db.execute(begin)
            return [query(db) for query in queries]


async def _one(batcher: Batcher[Query, Any], query: Callable[[sqlite3.Connection], T]) -> T:
    [result] = await batcher.submit([query])
    if isinstance(result, StoreError):
        raise result
    return cast(T, result)


def _connect(path: Path) -> sqlite3.Connection:
    # The file holds every hand and every game's secret. SQLite's side files copy its mode.
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    path.touch(mode=0o600)
    db = sqlite3.connect(path, timeout=1.5, isolation_level=None, check_same_thread=False)
    (version,) = db.execute("PRAGMA user_version").fetchone()
    if version > SCHEMA_VERSION:
        db.close()
        raise sqlite3.DatabaseError("it was written by a newer release; upgrade this one")
    # On macOS only `fullfsync` makes a commit survive a loss of power.
    for pragma in ("journal_mode=WAL", "synchronous=FULL", "fullfsync=ON", "foreign_keys=ON"):
        db.execute(f"PRAGMA {pragma}")
    if not db.execute("SELECT 1 FROM sqlite_master WHERE name = 'registers'").fetchone():
        db.executescript(_SCHEMA)
    return db
