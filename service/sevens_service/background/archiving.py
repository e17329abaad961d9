"""Copies each finished game of an app into the archive, and then lets the game expire."""

import asyncio
from typing import TYPE_CHECKING

from sevens_engine import HOST
from sevens_engine.events import Millis
from sevens_engine.records import record_of
from sevens_engine.shapes import Record
from sevens_service.background.queue_worker import Queue
from sevens_service.clock import Clock
from sevens_service.games.game import Game
from sevens_service.games.indexing import ARCHIVING
from sevens_service.games.records import Records
from sevens_service.games.repository import Repository
from sevens_service.games.tokens import user_key
from sevens_service.history.entries import Entry
from sevens_service.history.errors import ArchiveUnavailable
from sevens_service.history.results import read_result
from sevens_service.storage import Indexes, Task
from sevens_service.telemetry.logs import Log
from sevens_service.telemetry.metrics import Metrics

if TYPE_CHECKING:
    from sevens_service.history.archive import Archive

LEASE_SECONDS = 2
RETRY_SECONDS = 1
GAMES_AT_ONCE = 200


class Archiving:
    """The games that arrive during one transaction share the next.

    While the archive is down, the tasks in hand wait for it, so the worker takes few others.
    """

    def __init__(
        self,
        archive: "Archive",
        repository: Repository,
        records: Records,
        indexes: Indexes,
        clock: Clock,
        metrics: Metrics,
        log: Log,
    ) -> None:
        self.queues = [Queue(ARCHIVING, LEASE_SECONDS, self._archive_game, GAMES_AT_ONCE)]
        self._archive = archive
        self._repository = repository
        self._records = records
        self._indexes = indexes
        self._clock = clock
        self._metrics = metrics
        self._log = log
        self._waiting: dict[str, list[Entry]] = {}
        self._writing = asyncio.Lock()

    async def report_backlog(self) -> None:
        """Bring the metric of games that wait for the archive up to date."""
        self._metrics.archive_backlog.set(await self._indexes.queue_size(ARCHIVING))

    async def close(self) -> None:
        """Close the archive."""
        self._archive.close()

    async def _archive_game(self, task: Task, game: Game | None) -> Millis | None:
        if game and game.app and game.pending_result:
            await self._add(await self._entry_of(game.app, game))
            await self._repository.release(game, self._clock())
        return None

    async def _entry_of(self, app: str, game: Game) -> Entry:
        result = await read_result(game, self._repository)
        record = await self._record_of(game)
        record["id"] = result["game_id"]
        shown = {each["name"] for each in (*result["players"], *record["seats"])}
        names: dict[str, list[str]] = {
            user_key(app, player["user_id"]): []
            for player in result["players"]
            if player["user_id"]
        }
        for user_id, name in game.aliases():
            if name and name in shown:
                names.setdefault(user_key(app, user_id), []).append(name)
        return Entry(app, game.created_at, result, record, names)

    async def _record_of(self, game: Game) -> Record:
        """A game of one hand has all of it in its state, and so needs no replay of its log."""
        match = game.match.copy()
        if match.hand_number > 1 or not match.hand:
            return await self._records.record(game, HOST)
        match.finished_hands = [] if match.hand.winner is None else [match.hand]
        return record_of(match, HOST, game.occupants, game.id, game.people)

    async def _add(self, entry: Entry) -> None:
        """Return once the entry is archived. The first of a batch to get the lock writes it all."""
        batch = self._waiting.setdefault(entry.app, [])
        batch.append(entry)
        async with self._writing:
            if self._waiting.get(entry.app) is batch:
                del self._waiting[entry.app]
            while batch:
                try:
                    await self._archive.add(entry.app, [*batch])
                    batch.clear()
                except ArchiveUnavailable as error:
                    self._log.add("warning", {"message": "archive failed", "error": str(error)})
                    await asyncio.sleep(RETRY_SECONDS)
