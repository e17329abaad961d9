"""A feed: one worker's copy of a game, kept up to date for all who follow it there."""

import asyncio
import random
import time
from collections.abc import Callable

from sevens_engine import HOST, SPECTATOR, GameView
from sevens_engine.events import Event, Millis
from sevens_engine.views import Viewer, seat_view
from sevens_service import limits
from sevens_service.games.game import Game
from sevens_service.games.repository import Repository
from sevens_service.games.requests import GameRequest
from sevens_service.storage import StoreUnavailable

RETRY_SECONDS = 0.5
"""How soon a feed reads again after a failure. In a long outage it slows to four times this."""


class RolledBack(Exception):
    """The store has lost writes, so what a follower was shown is no longer the game's history."""


class Feed:
    """A change costs a feed one read of the store, or none if this worker made it."""

    __slots__ = (
        "_due",
        "_games",
        "_pages",
        "_public_view",
        "_reading",
        "_stale",
        "_timer",
        "ended",
        "followers",
        "game",
        "outage",
    )

    def __init__(self, games: Repository, game: Game) -> None:
        self.game = game
        """The latest version seen. It is shared, so nobody may change it."""
        self.followers: set[Callable[[], None]] = set()
        """Each is called when `game`, `outage` or `ended` has changed."""
        self.outage: tuple[float, StoreUnavailable] | None = None
        """While reads are failing: since when, and the latest error."""
        self.ended: Exception | None = None
        """Why the game can no longer be followed here."""
        self._games = games
        self._reading: asyncio.Task[None] | None = None
        self._stale = False
        self._public_view: GameView | None = None
        self._timer: asyncio.TimerHandle | None = None
        self._due: Millis = 0
        self._pages: dict[tuple[int, int], asyncio.Task[list[Event]]] = {}
        games.subscribe(game.id, self)

    def offer(self, game: Game) -> None:
        """Take account of a version that someone has just read."""
        if game.secret != self.game.secret:
            self.end(RolledBack())  # It was deleted, and made again under the same id.
        elif game.version > self.game.version:
            self._publish(game)
        elif game.version < self.game.version or self.outage:
            self._read_soon()

    def committed(self, game: Game) -> None:
        built_on = game.version - len(game.new_events)
        if built_on < self.game.version < game.version:
            self.end(RolledBack())
        elif game.version == self.game.version:
            self._read_soon()
        else:
            self.offer(game)

    def changed(self) -> None:
        self._read_soon()

    def view(self, game: Game, viewer: Viewer) -> GameView:
        """A view to send. It shares parts with other viewers', so nobody may change it."""
        if game is not self.game or viewer == HOST:
            return game.view(viewer)
        public = self._public_view = self._public_view or game.view(SPECTATOR)
        return seat_view(public, game.match, viewer) if isinstance(viewer, int) else public

    async def events(self, game: Game, after: int) -> list[Event]:
        """A page of the game's events past `after`. Followers at one place share one read."""
        if (missed := game.version - after) <= len(game.new_events):
            return game.new_events[-missed:][: limits.EVENTS_PER_PAGE] if missed > 0 else []
        if (place := (after, game.version)) not in self._pages:
            reading = self._games.read_log(game, after, limits.EVENTS_PER_PAGE)
            self._pages[place] = asyncio.create_task(reading)
            self._pages[place].add_done_callback(lambda _: self._pages.pop(place))
        return await asyncio.shield(self._pages[place])

    def end(self, reason: Exception) -> None:
        """Stop following the game."""
        if not self.ended:
            self.ended = reason
            self._games.unsubscribe(self.game.id)
            if self._timer:
                self._timer.cancel()
            self._wake_followers()

    def _publish(self, game: Game) -> None:
        self.game, self._public_view = game, None
        self._wake_followers()
        if self._next_due() < self._due and not self.outage:
            self._read_when_due()

    def _wake_followers(self) -> None:
        for wake in self.followers:
            wake()

    def _read_soon(self) -> None:
        self._stale = True
        if not self._reading:
            self._reading = asyncio.create_task(self._read())

    async def _read(self) -> None:
        while self._stale and not self.ended:
            self._stale = False
            known, started = self.game, time.monotonic()
            try:
                game = (await self._games.execute(GameRequest(known.id, None))).game
            except StoreUnavailable as error:
                self._retry_later(started, error)
                break
            except Exception as error:
                self.end(error)
                break
            self.outage = None
            same_version = game.version == known.version
            if game.version < known.version or (
                same_version and game.changed_at != known.changed_at
            ):
                self.end(RolledBack())
            elif game.version >= self.game.version:
                self.offer(game)
                self._wake_followers()  # One may have joined from a read that was already old.
            self._read_when_due()
        self._reading = None

    def _retry_later(self, started: float, error: StoreUnavailable) -> None:
        since = self.outage[0] if self.outage else started
        self.outage = since, error
        self._wake_followers()
        slowing = min(1 + (time.monotonic() - since) / 5, 4)
        self._set_timer(RETRY_SECONDS * slowing * random.uniform(0.5, 1), self._read_soon)

    def _read_when_due(self) -> None:
        """Read again when a timer is due, which acts on it, or when the game expires."""
        self._due = self._next_due()
        left = self._due - self._games.clock()
        # It stays overdue only while a full store keeps the clock from catching up.
        seconds = max(left, 1) / 1000 if left > -1000 * RETRY_SECONDS else RETRY_SECONDS
        self._set_timer(seconds, self._on_due)

    def _on_due(self) -> None:
        if self._next_due() <= self._games.clock():
            self._read_soon()
        else:
            self._read_when_due()

    def _next_due(self) -> Millis:
        return min(self.game.next_timer() or self.game.expires_at, self.game.expires_at)

    def _set_timer(self, seconds: float, callback: Callable[[], None]) -> None:
        if self._timer:
            self._timer.cancel()
        if not self.ended:
            self._timer = asyncio.get_running_loop().call_later(seconds, callback)
