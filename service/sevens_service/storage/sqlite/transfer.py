"""Reads and writes in bulk, as SQL."""

import json
import sqlite3
import time
from collections.abc import AsyncIterator, Mapping, Sequence
from functools import partial

from sevens_service.storage.sqlite.database import Database
from sevens_service.storage.transfer import (
    GAMES_PER_READ,
    REGISTERS_PER_READ,
    Receipts,
    Register,
    WholeGame,
)


class SqliteTransfer:
    """`Transfer`, in the order of the tables' keys."""

    def __init__(self, db: Database) -> None:
        self._db = db

    async def games(self) -> AsyncIterator[list[WholeGame]]:
        after = ""
        while games := await self._db.reads.run(partial(_games_after, after)):
            yield games
            after = games[-1].id

    async def registers(self) -> AsyncIterator[list[Register]]:
        after = ""
        while registers := await self._db.reads.run(partial(_registers_after, after)):
            yield registers
            after = registers[-1].name

    async def queued(self, queue: str, game_ids: Sequence[str]) -> set[str]:
        query = """
            SELECT json_group_array(game) FROM tasks
            WHERE queue = ? AND game IN (SELECT value FROM json_each(?))
        """
        return set(json.loads(await self._db.select(query, queue, json.dumps(game_ids))))

    async def add_receipts(self, receipts: Mapping[str, Receipts]) -> None:
        def add(db: sqlite3.Connection) -> None:
            for game_id, own in receipts.items():
                if db.execute("SELECT 1 FROM games WHERE id = ?", (game_id,)).fetchone():
                    insert = "INSERT OR IGNORE INTO receipts VALUES (?, ?, ?)"
                    db.executemany(insert, [(game_id, key, receipt) for key, receipt in own])

        await self._db.writes.run(add)

    async def add_to_lists(self, entries: Sequence[tuple[str, str]]) -> None:
        insert = "INSERT OR IGNORE INTO lists VALUES (?, ?)"
        await self._db.writes.run(lambda db: db.executemany(insert, sorted(entries)).rowcount)


def _games_after(after: str, db: sqlite3.Connection) -> list[WholeGame]:
    games = """
        SELECT id, CAST(1000 * expires AS INTEGER), CAST(state AS BLOB) FROM games
        WHERE id > ? AND +expires > ? ORDER BY id LIMIT ?
    """
    log = "SELECT CAST(entry AS BLOB) FROM log WHERE game = ? ORDER BY place"
    receipts = "SELECT key, receipt FROM receipts WHERE game = ?"
    return [
        WholeGame(
            game_id,
            expires_at,
            state,
            [entry for (entry,) in db.execute(log, (game_id,))],
            db.execute(receipts, (game_id,)).fetchall(),
        )
        for game_id, expires_at, state in db.execute(games, (after, time.time(), GAMES_PER_READ))
    ]


def _registers_after(after: str, db: sqlite3.Connection) -> list[Register]:
    query = """
        SELECT name, value, CAST(1000 * expires AS INTEGER) FROM registers
        WHERE name > ? AND +expires > ? ORDER BY name LIMIT ?
    """
    return [Register(*row) for row in db.execute(query, (after, time.time(), REGISTERS_PER_READ))]
