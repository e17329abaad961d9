"""The store's operations, as SQL."""

import asyncio
import json
import math
import sqlite3
import time
from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path

from sevens_service.storage.errors import StoreError
from sevens_service.storage.protocol import TAG_BYTES, Change, Commit, Stored, Subscriber
from sevens_service.storage.sqlite.database import Database
from sevens_service.storage.sqlite.indexes import SqliteIndexes

SWEEP_GAMES = 8
"""Each new game clears away up to this many expired ones, so the file stops growing."""
POLL_SECONDS = 0.25
"""How often a process with subscribers checks whether another has written to the file."""


class SqliteStore:
    """A `Store` in one file, which processes on one machine may share."""

    def __init__(self, folder: Path) -> None:
        path = folder / "games.sqlite3"
        self.location = f"SQLite, in {path}"
        self._db = Database(path)
        self.indexes = SqliteIndexes(self._db)
        self._subscribers: dict[str, Subscriber] = {}
        self._tags: dict[str, bytes] = {}
        """The tag of the last state that each subscriber was told of."""
        self._poller: asyncio.Task[None] | None = None

    async def check(self) -> list[str]:
        return []  # Opening the file was the check.

    async def load(
        self, lookups: Sequence[tuple[str, bytes | None]]
    ) -> Sequence[Stored | StoreError | None]:
        return await self._db.reads.submit([partial(_load, *lookup) for lookup in lookups])

    async def commit(self, commits: Sequence[Commit]) -> Sequence[bool | StoreError]:
        results = await self._db.writes.submit([partial(_write, commit) for commit in commits])
        for commit, written in zip(commits, results, strict=True):
            if written is True:
                self._notify(commit.game_id, Change(commit.state, commit.entries))
        return results

    async def read_log(self, game_id: str, start: int, count: int) -> list[bytes]:
        query = """
            SELECT CAST(entry AS BLOB) FROM log WHERE game = ? AND place >= ? ORDER BY place LIMIT ?
        """
        return [entry for (entry,) in await self._db.select(query, game_id, start, count)]

    async def delete(self, game_id: str) -> None:
        await self._db.execute("DELETE FROM games WHERE id = ?", game_id)
        self._notify(game_id, None)

    def subscribe(self, game_id: str, subscriber: Subscriber) -> None:
        self._subscribers[game_id] = subscriber
        if not self._poller or self._poller.done():
            self._poller = asyncio.create_task(self._poll())
        # After the poller has asked for its first version, so that no commit falls between.
        asyncio.get_running_loop().call_soon(self._notify, game_id, None)

    def unsubscribe(self, game_id: str) -> None:
        del self._subscribers[game_id]
        self._tags.pop(game_id, None)

    async def count(self, counter: str, seconds: int, amount: int = 1) -> tuple[int, int]:
        return await self._db.write(partial(_count, counter, seconds, amount))

    async def ping(self) -> None:
        await self._db.select("SELECT 1 FROM games LIMIT 1")

    async def close(self) -> None:
        if self._poller:
            self._poller.cancel()
        self._db.close()

    def _notify(self, game_id: str, change: Change | None) -> None:
        if subscriber := self._subscribers.get(game_id):
            if change:
                self._tags[game_id] = change.state[:TAG_BYTES]
            subscriber(change)

    async def _poll(self) -> None:
        """Pass on other processes' commits, which change the file's `data_version`."""
        query = f"""
            SELECT wanted.value, IFNULL(SUBSTR(CAST(state AS BLOB), 1, {TAG_BYTES}), X'')
            FROM json_each(?) AS wanted LEFT JOIN games ON games.id = wanted.value
        """
        seen = await self._data_version()
        while self._subscribers:
            await asyncio.sleep(POLL_SECONDS)
            if (version := await self._data_version()) != seen:
                with suppress(StoreError):
                    for game_id, tag in await self._db.select(
                        query, json.dumps([*self._subscribers])
                    ):
                        if game_id in self._subscribers and self._tags.get(game_id) != tag:
                            self._tags[game_id] = tag
                            self._notify(game_id, None)
                    seen = version

    async def _data_version(self) -> object:
        try:
            return await self._db.select("PRAGMA data_version")
        except StoreError as error:
            return error


def _load(game_id: str, digest: bytes | None, db: sqlite3.Connection) -> Stored | None:
    query = """
        SELECT CAST(state AS BLOB), (SELECT receipt FROM receipts WHERE game = ?1 AND key = ?2)
        FROM games WHERE id = ?1 AND expires > ?3
    """
    row = db.execute(query, (game_id, digest, time.time())).fetchone()
    return Stored(*row) if row else None


def _count(counter: str, seconds: int, amount: int, db: sqlite3.Connection) -> tuple[int, int]:
    now = time.time()
    db.execute("DELETE FROM counters WHERE expires <= ?", (now,))
    db.execute("INSERT OR IGNORE INTO counters VALUES (?, 0, ?)", (counter, now + seconds))
    db.execute("UPDATE counters SET value = value + ? WHERE name = ?", (amount, counter))
    query = "SELECT value, expires FROM counters WHERE name = ?"
    value, expires = db.execute(query, (counter,)).fetchone()
    return value, min(math.ceil(expires - now), seconds)


def _write(commit: Commit, db: sqlite3.Connection) -> bool:
    game_id, before, state, entries, receipt, ttl = commit
    now = time.time()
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
