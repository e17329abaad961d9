"""What a view needs of the current request: the service, and the caller."""

from collections.abc import Callable
from contextlib import suppress
from contextvars import ContextVar
from dataclasses import dataclass

from flask import Response

from sevens_service.api.framework.deferred import DeferredResponse
from sevens_service.games.commands import Command, Watch
from sevens_service.games.requests import GameRequest, Outcome
from sevens_service.lobby.creation import Creator
from sevens_service.wiring import Service

DISCONNECTED = "sevens.disconnected"
"""Where our server puts a request's `Disconnected` in the WSGI environment."""


@dataclass(slots=True)
class Caller:
    """The credentials of one request, and the service that it came to."""

    service: Service
    creator: Creator
    """Whose API key it has, if any, and its address."""
    token: str | None
    idempotency_key: str | None

    async def execute(self, game_id: str, command: Command, version: int | None = None) -> Outcome:
        """Run a command on a game as this caller. `version` is its `expected_version`."""
        request = GameRequest(game_id, self.token, command, version, self.idempotency_key)
        return await self.service.handler.execute(request)

    async def watch(self, game_id: str) -> Outcome:
        """Read a game as this caller, who needs no credential unless the game is private."""
        return await self.execute(game_id, Watch(self.creator.app))

    async def respond_when(
        self,
        until: Callable[[Outcome], bool],
        seen: Outcome,
        seconds: float | None,
        respond: Callable[[Outcome], Response],
        *,
        ignoring: tuple[type[Exception], ...] = (),
    ) -> Response:
        """A long poll: respond once `until` is true of the game, or after so many seconds.

        If the wait fails with one of `ignoring`, the response is to the game as already seen.
        """
        if not seconds or until(seen):
            return respond(seen)

        async def wait_and_respond() -> Response:
            waiters, latest = self.service.waiters, seen
            with suppress(*ignoring):
                latest = await waiters.long_poll(self.token, seen, until, seconds)
            return respond(latest)

        return DeferredResponse.of(wait_and_respond)


current_caller: ContextVar[Caller] = ContextVar("caller")


def caller() -> Caller:
    """The caller of the request that is being answered."""
    return current_caller.get()
