"""The indexes, as SQL."""

import secrets
import sqlite3
import time
from collections.abc import Sequence

from sevens_engine.events import Millis
from sevens_service.storage.indexes import Task
from sevens_service.storage.sqlite.database import Database


class SqliteIndexes:
    """`Indexes`, in tables beside the games."""

    def __init__(self, db: Database) -> None:
        self._db = db

    async def enqueue(
        self, queue: str, game_id: str, due: Millis, version: int, now: Millis, notes: Sequence[str]
    ) -> None:
        def enqueue(db: sqlite3.Connection) -> None:
            upsert = """
                INSERT INTO tasks (queue, game, due, version, enqueued_at, serial)
                VALUES (?1, ?2, ?3, ?4, ?5, ?6) ON CONFLICT (queue, game) DO UPDATE SET
                due = MIN(due, MAX(?3, leased_until)), version = MAX(version, ?4),
                enqueued_at = ?5, serial = ?6
            """
            db.execute(upsert, (queue, game_id, due, version, now, secrets.token_hex(6)))
            append = """
                UPDATE tasks SET notes = notes || ' ' || ?3
                WHERE queue = ?1 AND game = ?2 AND NOT INSTR(notes, ?3)
            """
            db.executemany(append, [(queue, game_id, note) for note in notes])

        await self._db.write(enqueue)

    async def claim(self, queue: str, now: Millis, until: Millis, limit: int) -> list[Task]:
        due = """
            SELECT queue, game, version, enqueued_at, notes, serial, done, attempts
            FROM tasks WHERE queue = ? AND due <= ? ORDER BY due LIMIT ?
        """

        def claim(db: sqlite3.Connection) -> list[Task]:
            tasks = [Task(*row) for row in db.execute(due, (queue, now, limit))]
            lease = "UPDATE tasks SET due = ?1, leased_until = ?1 WHERE queue = ?2 AND game = ?3"
            db.executemany(lease, [(until, queue, task.game_id) for task in tasks])
            return tasks

        # Looking first spares an idle server the write lock.
        return await self._db.write(claim) if await self._db.select(due, queue, now, 1) else []

    async def finish(self, task: Task, due: Millis | None, now: Millis) -> None:
        def finish(db: sqlite3.Connection) -> None:
            key = task.queue, task.game_id, task.serial
            if due is None:
                db.execute("DELETE FROM tasks WHERE queue = ? AND game = ? AND serial = ?", key)
            update = """
                UPDATE tasks SET due = CASE serial WHEN ?3 THEN ?4 ELSE ?5 END,
                leased_until = 0, done = ?6, attempts = ?7 WHERE queue = ?1 AND game = ?2
            """
            db.execute(update, (*key, due, now, task.done, task.attempts))

        await self._db.write(finish)

    async def queue_size(self, queue: str) -> int:
        [(size,)] = await self._db.select("SELECT COUNT(*) FROM tasks WHERE queue = ?", queue)
        return int(size)

    async def add(self, list_name: str, entry: str) -> None:
        await self._db.execute("INSERT OR IGNORE INTO lists VALUES (?, ?)", list_name, entry)

    async def remove(self, list_name: str, entry: str) -> None:
        await self._db.execute("DELETE FROM lists WHERE name = ? AND entry = ?", list_name, entry)

    async def page(self, list_name: str, before: str | None, count: int) -> list[str]:
        query = "SELECT entry FROM lists WHERE name = ? AND entry < ? ORDER BY entry DESC LIMIT ?"
        return [entry for (entry,) in await self._db.select(query, list_name, before or "~", count)]

    async def swap(self, register: str, old: str, new: str, seconds: int) -> str:
        def swap(db: sqlite3.Connection) -> str:
            now = time.time()
            db.execute("DELETE FROM registers WHERE expires <= ?", (now,))
            row = db.execute("SELECT value FROM registers WHERE name = ?", (register,)).fetchone()
            value: str = row[0] if row else ""
            value = new if value == old else value
            db.execute("REPLACE INTO registers VALUES (?, ?, ?)", (register, value, now + seconds))
            return value

        return await self._db.write(swap)
