"""Records: a game's finished hands, which are played again from its log."""

import asyncio
from weakref import WeakValueDictionary

from sevens_engine import Match
from sevens_engine.records import record_of
from sevens_engine.shapes import Record
from sevens_engine.table import play_events
from sevens_engine.views import Viewer
from sevens_service.games.game import Game
from sevens_service.games.repository import EVENTS_PER_STEP, Repository
from sevens_service.scheduling import Scheduler

CACHED_REPLAYS = 256


class Records:
    """Makes records, and keeps the latest replays, since a record is often asked for again."""

    def __init__(self, repository: Repository, scheduler: Scheduler) -> None:
        self._repository = repository
        self._scheduler = scheduler
        self._replays: dict[tuple[bytes, int, int], Match] = {}
        self._replaying = WeakValueDictionary[str, asyncio.Lock]()

    async def record(self, game: Game, viewer: Viewer) -> Record:
        """The record as this viewer sees it."""
        history = game.secret, game.version, game.log_checksum
        async with self._replaying.setdefault(game.id, asyncio.Lock()):
            if not (replay := self._replays.get(history)):
                replay = self._replays[history] = await self._replay(game)
                if len(self._replays) > CACHED_REPLAYS:
                    del self._replays[next(iter(self._replays))]
        await self._scheduler.give_way()
        return record_of(replay, viewer, game.occupants, game.id, game.people)

    async def _replay(self, game: Game) -> Match:
        replay, log = game.undealt_match(), await self._repository.read_log(game, 0, game.version)
        for start in range(0, len(log), EVENTS_PER_STEP):
            await self._scheduler.give_way()
            play_events(replay, log[start : start + EVENTS_PER_STEP])
        return replay
