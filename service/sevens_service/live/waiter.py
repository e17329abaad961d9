"""A waiter: one long poll, stream or socket, and the latest version that it has reached."""

import asyncio
from collections.abc import Callable

from sevens_engine import GameView
from sevens_service.games.requests import Outcome
from sevens_service.live.feed import Feed
from sevens_service.problems import invalid_token


class Waiter:
    """One caller's place in a feed. It has no queue, so a slow one skips to the latest version."""

    __slots__ = ("_sleeping", "_token", "_woken", "closed", "feed", "game", "listener", "viewer")

    def __init__(
        self, feed: Feed, token: str | None, seen: Outcome, listener: Callable[[], None] | None
    ) -> None:
        self.feed = feed
        self.game = seen.game
        self.viewer = seen.viewer
        self.listener = listener or self._wake
        """Called when the feed has news, or the waiter is closed. By default it ends `sleep`."""
        self.closed = False
        """Whether the caller has disconnected, or the worker is shutting down."""
        self._token = token
        self._woken = feed.game is not seen.game  # The feed may be ahead already.
        self._sleeping: asyncio.Future[None] | None = None

    async def sleep(self, seconds: float) -> None:
        """Return when the feed has news, the waiter is closed, or the time is up."""
        if not self._woken and not self.closed:
            loop = asyncio.get_running_loop()
            self._sleeping = loop.create_future()
            timer = loop.call_later(max(seconds, 0.001), self._wake)
            try:
                await self._sleeping
            finally:
                self._sleeping = None
                timer.cancel()
        self._woken = False

    def close(self, *_: object) -> None:
        """Tell the waiter to finish."""
        self.closed = True
        self.listener()

    def update(self) -> bool:
        """Move on to the feed's version, and say whether it is newer.

        Raises whatever ended the feed, or the `Problem` of a token that has been revoked.
        """
        if self.feed.ended:
            raise self.feed.ended.with_traceback(None)
        game = self.feed.game
        if game.version <= self.game.version and game.revision <= self.game.revision:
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

    def _wake(self) -> None:
        self._woken = True
        if self._sleeping and not self._sleeping.done():
            self._sleeping.set_result(None)
