"""A feed: one worker's copy of a game, kept up to date for all who wait on it there."""

import asyncio
import random
import time
from collections.abc import Callable, Sequence
from contextvars import Context
from typing import NamedTuple

from sevens_engine import HOST, SPECTATOR, GameView
from sevens_engine.events import Event, Millis
from sevens_engine.views import Viewer, seat_view
from sevens_service import limits
from sevens_service.clock import Clock
from sevens_service.games import codec
from sevens_service.games.game import Game
from sevens_service.games.handler import Handler
from sevens_service.games.repository import Repository
from sevens_service.games.requests import GameRequest
from sevens_service.scheduling import Scheduler
from sevens_service.storage import Change, StoreError, StoreUnavailable

RETRY_SECONDS = 0.5
"""How soon a feed reads again after a failure. In a long outage it slows to four times this."""
LISTENERS_PER_TURN = 8
RECENT_ENTRIES = 32


class RolledBack(Exception):
    """The store has lost writes, so what a waiter was shown is no longer the game's history."""


class FeedSources(NamedTuple):
    """What all of a worker's feeds use."""

    handler: Handler
    repository: Repository
    scheduler: Scheduler
    clock: Clock


class Feed:
    """It takes a new version only if that provably follows from the last, by the log's checksum."""

    __slots__ = (
        "_announcing",
        "_due",
        "_has_news",
        "_next_read",
        "_pages",
        "_public_view",
        "_reading",
        "_recent",
        "_sources",
        "_timer",
        "ended",
        "game",
        "listeners",
        "outage",
    )

    def __init__(self, sources: FeedSources, game: Game) -> None:
        self.game = game
        self.listeners: set[Callable[[], None]] = set()
        """Each is called when `game`, `outage` or `ended` may have changed."""
        self.outage: tuple[float, StoreUnavailable] | None = None
        """While reads are failing: since when, and the latest error."""
        self.ended: Exception | None = None
        """Why the game can no longer be followed here."""
        self._sources = sources
        self._recent: list[bytes] = []
        """The log's last few entries, up to `game.version`."""
        self._public_view: GameView | None = None
        self._reading = asyncio.Lock()
        self._next_read: asyncio.Task[None] | None = None
        self._pages: dict[tuple[int, int], asyncio.Task[list[Event]]] = {}
        self._announcing: asyncio.Task[None] | None = None
        self._has_news = False
        self._timer: asyncio.TimerHandle | None = None
        self._due: Millis = 0

    # Keeping up to date

    def on_change(self, change: Change | None) -> None:
        """The store's subscriber."""
        try:
            if change:
                game = self._sources.repository.decode(self.game.id, change.state)
                self.offer(game, change.entries)
                return
        except StoreError:
            pass  # The read finds out what is wrong.
        self.read_soon()

    def offer(self, game: Game, entries: Sequence[bytes] = ()) -> bool:
        """Take a version that has just been stored or read, with the entries that it added.

        False if it does not follow from the feed's own. The store is then read to settle that.
        """
        if self.outage or self.ended:
            pass
        elif game is self.game:
            return True
        elif _follows(self.game, game, ()):
            if game.revision > self.game.revision:
                self._publish(game, ())
            return True
        elif _follows(self.game, game, entries):
            self._publish(game, entries)
            return True
        elif _follows(game, self.game, self._recent[game.version - self.game.version :]):
            return True  # A later version has outrun it.
        self.read_soon()
        return False

    def read_soon(self) -> asyncio.Task[None]:
        """A read of the store that has not yet begun."""
        if not self._next_read:
            self._next_read = asyncio.create_task(self._read(), context=Context())
        return self._next_read

    async def confirm(self) -> None:
        """Read the store now. Raises if that fails, or shows that the feed cannot go on."""
        await asyncio.shield(self.read_soon())
        if self.ended:
            raise self.ended.with_traceback(None)
        if self.outage:
            raise StoreUnavailable(*self.outage[1].args)

    def end(self, reason: Exception) -> None:
        """Stop following the game."""
        if not self.ended:
            self.ended = reason
            if self._timer:
                self._timer.cancel()
            self._announce()

    # What waiters send

    def view(self, game: Game, viewer: Viewer) -> GameView:
        """A view to send. It shares parts with other viewers', so nobody may change it."""
        if game is not self.game or viewer == HOST:
            return game.view(viewer)
        public = self._public_view = self._public_view or game.view(SPECTATOR)
        return seat_view(public, game.match, viewer) if isinstance(viewer, int) else public

    def recent_events(self, game: Game, after: int) -> list[Event] | None:
        """The game's events past `after`, if they need no read of the store."""
        if after >= game.version:
            return []
        first = self.game.version - len(self._recent)
        is_in_doubt = self._next_read or self._reading.locked() or self.outage
        if after < first or game.version > self.game.version or is_in_doubt:
            return None
        return codec.decode_events(game, after, self._recent[after - first : game.version - first])

    async def events(self, game: Game, after: int) -> list[Event]:
        """A page of the game's events past `after`. Waiters at one place share one read."""
        if (recent := self.recent_events(game, after)) is not None:
            return recent
        if (place := (after, game.version)) not in self._pages:
            page = asyncio.create_task(self._read_page(game, after), context=Context())
            page.add_done_callback(lambda _: self._pages.pop(place))
            self._pages[place] = page
        return await asyncio.shield(self._pages[place])

    async def _read_page(self, game: Game, after: int) -> list[Event]:
        try:
            return await self._sources.repository.read_log(game, after, limits.EVENTS_PER_MESSAGE)
        finally:
            await self.confirm()  # Or else the page could be from another history.

    async def _read(self) -> None:
        async with self._reading:
            self._next_read = None
            if self.ended:
                return None
            known, started = self.game, time.monotonic()
            try:
                game = (await self._sources.handler.execute(GameRequest(known.id))).game
                repository = self._sources.repository
                entries = await repository.read_entries(known.id, known.version, game.version)
            except StoreUnavailable as error:
                return self._retry_later(started, error)
            except Exception as error:
                return self.end(error)
        self.outage = None
        # The feed may have moved on during the read.
        newer = entries[self.game.version - known.version :]
        if game.version >= self.game.version and _follows(self.game, game, newer):
            self._publish(game, newer)
        elif game.version < self.game.version and _follows(known, game, entries):
            self._announce()
        else:
            self.end(RolledBack())
        return self._read_when_due()

    def _publish(self, game: Game, entries: Sequence[bytes]) -> None:
        if game.revision > self.game.revision:
            self.game, self._public_view = game, None
        self._recent += entries
        del self._recent[:-RECENT_ENTRIES]
        self._announce()
        if self._next_due() < self._due:
            self._read_when_due()

    def _announce(self) -> None:
        if len(self.listeners) <= LISTENERS_PER_TURN:
            for listener in [*self.listeners]:
                listener()
            return
        self._has_news = True
        if not self._announcing:
            self._announcing = asyncio.create_task(self._announce_to_many(), context=Context())

    async def _announce_to_many(self) -> None:
        while self._has_news:
            self._has_news = False
            for count, listener in enumerate([*self.listeners], start=1):
                if listener in self.listeners:
                    listener()
                if count % LISTENERS_PER_TURN == 0:
                    await self._sources.scheduler.wait_turn(self.game.creator)
        self._announcing = None

    def _retry_later(self, started: float, error: StoreUnavailable) -> None:
        since = self.outage[0] if self.outage else started
        self.outage = since, error
        self._announce()
        slowing = min(1 + (time.monotonic() - since) / 5, 4)
        self._set_timer(RETRY_SECONDS * slowing * random.uniform(0.5, 1), self.read_soon)

    def _read_when_due(self) -> None:
        """Read again when a timer is due, which acts on it, or when the game expires."""
        self._due = self._next_due()
        left = self._due - self._sources.clock()
        # It stays overdue only while the store refuses writes.
        seconds = max(left, 1) / 1000 if left > -1000 * RETRY_SECONDS else RETRY_SECONDS
        self._set_timer(seconds, self._on_due)

    def _on_due(self) -> None:
        if self._next_due() <= self._sources.clock():
            self.read_soon()
        else:
            self._read_when_due()

    def _next_due(self) -> Millis:
        return min(self.game.next_timer() or self.game.expires_at, self.game.expires_at)

    def _set_timer(self, seconds: float, callback: Callable[[], object]) -> None:
        if self._timer:
            self._timer.cancel()
        if not self.ended:
            self._timer = asyncio.get_running_loop().call_later(seconds, callback)


def _follows(known: Game, game: Game, entries: Sequence[bytes]) -> bool:
    """Whether a game's history is that of a known version, and then these entries."""
    return (
        game.version == known.version + len(entries)
        and game.secret == known.secret
        and game.log_checksum == codec.extend_checksum(known.log_checksum, entries)
        and (bool(entries) or game.changed_at == known.changed_at)
    )
