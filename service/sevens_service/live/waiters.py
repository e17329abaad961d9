"""Waiters: the long polls, streams and sockets that a worker holds open."""

import asyncio
import time
from collections.abc import AsyncGenerator, Callable, Iterator
from contextlib import contextmanager

from sevens_engine.events import Event
from sevens_service.games.game import Game
from sevens_service.games.presence import Presence
from sevens_service.games.requests import GameRequest, Outcome
from sevens_service.live.attendee import attending
from sevens_service.live.feed import RETRY_SECONDS, Feed, FeedSources, RolledBack
from sevens_service.live.waiter import Waiter
from sevens_service.problems import Problem
from sevens_service.scheduling import CallerGone, current_job
from sevens_service.settings import Settings
from sevens_service.storage import Store, StoreError, StoreUnavailable
from sevens_service.telemetry.metrics import Metrics

LINGER_SECONDS = 1
"""How long a feed outlasts its last waiter, since a long poll is soon followed by the next."""

_UNFOLLOWED = Exception("Nobody follows this game")


class TooManyWaiters(Problem):
    """This worker already holds as many waiters as it may."""

    def __init__(self) -> None:
        detail = "This server has no room for another waiter. Try again soon."
        super().__init__("too_many_waiters", detail)


class Waiters:
    """A bounded number of waiters, and a feed for each game that they wait on."""

    def __init__(
        self,
        store: Store,
        sources: FeedSources,
        presence: Presence,
        settings: Settings,
        metrics: Metrics,
    ) -> None:
        self._store = store
        self._sources = sources
        self._presence = presence
        self._capacity = settings.max_waiters
        self._timeouts = settings.timeouts
        self._metrics = metrics
        self._feeds: dict[str, Feed] = {}
        self._lingering: dict[str, asyncio.TimerHandle] = {}
        self._waiters: set[Waiter] = set()
        self._loop: asyncio.AbstractEventLoop | None = None
        self._closed = False

    @contextmanager
    def follow(
        self, token: str | None, seen: Outcome, listener: Callable[[], None] | None = None
    ) -> Iterator[Waiter]:
        """Follow a game from a version just read. Raises `TooManyWaiters` if there is no room."""
        if len(self._waiters) >= self._capacity:
            raise TooManyWaiters
        self._loop = asyncio.get_running_loop()
        feed = self._feed_for(seen.game)
        waiter = Waiter(feed, token, seen, listener)
        waiter.closed = self._closed
        feed.listeners.add(waiter.listener)
        self._waiters.add(waiter)
        self._metrics.waits.inc()
        self._metrics.set_waiters(len(self._waiters))
        if disconnected := current_job.get().disconnected:
            disconnected.add_done_callback(waiter.close)
        try:
            if token and seen.game.options.absence_seconds and isinstance(seen.viewer, int):
                with attending(self._presence, self._sources.handler, waiter, token):
                    yield waiter
            else:
                yield waiter
        finally:
            if disconnected:
                disconnected.remove_done_callback(waiter.close)
            self._waiters.remove(waiter)
            self._metrics.set_waiters(len(self._waiters))
            feed.listeners.remove(waiter.listener)
            # A reference cycle would keep a long wait's memory until a full collection.
            waiter.listener = lambda: None
            game_id = seen.game.id
            if not feed.listeners and self._feeds.get(game_id) is feed:
                self._lingering[game_id] = self._loop.call_later(
                    LINGER_SECONDS, self._drop, game_id
                )

    async def long_poll(
        self,
        token: str | None,
        seen: Outcome,
        until: Callable[[Outcome], bool],
        seconds: float,
    ) -> Outcome:
        """The game once `until` is true of it, or as it is when the time runs out."""
        give_up = time.monotonic() + seconds
        with self.follow(token, seen) as waiter:
            while not until(seen) and not waiter.closed and time.monotonic() < give_up:
                await waiter.sleep(give_up - time.monotonic())
                try:
                    if waiter.update():
                        seen = Outcome(waiter.game, waiter.viewer)
                except RolledBack:
                    return await self._sources.handler.execute(GameRequest(seen.game.id, token))
                if waiter.feed.outage and not until(seen):
                    since, error = waiter.feed.outage
                    if time.monotonic() >= min(give_up, since + self._timeouts.outage):
                        raise StoreUnavailable(*error.args)
        return seen

    async def stream(self, waiter: Waiter, after: int) -> AsyncGenerator[list[Event]]:
        """The events past `after` as they happen, and none at each heartbeat, to the game's end.

        It outlasts an outage of the store, and then catches up.
        """
        heartbeat = time.monotonic() + self._timeouts.heartbeat
        while True:
            pause = heartbeat - time.monotonic()
            try:
                await self._sources.scheduler.give_way()
                if waiter.closed:  # Only now, since thousands may be closed at once.
                    return
                page = await waiter.feed.events(waiter.game, after)
                ends = [n for n, event in enumerate(page, start=1) if event.type == "game_ended"]
                if page:
                    yield page[: ends[0]] if ends else page
                    after = page[-1].seq
                is_caught_up = after >= waiter.game.version
                if ends or (is_caught_up and waiter.game.match.status == "finished"):
                    return
                if is_caught_up:
                    await waiter.sleep(pause)
            except StoreUnavailable:
                await waiter.sleep(RETRY_SECONDS)
            except (Problem, StoreError, RolledBack, CallerGone):
                return
            try:
                waiter.update()
            except (Problem, StoreError, RolledBack):
                return  # The caller's next connection is told why.
            if time.monotonic() >= heartbeat:
                yield []
                heartbeat = time.monotonic() + self._timeouts.heartbeat

    def close(self) -> None:
        """Release every waiter, and hold no more: the worker is shutting down. Thread-safe."""
        self._closed = True
        if self._loop:
            for waiter in self._waiters.copy():
                self._loop.call_soon_threadsafe(waiter.close)

    def _feed_for(self, game: Game) -> Feed:
        if timer := self._lingering.pop(game.id, None):
            timer.cancel()
        if (feed := self._feeds.get(game.id)) and not feed.ended:
            feed.offer(game)
            return feed
        if feed:
            self._store.unsubscribe(game.id)
        feed = self._feeds[game.id] = Feed(self._sources, game)
        self._store.subscribe(game.id, feed.on_change)
        return feed

    def _drop(self, game_id: str) -> None:
        del self._lingering[game_id]
        self._feeds.pop(game_id).end(_UNFOLLOWED)
        self._store.unsubscribe(game_id)
