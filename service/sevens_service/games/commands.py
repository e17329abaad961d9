"""Commands: what a caller can ask of a game, and who may ask it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar

from sevens_engine import HOST, SPECTATOR
from sevens_engine.cards import Move, name
from sevens_engine.events import Millis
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
    """Read the game, for the service itself. Turns that have run out are still played."""

    needs_token = False


@dataclass(slots=True)
class Watch(Read):
    """Read the game, as any caller. `app` is the one whose key the caller has, if any."""

    app: str | None = None

    def authorise(self, game: Game, viewer: Viewer) -> None:
        if game.options.private and viewer == SPECTATOR and not self.is_by_its_app(game):
            raise token_required("the host's or a seat's", "This game is private. ")

    def is_by_its_app(self, game: Game) -> bool:
        """Whether the caller is the app that created this game."""
        return self.app is not None and self.app == game.app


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


class ReadForHint(ReadAsPlayer):
    """Read the game, as someone who may have a hint."""

    def authorise(self, game: Game, viewer: Viewer) -> None:
        not_if_ranked(game, viewer, "ask for a hint")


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
        if self.open_seats:
            not_if_ranked(game, viewer, "deal with `open_seats`")
        not_if_resigned(game, viewer)

    def apply(self, game: Game, viewer: Viewer, now: Millis) -> None:
        game.match.check_between_hands()
        if (
            self.open_seats
            and game.empty_seats()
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
        not_if_resigned(game, viewer)

    def apply(self, game: Game, viewer: Viewer, now: Millis) -> None:
        game.move_by_choice(self.move, now, viewer if isinstance(viewer, int) else self.seat)


@dataclass(slots=True)
class Resign(Command):
    """Resign the caller's seat, or for the host, the seat named."""

    seat: int | None

    def identity(self) -> tuple[object, ...]:
        return "resign", self.seat

    def authorise(self, game: Game, viewer: Viewer) -> None:
        if self.seat not in (None, viewer):
            host_only(viewer, "resign for another seat")

    def apply(self, game: Game, viewer: Viewer, now: Millis) -> None:
        seat = viewer if isinstance(viewer, int) else self.seat
        if seat is None or seat >= game.match.players:
            raise invalid("seat", f"The host must name the seat that resigns. {seats_of(game)}")
        occupant = game.occupants[seat]
        if (occupant.bot or occupant.open) and game.match.status in ("playing", "hand_over"):
            raise invalid("seat", "Only a person can resign, and this seat is open or a bot's.")
        game.resign(seat, now)


def authorise(command: Command, game: Game, viewer: Viewer) -> None:
    """Refuse a viewer who may not give this command."""
    if viewer == SPECTATOR and command.needs_token:
        raise token_required("the host's or a seat's")
    command.authorise(game, viewer)


def host_only(viewer: Viewer, action: str) -> None:
    """Refuse anyone but the host."""
    if viewer == SPECTATOR:
        raise token_required("the host's")
    if viewer != HOST:
        raise Problem("forbidden", f"Only the host may {action}. Send the host's token.")


def not_if_ranked(game: Game, viewer: Viewer, action: str) -> None:
    """Refuse a seat of a ranked game."""
    if game.options.ranked and viewer != HOST:
        raise Problem("forbidden", f"In a ranked game, only the host may {action}.")


def not_if_resigned(game: Game, viewer: Viewer) -> None:
    """Refuse a seat that has resigned."""
    if isinstance(viewer, int) and game.people[viewer].resigned:
        raise Problem("forbidden", "You have resigned. You can watch, and call a rematch.")


def too_soon(action: str) -> Problem:
    """The refusal of a seat that does what only a table's patience running out allows."""
    return Problem(
        "forbidden",
        f"A seat may {action} after `patience_deadline`, in a game with `patience_seconds`.",
    )


def seats_of(game: Game) -> str:
    """A sentence that says which seats exist."""
    return f"This game has seats 0 to {game.match.players - 1}."


def token_required(whose: str, reason: str = "") -> Problem:
    """The refusal of a caller with no token."""
    detail = f"{reason}Send {whose} token: `Authorization: Bearer <token>`."
    return Problem("token_required", detail)
