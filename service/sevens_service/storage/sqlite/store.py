"""The store's operations, as SQL."""

import json
import math
import sqlite3
import stat
import sys
import time
from collections.abc import Sequence
from functools import partial
from itertools import accumulate
from pathlib import Path

from sevens_service.storage.errors import Conflict, StoreError, StoreFull
from sevens_service.storage.protocol import Change, Commit, Stored, Subscriber
from sevens_service.storage.sqlite.database import Database
from sevens_service.storage.sqlite.indexes import SqliteIndexes
from sevens_service.storage.sqlite.notifier import Notifier
from sevens_service.storage.sqlite.schema import sweep
from sevens_service.storage.sqlite.transfer import SqliteTransfer

FILE_NAME = "games.sqlite3"
SWEEP_WHEN_FULL = 50
"""How many expired games are deleted each time that new ones find no room."""


class SqliteStore:
    """A `Store` in one file, which processes on one machine may share."""

    def __init__(self, folder: Path) -> None:
        self._path = folder / FILE_NAME
        self._db = Database(self._path)
        self._notifier = Notifier(self._db)
        self.location = f"SQLite, in {self._path}"
        self.indexes = SqliteIndexes(self._db, self._notifier)
        self.transfer = SqliteTransfer(self._db)

    def shards(self) -> Sequence[str]:
        return [""]

    def shard_of(self, game_id: str) -> str:
        return ""

    async def check(self) -> list[str]:
        """Opening the file was most of the check."""
        if sys.platform != "win32" and self._path.stat().st_mode & stat.S_IROTH:
            return [
                f"Anyone on this machine can read {self._path}, and its mode cannot be changed."
            ]
        return []

    async def load(
        self, lookups: Sequence[tuple[str, bytes | None]]
    ) -> Sequence[Stored | StoreError | None]:
        return await self._db.reads.run_many([partial(_load, *lookup) for lookup in lookups])

    async def commit(self, commits: Sequence[Commit]) -> Sequence[StoreError | None]:
        errors = await self._db.writes.run_many([partial(self._write, each) for each in commits])
        for commit, error in zip(commits, errors, strict=True):
            if error is None:
                self._notifier.game_changed(commit.game_id, Change(commit.state, commit.entries))
        return errors

    async def read_log(self, game_id: str, start: int, count: int) -> list[bytes]:
        query = """
            SELECT json_group_array(HEX(entry)) FROM (
                SELECT entry FROM log WHERE game = ? AND place >= ? ORDER BY place LIMIT ?
            )
        """
        entries = json.loads(await self._db.select(query, game_id, start, count))
        return [*map(bytes.fromhex, entries)]

    async def delete(self, game_id: str, state: bytes = b"") -> None:
        def delete(db: sqlite3.Connection) -> StoreError | None:
            if state and (stored := _load(game_id, None, db)) and stored.state != state:
                return Conflict()
            db.execute("DELETE FROM games WHERE id = ?", (game_id,))
            return None

        await self._db.deletes.run(delete)
        self._notifier.game_changed(game_id, None)

    def subscribe(self, game_id: str, subscriber: Subscriber) -> None:
        self._notifier.subscribe(game_id, subscriber)

    def unsubscribe(self, game_id: str) -> None:
        self._notifier.unsubscribe(game_id)

    async def count(self, counter: str, seconds: int, amount: int = 1) -> tuple[int, int]:
        count = partial(self._count, counter, seconds, amount)
        try:
            return await self._db.writes.run(count)
        except StoreFull:
            if not await self._db.select("SELECT MIN(expires) <= ? FROM games", now := time.time()):
                raise
        expired = sweep("games", "id", SWEEP_WHEN_FULL)
        await self._db.deletes.run(lambda db: db.execute(expired, (now, None)).rowcount)
        return await self._db.writes.run(count)

    async def ping(self) -> None:
        await self._db.select("SELECT MIN(id) FROM games")

    async def close(self) -> None:
        self._notifier.close()
        self._db.close()

    def _count(
        self, counter: str, seconds: int, amount: int, db: sqlite3.Connection
    ) -> tuple[int, int] | StoreError:
        if amount and self._db.space.is_nearly_full(db):
            return StoreFull()
        now = time.time()
        db.execute(sweep("counters", "name"), (now, counter))
        add = """
            INSERT INTO counters VALUES (?1, ?2, ?3)
            ON CONFLICT (name) DO UPDATE SET value = value + ?2
        """
        db.execute(add, (counter, amount, now + seconds))
        query = "SELECT value, expires FROM counters WHERE name = ?"
        value, expires = db.execute(query, (counter,)).fetchone()
        return value, min(math.ceil(expires - now), seconds)

    def _write(self, commit: Commit, db: sqlite3.Connection) -> StoreError | None:
        game_id, before, state, entries, receipt, ttl = commit
        now = time.time()
        row = state, now + ttl, game_id
        if before is None:
            db.execute(sweep("games", "id"), (now, game_id))
            if self._db.space.is_nearly_full(db) and not _load(game_id, None, db):
                return StoreFull()
            insert = "INSERT OR IGNORE INTO games (state, expires, id) VALUES (?, ?, ?)"
            written = db.execute(insert, row)
        else:
            update = """
                UPDATE games SET state = ?, expires = ? WHERE id = ? AND state = ? AND expires > ?
                AND NOT EXISTS (SELECT 1 FROM receipts WHERE game = games.id AND key = ?)
            """
            written = db.execute(update, (*row, before, now, receipt and receipt[0]))
        if not written.rowcount:
            return Conflict()
        if entries:
            _append(game_id, entries, db)
        if receipt:
            db.execute("INSERT INTO receipts VALUES (?, ?, ?)", (game_id, *receipt))
        return None


def _load(game_id: str, digest: bytes | None, db: sqlite3.Connection) -> Stored | None:
    query = """
        SELECT CAST(state AS BLOB), (SELECT receipt FROM receipts WHERE game = ?1 AND key = ?2)
        FROM games WHERE id = ?1 AND expires > ?3
    """
    row = db.execute(query, (game_id, digest, time.time())).fetchone()
    return Stored(*row) if row else None


def _append(game_id: str, entries: Sequence[bytes], db: sqlite3.Connection) -> None:
    """The entries go in as one value, with the start and the length of each."""
    query = """
        INSERT INTO log SELECT
            ?1,
            key + (SELECT IFNULL(MAX(place) + 1, 0) FROM log WHERE game = ?1),
            SUBSTR(?2, json_extract(value, '$[0]'), json_extract(value, '$[1]'))
        FROM json_each(?3)
    """
    lengths = [*map(len, entries)]
    spans = [*zip(accumulate(lengths, initial=1), lengths, strict=False)]
    db.execute(query, (game_id, b"".join(entries), json.dumps(spans)))
