"""Keeps a waiter's seat connected, even if the store loses the note that it is."""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from contextvars import Context

from sevens_engine.views import Person
from sevens_service.games.handler import Handler
from sevens_service.games.presence import Presence
from sevens_service.games.requests import GameRequest
from sevens_service.live.feed import RETRY_SECONDS
from sevens_service.live.waiter import Waiter
from sevens_service.problems import Problem
from sevens_service.storage import StoreError


@contextmanager
def attending(presence: Presence, handler: Handler, waiter: Waiter, token: str) -> Iterator[None]:
    """Hold the waiter's seat, and connect it again whenever the game shows that it is not."""
    assert isinstance(waiter.viewer, int)
    feed, grant = waiter.feed, waiter.game.grant(waiter.viewer)
    reconnecting: asyncio.Task[None] | None = None
    checked: list[Person] = []

    def is_missing() -> bool:
        game = max(waiter.game, feed.game, key=lambda each: each.revision)
        if any(hold.connection in person.connections for person in game.people):
            return False
        return not feed.ended and game.seat_of(grant) is not None

    async def reconnect() -> None:
        while is_missing():
            with suppress(Problem, StoreError):
                await handler.execute(GameRequest(feed.game.id, token))
            await asyncio.sleep(RETRY_SECONDS)

    def check() -> None:
        nonlocal reconnecting, checked
        if feed.game.people == checked:
            return
        checked = feed.game.people
        if (not reconnecting or reconnecting.done()) and is_missing():
            reconnecting = asyncio.create_task(reconnect(), context=Context())

    with presence.hold(waiter.game, waiter.viewer) as hold:
        feed.listeners.add(check)
        check()
        try:
            yield
        finally:
            feed.listeners.remove(check)
            if reconnecting:
                reconnecting.cancel()
