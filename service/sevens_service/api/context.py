"""What a view needs of the current request: the service, and the caller."""

from collections.abc import Callable
from contextvars import ContextVar
from dataclasses import dataclass

from sevens_service.games.commands import Command
from sevens_service.games.game import Game
from sevens_service.games.repository import GameRequest, Outcome
from sevens_service.wiring import Service


@dataclass(slots=True)
class Caller:
    """The credentials of one request, and the service that it came to."""

    service: Service
    api_key: str
    token: str | None
    idempotency_key: str | None

    def execute(self, game_id: str, command: Command, version: int | None = None) -> Outcome:
        """Run a command on a game as this caller. `version` is its `expected_version`."""
        request = GameRequest(game_id, self.token, command, version, self.idempotency_key)
        return self.service.games.execute(request)

    def wait(self, seen: Outcome, until: Callable[[Game], bool], seconds: float | None) -> Outcome:
        """The game once `until` is true of it, or as it is after so many seconds."""
        if not seconds or until(seen.game):
            return seen
        return self.service.waiters.wait(self.token, seen, until, seconds)


current_caller: ContextVar[Caller] = ContextVar("caller")


def caller() -> Caller:
    """The caller of the request that is being answered."""
    return current_caller.get()
