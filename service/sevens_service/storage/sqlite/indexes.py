"""The indexes, as SQL."""

import json
import secrets
import sqlite3
import time
from collections.abc import Sequence

from sevens_engine.events import Millis
from sevens_service.storage.errors import StoreError, StoreFull
from sevens_service.storage.indexes import Task, Watcher
from sevens_service.storage.sqlite.database import Database
from sevens_service.storage.sqlite.notifier import Notifier
from sevens_service.storage.sqlite.schema import sweep


class SqliteIndexes:
    """`Indexes`, in tables beside the games."""

    def __init__(self, db: Database, notifier: Notifier) -> None:
        self._db = db
        self._notifier = notifier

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

        await self._db.writes.run(enqueue)
        self._notifier.task_due(queue, due)

    async def claim(self, queue: str, now: Millis, until: Millis, limit: int) -> list[Task]:
        def claim(db: sqlite3.Connection) -> list[Task]:
            due = "FROM tasks WHERE queue = ?1 AND due <= ?2 ORDER BY due, game LIMIT ?3"
            read = f"""
                SELECT json_group_array(
                    json_array(queue, game, version, enqueued_at, notes, serial, done, attempts)
                ) FROM (SELECT * {due})
            """
            (tasks,) = db.execute(read, (queue, now, limit)).fetchone()
            lease = f"""
                UPDATE tasks SET due = ?4, leased_until = ?4
                WHERE queue = ?1 AND game IN (SELECT game {due})
            """
            db.execute(lease, (queue, now, limit, until))
            return [Task(*fields) for fields in json.loads(tasks)]

        # Looking first spares an idle server the write lock.
        earliest = await self.next_due(queue)
        return [] if earliest is None or earliest > now else await self._db.writes.run(claim)

    async def finish(self, task: Task, due: Millis | None, now: Millis) -> None:
        def finish(db: sqlite3.Connection) -> Millis | None:
            key = task.queue, task.game_id, task.serial
            delete = "DELETE FROM tasks WHERE queue = ? AND game = ? AND serial = ?"
            if due is None and db.execute(delete, key).rowcount:
                return None
            update = """
                UPDATE tasks SET due = CASE serial WHEN ?3 THEN ?4 ELSE ?5 END,
                leased_until = 0, done = ?6, attempts = ?7 WHERE queue = ?1 AND game = ?2
            """
            db.execute(update, (*key, due, now, task.done, task.attempts))
            query = "SELECT MIN(due) FROM tasks WHERE queue = ? AND game = ?"
            due_again: Millis | None = db.execute(query, key[:2]).fetchone()[0]
            return due_again

        if (due_again := await self._db.writes.run(finish)) is not None:
            self._notifier.task_due(task.queue, due_again)

    async def next_due(self, queue: str) -> Millis | None:
        due: Millis | None = await self._db.select(
            "SELECT MIN(due) FROM tasks WHERE queue = ?", queue
        )
        return due

    def watch(self, watcher: Watcher) -> None:
        self._notifier.watch(watcher)

    async def queue_size(self, queue: str) -> int:
        return int(await self._db.select("SELECT COUNT(*) FROM tasks WHERE queue = ?", queue))

    async def add(self, list_name: str, entry: str) -> None:
        await self._db.execute("INSERT OR IGNORE INTO lists VALUES (?, ?)", list_name, entry)

    async def remove(self, list_name: str, entry: str) -> None:
        await self._db.execute("DELETE FROM lists WHERE name = ? AND entry = ?", list_name, entry)

    async def page(self, list_name: str, before: str | None, count: int) -> list[str]:
        query = """
            SELECT json_group_array(entry) FROM (
                SELECT entry FROM lists WHERE name = ? AND entry < ? ORDER BY entry DESC LIMIT ?
            )
        """
        return list(json.loads(await self._db.select(query, list_name, before or "~", count)))

    async def read(self, register: str) -> str:
        query = "SELECT IFNULL(MAX(value), '') FROM registers WHERE name = ? AND expires > ?"
        return str(await self._db.select(query, register, time.time()))

    async def swap(self, register: str, old: str, new: str, seconds: int) -> str:
        def swap(db: sqlite3.Connection) -> str | StoreError:
            if self._db.space.is_full(db):
                return StoreFull()
            now = time.time()
            db.execute(sweep("registers", "name"), (now, register))
            row = db.execute("SELECT value FROM registers WHERE name = ?", (register,)).fetchone()
            value: str = row[0] if row else ""
            value = new if value == old else value
            db.execute("REPLACE INTO registers VALUES (?, ?, ?)", (register, value, now + seconds))
            return value

        return await self._db.writes.run(swap)
