"""Waiters: the long polls, streams and sockets that a worker holds open."""

import asyncio
import time
from collections.abc import AsyncGenerator, Callable, Iterator
from contextlib import contextmanager
from typing import TypeAlias

from sevens_engine.events import Event
from sevens_service.games.game import Game
from sevens_service.games.repository import Repository
from sevens_service.games.requests import GameRequest, Outcome
from sevens_service.live.feed import RETRY_SECONDS, Feed, RolledBack
from sevens_service.live.follower import Follower
from sevens_service.problems import Problem
from sevens_service.settings import Settings
from sevens_service.storage import StoreError, StoreUnavailable
from sevens_service.telemetry.metrics import Metrics

Disconnected: TypeAlias = asyncio.Future[None] | None
"""Done when the caller's connection closes. A plain WSGI server gives no such signal."""

LINGER_SECONDS = 1
"""How long a feed outlasts its last follower, since a long poll is soon followed by the next."""

_UNFOLLOWED = Exception("Nobody follows this game")


class TooManyWaiters(Problem):
    """This worker already holds as many waiters as it may."""

    def __init__(self) -> None:
        detail = "This server has no room for another waiter. Try again soon."
        super().__init__("too_many_waiters", detail)


class Waiters:
    """A bounded number of followers, and a feed for each game that they follow."""

    def __init__(self, games: Repository, settings: Settings, metrics: Metrics) -> None:
        self._games = games
        self._capacity = settings.max_waiters
        self._timeouts = settings.timeouts
        self._metrics = metrics
        self._feeds: dict[str, Feed] = {}
        self._lingering: dict[str, asyncio.TimerHandle] = {}
        self._followers: set[Follower] = set()
        self._loop: asyncio.AbstractEventLoop | None = None
        self._closed = False

    @contextmanager
    def follow(
        self, token: str | None, seen: Outcome, disconnected: Disconnected
    ) -> Iterator[Follower]:
        """Follow a game from a version just read. Raises `TooManyWaiters` if there is no room."""
        if len(self._followers) >= self._capacity:
            raise TooManyWaiters
        self._loop = asyncio.get_running_loop()
        feed = self._feed_for(seen.game)
        follower = Follower(feed, token, seen)
        follower.closed = self._closed
        feed.followers.add(follower.wake)
        self._followers.add(follower)
        self._metrics.waits.inc()
        self._metrics.set_waiters(len(self._followers))
        if disconnected:
            disconnected.add_done_callback(follower.close)
        try:
            yield follower
        finally:
            if disconnected:
                disconnected.remove_done_callback(follower.close)
            self._followers.remove(follower)
            self._metrics.set_waiters(len(self._followers))
            feed.followers.remove(follower.wake)
            game_id = seen.game.id
            if not feed.followers and self._feeds.get(game_id) is feed:
                self._lingering[game_id] = self._loop.call_later(
                    LINGER_SECONDS, self._drop, game_id
                )

    async def long_poll(
        self,
        token: str | None,
        seen: Outcome,
        until: Callable[[Outcome], bool],
        seconds: float,
        disconnected: Disconnected,
    ) -> Outcome:
        """The game once `until` is true of it, or as it is when the time runs out."""
        give_up = time.monotonic() + seconds
        with self.follow(token, seen, disconnected) as follower:
            while not until(seen) and not follower.closed and time.monotonic() < give_up:
                await follower.sleep(max(give_up - time.monotonic(), 0.001))
                try:
                    if follower.update():
                        seen = Outcome(follower.game, follower.viewer)
                except RolledBack:
                    return await self._games.execute(GameRequest(seen.game.id, token))
                if follower.feed.outage and not until(seen):
                    since, error = follower.feed.outage
                    if time.monotonic() >= min(give_up, since + self._timeouts.outage):
                        raise StoreUnavailable(*error.args)
        return seen

    async def stream(self, follower: Follower, after: int) -> AsyncGenerator[list[Event]]:
        """The events past `after` as they happen, and none at each heartbeat, to the game's end.

        It outlasts an outage of the store, and then catches up.
        """
        heartbeat = time.monotonic() + self._timeouts.heartbeat
        while not follower.closed:
            pause = heartbeat - time.monotonic()
            try:
                page = await follower.events(after)
                ends = [n for n, event in enumerate(page, start=1) if event.type == "game_ended"]
                if page:
                    yield page[: ends[0]] if ends else page
                    after = page[-1].seq
                is_caught_up = after >= follower.game.version
                if ends or (is_caught_up and follower.game.match.status == "finished"):
                    return
                if is_caught_up:
                    await follower.sleep(max(pause, 0.001))
            except StoreUnavailable:
                await follower.sleep(RETRY_SECONDS)
            except (Problem, StoreError):
                return
            try:
                follower.update()
            except (Problem, StoreError, RolledBack):
                return  # The caller's next connection is told why.
            if time.monotonic() >= heartbeat:
                yield []
                heartbeat = time.monotonic() + self._timeouts.heartbeat

    def close(self) -> None:
        """Release every waiter, and hold no more: the worker is shutting down. Thread-safe."""
        self._closed = True
        if self._loop:
            for follower in self._followers.copy():
                self._loop.call_soon_threadsafe(follower.close)

    def _feed_for(self, game: Game) -> Feed:
        if timer := self._lingering.pop(game.id, None):
            timer.cancel()
        if (feed := self._feeds.get(game.id)) and not feed.ended:
            feed.offer(game)
        if not feed or feed.ended:
            feed = self._feeds[game.id] = Feed(self._games, game)
        return feed

    def _drop(self, game_id: str) -> None:
        del self._lingering[game_id]
        self._feeds.pop(game_id).end(_UNFOLLOWED)
