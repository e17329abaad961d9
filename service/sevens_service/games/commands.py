"""Commands: what a caller can ask of a game, and who may ask it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar

from sevens_engine import HOST, SPECTATOR, Occupant
from sevens_engine.cards import Move, name
from sevens_engine.events import Event, Millis
from sevens_engine.views import Viewer
from sevens_service import limits
from sevens_service.games.game import Game
from sevens_service.games.tokens import SeatGrant, new_holder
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
        _host_only(viewer, "do this")


@dataclass(slots=True)
class ReadAsSeat(ReadAsPlayer):
    """Read the game, as someone who may see this seat's cards."""

    seat: int

    def authorise(self, game: Game, viewer: Viewer) -> None:
        if viewer != self.seat:
            _host_only(viewer, "see another seat's view")
        if self.seat >= game.match.players:
            raise invalid("as_seat", _seats_of(game))


@dataclass(slots=True)
class Deal(Command):
    """Deal the next hand, stacked if `hands` is given."""

    hands: Sequence[Sequence[str]] | None

    def identity(self) -> tuple[object, ...]:
        return "deal", self.hands

    def authorise(self, game: Game, viewer: Viewer) -> None:
        if self.hands is not None:
            _host_only(viewer, "stack a deal")

    def apply(self, game: Game, viewer: Viewer, now: Millis) -> None:
        game.deal(self.hands, now)


@dataclass(slots=True)
class MakeMove(Command):
    """Play a card or pass. `seat`, if given, must be on turn."""

    move: Move
    seat: int | None = None

    def identity(self) -> tuple[object, ...]:
        return "move", name(self.move), self.seat

    def authorise(self, game: Game, viewer: Viewer) -> None:
        if self.seat not in (None, viewer):
            _host_only(viewer, "move for another seat")

    def apply(self, game: Game, viewer: Viewer, now: Millis) -> None:
        game.move(self.move, now, viewer if isinstance(viewer, int) else self.seat)


@dataclass(slots=True)
class Join(Command):
    """Take an open seat: the one named, or the lowest."""

    needs_token = False

    name: str | None
    seat: int | None

    def identity(self) -> tuple[object, ...]:
        return "join", self.name, self.seat

    def authorise(self, game: Game, viewer: Viewer) -> None:
        if self.seat is not None and self.seat >= game.match.players:
            raise invalid("seat", _seats_of(game))

    def apply(self, game: Game, viewer: Viewer, now: Millis) -> SeatGrant:
        game.match.check_unfinished()
        open_seats = game.open_seats()
        if self.seat is not None and self.seat not in open_seats:
            others = f"Seats {open_seats} are open." if open_seats else "No seat is open."
            raise Problem("seat_taken", f"Seat {self.seat} is taken. {others}")
        if not open_seats:
            raise Problem("table_full", "No seat is open. You can watch with the game's id alone.")
        seat = open_seats[0] if self.seat is None else self.seat
        occupant = Occupant(game.occupants[seat].name if self.name is None else self.name)
        return _change_seat(game, seat, occupant, revoke=True, now=now)


@dataclass(slots=True)
class ChangeSeat(Command):
    """Rename a seat, hand it over, or replace its token."""

    seat: int
    changes: Mapping[str, Any]
    """Any of `name`, `bot` and `open`. What is left out stays."""
    new_token: bool

    def identity(self) -> tuple[object, ...]:
        return "seat", self.seat, sorted(self.changes.items()), self.new_token

    def gives_up_seat(self) -> bool:
        return bool(self.changes.get("bot") or self.changes.get("open"))

    def authorise(self, game: Game, viewer: Viewer) -> None:
        if self.seat >= game.match.players:
            raise Problem("not_found", f"There is no seat {self.seat}. {_seats_of(game)}")
        if viewer != self.seat:
            _host_only(viewer, "change another seat")
        if self.new_token:
            _host_only(viewer, "issue a new token")

    def apply(self, game: Game, viewer: Viewer, now: Millis) -> SeatGrant:
        if game.next_game_id:
            raise Problem(
                "game_finished", "This game has had its rematch. Change the seat in the next game."
            )
        before = after = game.occupants[self.seat]
        if self.changes.get("open") and not before.open:
            after = Occupant()
        elif self.changes.get("bot"):
            after = before._replace(open=False)
        after = after._replace(**self.changes)
        if after.open and game.match.status == "playing":
            raise Problem(
                "hand_in_play",
                "A seat cannot be opened during a hand, or anyone could read its cards."
                " Hand it to a bot, or wait for the hand to end.",
            )
        handed_over = (after.bot, after.open) != (before.bot, before.open)
        return _change_seat(game, self.seat, after, revoke=handed_over or self.new_token, now=now)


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
        raise Problem(
            "token_required", "Send the host's or a seat's token: `Authorization: Bearer <token>`."
        )
    command.authorise(game, viewer)


def _change_seat(
    game: Game, seat: int, occupant: Occupant, *, revoke: bool, now: Millis
) -> SeatGrant:
    if game.seat_changes >= limits.SEAT_CHANGES:
        raise Problem(
            "too_many_changes",
            f"A game takes {limits.SEAT_CHANGES} seat changes. Play on, or start another.",
        )
    game.seat_changes += 1
    if revoke:
        game.holders[seat] = new_holder()
    game.change_seat(seat, occupant, now)
    return game.grant(seat)


def _host_only(viewer: Viewer, action: str) -> None:
    if viewer != HOST:
        raise Problem("forbidden", f"Only the host may {action}. Send the host's token.")


def _seats_of(game: Game) -> str:
    return f"This game has seats 0 to {game.match.players - 1}."
