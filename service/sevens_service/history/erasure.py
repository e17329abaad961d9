"""Erases a user from an app's games, and from its archive."""

from collections.abc import AsyncIterator
from dataclasses import dataclass
from typing import TYPE_CHECKING

from sevens_engine.events import Millis
from sevens_engine.views import Viewer
from sevens_service.clock import Clock
from sevens_service.games.batches import Batches
from sevens_service.games.commands import Command
from sevens_service.games.erasing import erase_user
from sevens_service.games.game import Game
from sevens_service.games.indexing import alias_list, list_name
from sevens_service.games.requests import GameRequest
from sevens_service.games.tokens import user_key
from sevens_service.history.entries import ErasureTimes
from sevens_service.problems import Problem
from sevens_service.scheduling import Job, current_job
from sevens_service.storage import Indexes, StoreFull, StoreUnavailable

if TYPE_CHECKING:
    from sevens_service.history.archive import Archive

ERASURES = "erasures"
"""The list of every erasure, by which an import knows whom to leave out."""
GAMES_PER_STEP = 100
PASSES = 3
"""A further pass finds any rematch or fork that was made during the one before."""


@dataclass(slots=True)
class _Erase(Command):
    """Erase a user from a game of this app."""

    needs_token = False

    app: str
    user_id: str
    has_found_any: bool = False

    def apply(self, game: Game, viewer: Viewer, now: Millis) -> None:
        if game.app == self.app and erase_user(game, self.user_id):
            self.has_found_any = True


class Erasure:
    """Every step is safe to repeat, so an erasure that fails is simply sent again."""

    def __init__(
        self, batches: Batches, indexes: Indexes, archive: "Archive | None", clock: Clock
    ) -> None:
        self._batches = batches
        self._indexes = indexes
        self._archive = archive
        self._clock = clock

    async def erase(self, app: str, user_id: str) -> None:
        """Return once no answer has the user's id, or any name that they sat under."""
        for _ in range(PASSES):
            if not await self._erase_from_games(_Erase(app, user_id)):
                break
        # The games come first, so any that finishes after this time is without the user already.
        key, now = user_key(app, user_id), self._clock()
        await self._indexes.add(ERASURES, erasure_entry(app, key, now))
        if self._archive:
            await self._archive.erase(app, key, now)

    async def _erase_from_games(self, erase: _Erase) -> bool:
        owner = current_job.get().owner
        async for game_ids in self._games_of(erase.app, erase.user_id):
            # Each step is a job, so no limit on CPU time, and no hanging up, stops it halfway.
            current_job.set(Job(owner))
            requests = [GameRequest(game_id, None, erase) for game_id in game_ids]
            for result in await self._batches.execute(requests):
                is_refused = isinstance(result, Problem) and result.code != "game_not_found"
                if isinstance(result, StoreUnavailable | StoreFull):
                    raise result
                if is_refused:
                    raise StoreUnavailable("An erasure ran out of CPU time")
        return erase.has_found_any

    async def _games_of(self, app: str, user_id: str) -> AsyncIterator[set[str]]:
        """A game leaves one of these lists only once it is in a later one."""
        seated = (list_name(app, finished, user_id=user_id) for finished in (False, True))
        for name in (*seated, alias_list(app, user_id)):
            cursor = None
            while entries := await self._indexes.page(name, cursor, GAMES_PER_STEP):
                yield {entry[13:] for entry in entries}
                cursor = entries[-1]


def erasure_entry(app: str, key: str, erased_at: Millis) -> str:
    """An entry in the store's list of erasures."""
    return f"{key} {erased_at} {app}"


async def read_erasures(indexes: Indexes, archive: "Archive | None") -> ErasureTimes:
    """Those that are in the store's list, or in the archive."""
    erasures = await archive.erasures() if archive else {}
    cursor = None
    while entries := await indexes.page(ERASURES, cursor, 1000):
        for key, erased_at, app in map(str.split, entries):
            erasures[app, key] = max(int(erased_at), erasures.get((app, key), 0))
        cursor = entries[-1]
    return erasures
