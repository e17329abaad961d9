"""A request to a game, and its outcome."""

from dataclasses import dataclass
from typing import TypeAlias

from sevens_engine import SPECTATOR, Illegal
from sevens_engine.events import Millis
from sevens_engine.views import Viewer
from sevens_service.games import tokens
from sevens_service.games.commands import Command, Read, authorise
from sevens_service.games.game import Game
from sevens_service.games.idempotency import read_receipt
from sevens_service.games.tokens import SeatGrant
from sevens_service.problems import Problem, invalid_token
from sevens_service.storage import StoreError

Failure: TypeAlias = Problem | StoreError
"""Why a request has no outcome."""

_READ = Read()


@dataclass(slots=True)
class Outcome:
    """A game as it is stored after a request, and who made the request."""

    game: Game
    viewer: Viewer
    grant: SeatGrant | None = None
    replayed: bool = False
    refusal: Problem | None = None
    """Why the command was not applied, though the caller may see the game."""
    committed: bytes | None = None
    """The state that the request stored, unless an observer now shares `game`."""


@dataclass(slots=True)
class GameRequest:
    """One caller's command to one game."""

    game_id: str
    token: str | None
    command: Command = _READ
    expected_version: int | None = None
    key: str | None = None

    def identity(self) -> tuple[object, ...]:
        """What must be equal for two requests under one idempotency key to be the same."""
        return *self.command.identity(), self.expected_version

    def key_digest(self) -> bytes | None:
        """The digest of the idempotency key. Each token has its own keys."""
        return tokens.key_digest(self.token or "", self.key) if self.key else None

    def authorise(self, game: Game, receipt: bytes | None) -> Viewer:
        """Who is asking. Raises a `Problem` if the token is wrong, or may not do this."""
        viewer = game.viewer(self.token)
        if viewer is not None:
            # A repeat was authorised the first time, and seats may have been renumbered since.
            if not receipt:
                authorise(self.command, game, viewer)
            return viewer
        if receipt and self.command.gives_up_seat():
            return SPECTATOR  # The first copy of this request revoked its own token.
        raise invalid_token()

    def caller_in(self, game: Game) -> Viewer:
        """Who the caller is in this version of the game. One who has left is a spectator."""
        viewer = game.viewer(self.token)
        return SPECTATOR if viewer is None else viewer

    def apply(self, game: Game, viewer: Viewer, receipt: bytes | None, now: Millis) -> Outcome:
        """Change the game, unless the request is a repeat, is stale or is against the rules."""
        outcome = Outcome(game, viewer)
        try:
            if receipt:
                outcome.grant = read_receipt(receipt, self.identity())
                outcome.replayed = True
            elif self.expected_version not in (None, game.version):
                outcome.refusal = Problem(
                    "stale_version",
                    f"The game is at version {game.version}, not {self.expected_version}."
                    " Look at it again before you move.",
                )
            else:
                outcome.grant = self.command.apply(game, viewer, now)
        except Illegal as illegal:
            outcome.refusal = Problem(illegal.code, illegal.message)
        except Problem as problem:
            outcome.refusal = problem
        return outcome
