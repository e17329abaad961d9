"""Lists an app's games, newest first, from the indexes."""

import asyncio
from contextlib import suppress
from typing import NamedTuple

from sevens_service.games.game import Game
from sevens_service.games.indexing import list_entry, list_name
from sevens_service.games.repository import Repository, Snapshot
from sevens_service.storage import Indexes, StoreError, StoreUnavailable

CURSOR = "[0-9]{13}[0-9A-Za-z]{22}"
"""A cursor is the list entry of the last game that was looked at."""
MAX_ROUNDS = 10
"""A page is cut short after so many reads of the index that found too few games that fit."""


class Filter(NamedTuple):
    """Which of an app's games to list."""

    app: str
    finished: bool | None = None
    tag: str | None = None
    user_id: str | None = None

    def fits(self, game: Game) -> bool:
        return (
            game.app == self.app
            and self.finished in (None, game.match.status == "finished")
            and self.tag in (None, game.tag)
            and (not self.user_id or game.seat_of_user(self.user_id) is not None)
        )

    def list_name(self, finished: bool) -> str:
        return list_name(self.app, finished, tag=self.tag, user_id=self.user_id)


class Page(NamedTuple):
    games: list[Game]
    next_cursor: str | None


class Listing:
    """A page costs the same however many games are stored."""

    def __init__(self, repository: Repository, indexes: Indexes) -> None:
        self._repository = repository
        self._indexes = indexes

    async def page(self, wanted: Filter, cursor: str | None, limit: int) -> Page:
        """Up to `limit` games, from after the cursor."""
        found: list[Game] = []
        for _ in range(MAX_ROUNDS):
            # One game more than the page shows whether there is another page.
            count = max(limit + 1, 20)
            entries = await self._entries(wanted, cursor, count)
            current = await self._games_in(entries)
            found += filter(wanted.fits, current)
            if wanted.finished is False:
                await self._unlist_finished(wanted, current)
            if len(found) > limit:
                return Page(found[:limit], list_entry(found[limit - 1]))
            if len(entries) < count:
                return Page(found, None)
            cursor = entries[-1]
        return Page(found, cursor)

    async def _games_in(self, entries: list[str]) -> list[Game]:
        """The games as they are stored, less any that is gone or unreadable."""
        loaded = await self._repository.load_all([(entry[13:], None) for entry in entries])
        games = []
        for entry, snapshot in zip(entries, loaded, strict=True):
            if isinstance(snapshot, StoreUnavailable):
                raise snapshot
            if isinstance(snapshot, Snapshot) and list_entry(snapshot.game) == entry:
                games.append(snapshot.game)
        return games

    async def _entries(self, wanted: Filter, cursor: str | None, count: int) -> list[str]:
        entries: set[str] = set()
        # Unfinished first: a game is in the finished list before it leaves the other.
        for finished in (False, True):
            if wanted.finished in (None, finished):
                entries.update(await self._indexes.page(wanted.list_name(finished), cursor, count))
        return sorted(entries, reverse=True)[:count]

    async def _unlist_finished(self, wanted: Filter, games: list[Game]) -> None:
        """Remove the entries that a crash left behind, so that they slow no later page."""
        name = wanted.list_name(finished=False)
        finished = [list_entry(game) for game in games if game.match.status == "finished"]
        with suppress(StoreError):
            await asyncio.gather(*(self._indexes.remove(name, entry) for entry in finished))
