"""Reads and writes in bulk, as SQL."""

import json
import secrets
import sqlite3
import time
from collections.abc import AsyncIterator, Collection, Mapping, Sequence
from functools import partial
from itertools import accumulate, chain

import msgspec

from sevens_engine.events import Millis
from sevens_service.storage.errors import StoreError, StoreFull
from sevens_service.storage.sqlite.database import Database
from sevens_service.storage.transfer import (
    GAMES_PER_READ,
    REGISTERS_PER_READ,
    NewTask,
    Register,
    WholeGame,
)

LENGTH_BITS = 28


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
        return set(json.loads(await self._db.select(query, queue, _json(game_ids))))

    async def states(self, game_ids: Sequence[str]) -> dict[str, bytes]:
        return await self._db.reads.run(partial(_states, game_ids))

    async def put(
        self, games: Sequence[WholeGame], before: Mapping[str, bytes], now: Millis
    ) -> set[str]:
        def put(db: sqlite3.Connection) -> set[str] | StoreError:
            found = _states([game.id for game in games], db)
            lost = {game.id for game in games if found.get(game.id) != before.get(game.id)}
            won = {game.id: game for game in sorted(games) if game.id not in lost}
            if won.keys() - before.keys() and self._db.space.is_nearly_full(db):
                return StoreFull()
            _replace(won.values(), time.time() - now / 1000, db)
            return lost

        return await self._db.writes.run(put)

    async def add_to_lists(self, entries: Sequence[tuple[str, str]]) -> None:
        insert = """
            INSERT OR IGNORE INTO lists
            SELECT json_extract(value, '$[0]'), json_extract(value, '$[1]') FROM json_each(?)
        """
        await self._db.execute(insert, _json(sorted(entries)))

    async def enqueue(self, tasks: Sequence[NewTask], now: Millis) -> None:
        fields = ", ".join(f"json_extract(value, '$[{n}]')" for n in range(len(NewTask._fields)))
        upsert = f"""
            INSERT INTO tasks (queue, game, due, version, notes, enqueued_at, serial)
            SELECT {fields}, ?2, ?3 FROM json_each(?1) WHERE TRUE
            ON CONFLICT (queue, game) DO UPDATE SET
            due = MIN(due, MAX(excluded.due, leased_until)),
            version = MAX(version, excluded.version), enqueued_at = ?2, serial = ?3,
            notes = notes || IIF(INSTR(notes, excluded.notes), '', ' ' || excluded.notes)
        """
        await self._db.execute(upsert, _json(sorted(tasks)), now, secrets.token_hex(6))


def _states(game_ids: Sequence[str], db: sqlite3.Connection) -> dict[str, bytes]:
    query = """
        SELECT json_group_object(id, HEX(state)) FROM games
        WHERE id IN (SELECT value FROM json_each(?)) AND +expires > ?
    """
    (found,) = db.execute(query, (_json(game_ids), time.time())).fetchone()
    return {game_id: bytes.fromhex(state) for game_id, state in json.loads(found).items()}


def _replace(games: Collection[WholeGame], delay: float, db: sqlite3.Connection) -> None:
    """One statement for each table, so that the rows go in with no need of the GIL."""
    delete = "DELETE FROM games WHERE id IN (SELECT value FROM json_each(?))"
    db.execute(delete, (_json([game.id for game in games]),))

    blob = bytearray()
    rows = [(g.id, *_spans([g.state], blob), g.expires_at / 1000 + delay) for g in games]
    insert = f"""
        INSERT INTO games SELECT json_extract(value, '$[0]'),
        {_bytes_at("json_extract(value, '$[1]')")}, json_extract(value, '$[2]') FROM json_each(?2)
    """
    db.execute(insert, (blob, _json(rows)))

    by_game = "FROM json_each(?2) AS game, json_each(game.value) AS item"
    blob = bytearray()
    logs = {game.id: _spans(game.log, blob) for game in games}
    insert = f"INSERT INTO log SELECT game.key, item.key, {_bytes_at('item.value')} {by_game}"
    db.execute(insert, (blob, _json(logs)))

    blob, receipts = bytearray(), {}
    for game in games:
        spans = _spans([*chain.from_iterable(sorted(game.receipts))], blob)
        receipts[game.id] = dict(zip(spans[::2], spans[1::2], strict=True))
    insert = f"""
        INSERT OR IGNORE INTO receipts
        SELECT game.key, {_bytes_at("item.key")}, {_bytes_at("item.value")} {by_game}
    """
    db.execute(insert, (blob, _json(receipts)))


def _spans(values: list[bytes], blob: bytearray) -> list[int]:
    """Append values to a blob. Returns, for each, its start and its length as one number."""
    lengths = [*map(len, values)]
    starts = accumulate(lengths, initial=len(blob) + 1)
    blob += b"".join(values)
    return [start << LENGTH_BITS | length for start, length in zip(starts, lengths, strict=False)]


def _bytes_at(span: str) -> str:
    """SQL for the bytes in one span of the blob ?1."""
    return f"SUBSTR(?1, {span} >> {LENGTH_BITS}, {span} & {2**LENGTH_BITS - 1})"


def _json(value: object) -> str:
    return msgspec.json.encode(value).decode()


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
