"""Commands: what a caller can ask of a game, and who may ask it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar

from sevens_engine import HOST, SPECTATOR
from sevens_engine.cards import Move, name
from sevens_engine.events import Event, Millis
from sevens_engine.views import Viewer
from sevens_service.games.game import Game
from sevens_service.games.tokens import SeatGrant
from sevens_service.problems import Problem, invalid


class Command:
    """One action on a game. If it is refused, it has changed nothing."""

    __slots__ = ()
    needs_token: ClassVar[bool] = True

    def identity(self) -> tuple[object, ...]:
        """What must be equal for two requests under one idempotency key to be the same."""
        return ()

    def gives_up_seat(self) -> bool:
        """Whether a seat that sends this loses its own token."""
        return False

    def authorise(self, game: Game, viewer: Viewer) -> None:
        """Refuse a viewer who may never do this."""

    def apply(self, game: Game, viewer: Viewer, now: Millis) -> SeatGrant | None:
        """Change the game. Returns the seat whose token the caller is to get, if any."""
        return None


class Read(Command):
    """Read the game. Turns that have run out are still played and stored."""

    needs_token = False


class ReadAsPlayer(Read):
    """Read the game, as the host or a seat."""

    needs_token = True


class ReadAsHost(ReadAsPlayer):
    """Read the game, as the host."""

    def authorise(self, game: Game, viewer: Viewer) -> None:
        host_only(viewer, "do this")


@dataclass(slots=True)
class ReadAsSeat(ReadAsPlayer):
    """Read the game, as someone who may see this seat's cards."""

    seat: int

    def authorise(self, game: Game, viewer: Viewer) -> None:
        if viewer != self.seat:
            host_only(viewer, "see another seat's view")
        if self.seat >= game.match.players:
            raise invalid("as_seat", seats_of(game))


@dataclass(slots=True)
class Deal(Command):
    """Deal the next hand, stacked if `hands` is given. `open_seats` drops or fills those seats."""

    hands: Sequence[Sequence[str]] | None
    open_seats: str | None = None

    def identity(self) -> tuple[object, ...]:
        return "deal", self.hands, *filter(None, [self.open_seats])

    def authorise(self, game: Game, viewer: Viewer) -> None:
        if self.hands is not None:
            host_only(viewer, "stack a deal")

    def apply(self, game: Game, viewer: Viewer, now: Millis) -> None:
        game.match.check_between_hands()
        if (
            self.open_seats
            and game.open_seats()
            and viewer != HOST
            and not game.is_out_of_patience(now)
        ):
            raise too_soon("deal with `open_seats`")
        game.deal(self.hands, now, self.open_seats)


@dataclass(slots=True)
class MakeMove(Command):
    """Play a card or pass. `seat`, if given, must be on turn."""

    move: Move
    seat: int | None = None

    def identity(self) -> tuple[object, ...]:
        return "move", name(self.move), self.seat

    def authorise(self, game: Game, viewer: Viewer) -> None:
        if self.seat not in (None, viewer):
            host_only(viewer, "move for another seat")

    def apply(self, game: Game, viewer: Viewer, now: Millis) -> None:
        game.move(self.move, now, viewer if isinstance(viewer, int) else self.seat)


@dataclass(slots=True)
class LinkRematch(Command):
    """Link a finished game to its rematch, which is already stored."""

    next_game_id: str

    def apply(self, game: Game, viewer: Viewer, now: Millis) -> None:
        game.next_game_id = self.next_game_id
        game.log(Event("rematched", now))


def authorise(command: Command, game: Game, viewer: Viewer) -> None:
    """Refuse a viewer who may not give this command."""
    if viewer == SPECTATOR and command.needs_token:
        raise _token_required("the host's or a seat's")
    command.authorise(game, viewer)


def host_only(viewer: Viewer, action: str) -> None:
    """Refuse anyone but the host."""
    if viewer == SPECTATOR:
        raise _token_required("the host's")
    if viewer != HOST:
        raise Problem("forbidden", f"Only the host may {action}. Send the host's token.")


def too_soon(action: str) -> Problem:
    """The refusal of a seat that does what only a table's patience running out allows."""
    return Problem(
        "forbidden",
        f"A seat may {action} after `patience_deadline`, in a game with `patience_seconds`.",
    )


def seats_of(game: Game) -> str:
    """A sentence that says which seats exist."""
    return f"This game has seats 0 to {game.match.players - 1}."


def _token_required(whose: str) -> Problem:
    return Problem("token_required", f"Send {whose} token: `Authorization: Bearer <token>`.")
