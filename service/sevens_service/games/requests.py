"""A request to a game, and its outcome."""

from collections.abc import Sequence
from typing import TypeAlias

from msgspec import Struct

from sevens_engine import SPECTATOR, Illegal
from sevens_engine.events import Millis
from sevens_engine.views import Viewer
from sevens_service.games import tokens
from sevens_service.games.commands import Command, Read, authorise
from sevens_service.games.game import Game
from sevens_service.games.idempotency import read_receipt, write_receipt
from sevens_service.games.tokens import SeatGrant
from sevens_service.problems import Problem, invalid_token
from sevens_service.storage import StoreError

Failure: TypeAlias = Problem | StoreError
"""Why a request has no outcome."""

_READ = Read()


class Outcome(Struct, frozen=True):
    """A game as it is stored after a request, and who made the request."""

    game: Game
    viewer: Viewer
    grant: SeatGrant | None = None
    """The seat whose token the caller is to get."""
    replayed: bool = False
    refusal: Problem | None = None
    """Why the command was not applied, though the caller may see the game."""
    entries: Sequence[bytes] = ()
    """What the request added to the game's log."""


class GameRequest(Struct, frozen=True):
    """One caller's command to one game."""

    game_id: str
    token: str | None = None
    command: Command = _READ
    expected_version: int | None = None
    key: str | None = None

    def key_digest(self) -> bytes | None:
        """The digest of the idempotency key. Each token has its own keys."""
        return tokens.key_digest(self.token or "", self.key) if self.key else None

    def receipt_for(self, grant: SeatGrant | None) -> tuple[bytes, bytes] | None:
        """What to store under the idempotency key, once the command has been applied."""
        digest = self.key_digest()
        return (digest, write_receipt(self._identity(), grant)) if digest else None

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

    def apply(
        self, game: Game, viewer: Viewer, receipt: bytes | None, now: Millis
    ) -> tuple[SeatGrant | None, Problem | None]:
        """Change the game, unless this is a repeat. Returns any seat granted, and any refusal."""
        try:
            if receipt:
                return read_receipt(receipt, self._identity()), None
            if self.expected_version not in (None, game.version):
                raise Problem(
                    "stale_version",
                    f"The game is at version {game.version}, not {self.expected_version}."
                    " Look at it again before you move.",
                )
            return self.command.apply(game, viewer, now), None
        except Illegal as illegal:
            return None, Problem(illegal.code, illegal.message)
        except Problem as problem:
            return None, problem.with_traceback(None)

    def _identity(self) -> tuple[object, ...]:
        """What must be equal for two requests under one idempotency key to be the same."""
        return *self.command.identity(), self.expected_version
