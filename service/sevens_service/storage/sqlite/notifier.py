"""Tells this process's subscribers and its watcher of changes, made here or by other processes."""

import asyncio
import json
from contextlib import suppress

from sevens_engine.events import Millis
from sevens_service.storage.errors import StoreError
from sevens_service.storage.indexes import Watcher
from sevens_service.storage.protocol import TAG_BYTES, Change, Subscriber
from sevens_service.storage.sqlite.database import Database

POLL_SECONDS = 0.25
"""How often it checks whether another process has written to the file."""

_CHANGED_TAGS = f"""
    SELECT json_group_object(id, tag) FROM (
        SELECT known.key AS id, known.value AS old, HEX(SUBSTR(state, 1, {TAG_BYTES})) AS tag
        FROM json_each(?) AS known LEFT JOIN games ON games.id = known.key
    ) WHERE tag IS NOT old
"""


class Notifier:
    """Other processes' writes are found by polling, so they are never passed on whole."""

    def __init__(self, db: Database) -> None:
        self._db = db
        self._subscribers: dict[str, Subscriber] = {}
        self._tags: dict[str, str | None] = {}
        """For each subscriber, in hexadecimal, the tag of the last state that it was told of."""
        self._watcher: Watcher | None = None
        self._poller: asyncio.Task[None] | None = None

    def subscribe(self, game_id: str, subscriber: Subscriber) -> None:
        self._subscribers[game_id], self._tags[game_id] = subscriber, None
        self._keep_polling()
        # After the poller has asked for its first version, so that no commit falls between.
        asyncio.get_running_loop().call_soon(self.game_changed, game_id, None)

    def unsubscribe(self, game_id: str) -> None:
        del self._subscribers[game_id], self._tags[game_id]

    def watch(self, watcher: Watcher) -> None:
        self._watcher = watcher
        self._keep_polling()
        asyncio.get_running_loop().call_soon(self.task_due, None, 0)

    def game_changed(self, game_id: str, change: Change | None) -> None:
        if subscriber := self._subscribers.get(game_id):
            if change:
                self._tags[game_id] = change.state[:TAG_BYTES].hex().upper()
            subscriber(change)

    def task_due(self, queue: str | None, due: Millis) -> None:
        if self._watcher:
            self._watcher(queue, due)

    def close(self) -> None:
        if self._poller:
            self._poller.cancel()

    def _keep_polling(self) -> None:
        if not self._poller or self._poller.done():
            self._poller = asyncio.create_task(self._poll())

    async def _poll(self) -> None:
        """The file's `data_version` changes with each commit by another process."""
        seen = None
        with suppress(StoreError):
            seen = await self._db.select("PRAGMA data_version")
        while self._subscribers or self._watcher:
            await asyncio.sleep(POLL_SECONDS)
            with suppress(StoreError):
                if (version := await self._db.select("PRAGMA data_version")) != seen:
                    await self._pass_on_changes()
                    seen = version

    async def _pass_on_changes(self) -> None:
        self.task_due(None, 0)
        changed = json.loads(await self._db.select(_CHANGED_TAGS, json.dumps(self._tags)))
        for game_id in changed.keys() & self._tags.keys():
            self._tags[game_id] = changed[game_id]
            self.game_changed(game_id, None)
