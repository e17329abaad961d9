"""A follower: one long poll, stream or socket, and the latest version that it has reached."""

import asyncio

from sevens_engine import GameView
from sevens_engine.events import Event
from sevens_service.games.requests import Outcome
from sevens_service.live.feed import Feed
from sevens_service.problems import invalid_token


class Follower:
    """One caller's place in a feed. It has no queue, so a slow one skips to the latest version."""

    __slots__ = ("_sleeping", "_token", "_woken", "closed", "feed", "game", "viewer")

    def __init__(self, feed: Feed, token: str | None, seen: Outcome) -> None:
        self.feed = feed
        self.game = seen.game
        self.viewer = seen.viewer
        self.closed = False
        """Whether the caller has disconnected, or the worker is shutting down."""
        self._token = token
        self._woken = False
        self._sleeping: asyncio.Future[None] | None = None

    async def sleep(self, seconds: float | None = None) -> None:
        """Return when the feed has news, the follower is closed, or the time is up."""
        if not self._woken and not self.closed:
            loop = asyncio.get_running_loop()
            self._sleeping = loop.create_future()
            timer = None if seconds is None else loop.call_later(seconds, self.wake)
            try:
                await self._sleeping
            finally:
                self._sleeping = None
                if timer:
                    timer.cancel()
        self._woken = False

    def wake(self) -> None:
        """End the present sleep, or else the next."""
        self._woken = True
        if self._sleeping and not self._sleeping.done():
            self._sleeping.set_result(None)

    def close(self, *_: object) -> None:
        """End every sleep from now on."""
        self.closed = True
        self.wake()

    def update(self) -> bool:
        """Move on to the feed's version, and say whether it is newer.

        Raises whatever ended the feed, or the `Problem` of a token that has been revoked.
        """
        if self.feed.ended:
            raise self.feed.ended.with_traceback(None)
        game = self.feed.game
        if game.version <= self.game.version:
            return False
        if game.holders != self.game.holders:  # A token was revoked, or seats were dropped.
            if (viewer := game.viewer(self._token)) is None:
                raise invalid_token()
            self.viewer = viewer
        self.game = game
        return True

    def view(self) -> GameView:
        """The game as this caller sees it. Nobody may change it."""
        return self.feed.view(self.game, self.viewer)

    async def events(self, after: int) -> list[Event]:
        """A page of the events past `after`, up to this follower's version."""
        return await self.feed.events(self.game, after)
