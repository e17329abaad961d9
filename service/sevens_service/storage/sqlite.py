"""Games in an SQLite file, so that one process can serve with nothing else installed."""

import math
import sqlite3
import time
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path

from sevens_service.settings import StartupError
from sevens_service.storage.errors import StoreError, StoreFull, StoreUnavailable
from sevens_service.storage.pool import Pool
from sevens_service.storage.protocol import Commit, Stored
from sevens_service.storage.watches import Watch, Watches

SCHEMA_VERSION = 1
SWEEP_GAMES = 8
"""Each new game clears away up to this many expired ones, so the file stops growing."""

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
PRAGMA user_version = {SCHEMA_VERSION};
COMMIT;
"""


class SqliteStore:
    """One connection, taken in turns: one for each thread meets "database is locked"."""

    def __init__(self, folder: Path) -> None:
        path = folder / "games.sqlite3"
        self.location = f"SQLite, in {path}"
        self._watches = Watches()
        try:
            self._pool = Pool([_connect(path)])
        except (OSError, sqlite3.Error) as error:
            reason = error.strerror if isinstance(error, OSError) else error
            raise StartupError(f"Cannot keep games in {path}: {reason}.") from None

    def check(self) -> None:
        """Opening the file was the check."""

    def load(self, lookups: Sequence[tuple[str, bytes | None]]) -> list[Stored | StoreError | None]:
        query = """
            SELECT CAST(state AS BLOB),
                   (SELECT receipt FROM receipts WHERE game = ?1 AND key = ?2)
            FROM games WHERE id = ?1 AND expires > ?3
        """
        try:
            with self._connection() as db:
                rows = [db.execute(query, (*lookup, time.time())).fetchone() for lookup in lookups]
        except StoreError as error:
            return [error] * len(lookups)
        return [row and Stored(*row) for row in rows]

    def commit(self, commits: Sequence[Commit], ttl: int) -> list[bool | StoreError]:
        try:
            with self._transaction() as db:
                verdicts = [_write(db, commit, time.time(), ttl) for commit in commits]
        except StoreError as error:
            return [error] * len(commits)
        for commit, written in zip(commits, verdicts, strict=True):
            if written:
                self._watches.notify(commit.game_id)
        return [*verdicts]

    def read_log(self, game_id: str, start: int, count: int) -> list[bytes]:
        query = """
            SELECT CAST(entry AS BLOB) FROM log WHERE game = ? AND place >= ? ORDER BY place LIMIT ?
        """
        with self._connection() as db:
            return [entry for (entry,) in db.execute(query, (game_id, start, count))]

    def delete(self, game_id: str) -> None:
        with self._transaction() as db:
            db.execute("DELETE FROM games WHERE id = ?", (game_id,))
        self._watches.notify(game_id)

    def watch(self, game_id: str) -> AbstractContextManager[Watch]:
        return self._watches.watch(game_id)

    def count(self, counter: str, seconds: int) -> tuple[int, int]:
        now = time.time()
        with self._transaction() as db:
            db.execute("DELETE FROM counters WHERE expires <= ?", (now,))
            db.execute("INSERT OR IGNORE INTO counters VALUES (?, 0, ?)", (counter, now + seconds))
            db.execute("UPDATE counters SET value = value + 1 WHERE name = ?", (counter,))
            query = "SELECT value, expires FROM counters WHERE name = ?"
            value, expires = db.execute(query, (counter,)).fetchone()
        return value, min(math.ceil(expires - now), seconds)

    def ping(self) -> None:
        with self._connection() as db:
            db.execute("SELECT 1 FROM games LIMIT 1").fetchall()

    def close(self) -> None:
        with self._connection() as db:
            db.close()

    @contextmanager
    def _connection(self) -> Iterator[sqlite3.Connection]:
        if (db := self._pool.take()) is None:
            raise StoreUnavailable("The database is locked")
        try:
            yield db
        except sqlite3.Error as error:
            code = getattr(error, "sqlite_errorcode", None)
            if code == sqlite3.SQLITE_BUSY:
                self._pool.note_stall()
            raise (StoreFull if code == sqlite3.SQLITE_FULL else StoreUnavailable)(error) from error
        finally:
            self._pool.give_back(db)

    @contextmanager
    def _transaction(self) -> Iterator[sqlite3.Connection]:
        with self._connection() as db, db:
            db.execute("BEGIN IMMEDIATE")
            yield db


def _connect(path: Path) -> sqlite3.Connection:
    # The file holds every hand and every game's secret. SQLite's side files copy its mode.
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    path.touch(mode=0o600)
    db = sqlite3.connect(path, timeout=1.5, isolation_level=None, check_same_thread=False)
    (version,) = db.execute("PRAGMA user_version").fetchone()
    if version > SCHEMA_VERSION:
        db.close()
        raise sqlite3.DatabaseError("it was written by a newer release; upgrade this one")
    db.executescript("PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL; PRAGMA foreign_keys=ON;")
    if version == 0:
        db.executescript(_SCHEMA)
    return db


def _write(db: sqlite3.Connection, commit: Commit, now: float, ttl: int) -> bool:
    game_id, before, state, entries, receipt = commit
    row = state, now + ttl, game_id
    if before is None:
        expired = "SELECT id FROM games WHERE expires <= ?1 LIMIT ?2"
        db.execute(
            f"DELETE FROM games WHERE expires <= ?1 AND (id = ?3 OR id IN ({expired}))",
            (now, SWEEP_GAMES, game_id),
        )
        insert = "INSERT OR IGNORE INTO games (state, expires, id) VALUES (?, ?, ?)"
        written = db.execute(insert, row)
    else:
        update = """
            UPDATE games SET state = ?, expires = ? WHERE id = ? AND state = ? AND expires > ?
            AND NOT EXISTS (SELECT 1 FROM receipts WHERE game = games.id AND key = ?)
        """
        written = db.execute(update, (*row, before, now, receipt and receipt[0]))
    if not written.rowcount:
        return False
    append = "INSERT INTO log SELECT ?1, IFNULL(MAX(place) + 1, 0), ?2 FROM log WHERE game = ?1"
    db.executemany(append, [(game_id, entry) for entry in entries])
    if receipt:
        db.execute("INSERT INTO receipts VALUES (?, ?, ?)", (game_id, *receipt))
    return True
