"""The commands that change who is in a seat."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from sevens_engine import HOST, Occupant
from sevens_engine.events import Millis
from sevens_engine.views import Person, Viewer
from sevens_service import limits
from sevens_service.games.commands import (
    Command,
    host_only,
    not_if_ranked,
    not_if_resigned,
    seats_of,
    too_soon,
)
from sevens_service.games.game import Game
from sevens_service.games.tokens import SeatGrant
from sevens_service.problems import Problem, invalid

_MARK_AWAY = {"away": True}
_OPEN = {"open": True}


@dataclass(slots=True)
class Join(Command):
    """Take an open seat: the one named, or the lowest. A seated `user_id` gets its seat again."""

    needs_token = False

    name: str | None
    seat: int | None
    user_id: str | None = None

    def identity(self) -> tuple[object, ...]:
        return "join", self.name, self.seat, *filter(None, [self.user_id])

    def authorise(self, game: Game, viewer: Viewer) -> None:
        if game.options.private:
            host_only(viewer, "seat a player in a private game")
        if game.is_quick_match and (game.app or game.is_keyed) and viewer != HOST:
            raise Problem("forbidden", "Join this game by quick match, or with the host's token.")
        if game.options.ranked:
            host_only(viewer, "seat a player in a ranked game")
        if self.user_id:
            host_only(viewer, "set a `user_id`")
        if self.seat is not None and self.seat >= game.match.players:
            raise invalid("seat", seats_of(game))

    def apply(self, game: Game, viewer: Viewer, now: Millis) -> SeatGrant:
        if (seated := game.seat_of_user(self.user_id)) is not None:
            if game.people[seated].reserved:
                take_reserved_seat(game, seated, now, self.name)
            return game.grant(seated)
        game.match.check_unfinished()
        open_seats = game.open_seats()
        if self.seat is not None and self.seat not in open_seats:
            raise Problem("seat_taken", f"Seat {self.seat} is taken. {game.open_seats_text()}")
        if not open_seats:
            raise Problem("table_full", "No seat is open. You can watch with the game's id alone.")
        _count_change(game, "joins", "joins")
        return self.sit(game, open_seats[0] if self.seat is None else self.seat, now)

    def sit(self, game: Game, seat: int, now: Millis) -> SeatGrant:
        """Put the caller in an open seat."""
        occupant = Occupant(game.occupants[seat].name if self.name is None else self.name)
        game.revoke_token(seat)
        game.change_seat(seat, occupant, now, game.people[seat]._replace(user_id=self.user_id))
        return game.grant(seat)


@dataclass(slots=True)
class ChangeSeat(Command):
    """Rename a seat, mark it away or back, hand it over, or replace its token."""

    seat: int
    changes: Mapping[str, Any]
    """Any of `name`, `bot`, `open`, `away` and `user_id`. What is left out stays."""
    new_token: bool = False

    def identity(self) -> tuple[object, ...]:
        return "seat", self.seat, sorted(self.changes.items()), self.new_token

    def gives_up_seat(self) -> bool:
        return bool(self.changes.get("bot") or self.changes.get("open"))

    def authorise(self, game: Game, viewer: Viewer) -> None:
        if self.seat >= game.match.players:
            raise Problem("not_found", f"There is no seat {self.seat}. {seats_of(game)}")
        if viewer != self.seat and self.changes != _MARK_AWAY:
            host_only(viewer, "change another seat")
        not_if_resigned(game, viewer)
        if not (self.changes == _OPEN and game.match.status == "waiting"):
            not_if_ranked(game, viewer, "change a seat")
        if self.new_token:
            host_only(viewer, "issue a new token")
        if "user_id" in self.changes:
            host_only(viewer, "set a `user_id`")

    def apply(self, game: Game, viewer: Viewer, now: Millis) -> SeatGrant:
        if game.match.status == "finished" and (self.changes or not self.new_token):
            raise Problem(
                "game_finished", "A finished game does not change. Change the seat in its rematch."
            )
        by_another_seat = isinstance(viewer, int) and viewer != self.seat
        if by_another_seat and not (self.seat == game.match.turn and game.is_out_of_patience(now)):
            raise too_soon("mark another seat away, and only the seat on turn,")
        before, occupant = game.occupants[self.seat], self._new_occupant(game)
        handed_over = (occupant.bot, occupant.open) != (before.bot, before.open)
        person = self._new_person(game, occupant, handed_over)

        # A seat is answered with its own token, whichever seat it changed.
        answered = viewer if isinstance(viewer, int) else self.seat
        if self.changes.keys() == {"away"} and not self.new_token:
            if person == game.people[self.seat]:
                return game.grant(answered)
        elif not (viewer == self.seat and handed_over):  # Leaving is never refused.
            sender = str(game.grant(viewer)) if isinstance(viewer, int) else viewer
            _count_change(game, sender, "seat changes from one token")
        # A reserved seat has no token yet, and a rematch knows its person by the holder.
        if handed_over or (self.new_token and not person.reserved):
            game.revoke_token(self.seat)
        game.change_seat(self.seat, occupant, now, person)
        return game.grant(answered)

    def _new_occupant(self, game: Game) -> Occupant:
        occupant = game.occupants[self.seat]
        if self.changes.get("open") and not occupant.open:
            occupant = Occupant()
        elif self.changes.get("bot"):
            occupant = occupant._replace(open=False)
        if self.changes.get("bot") and game.people[self.seat].reserved:
            occupant = Occupant()  # A bot must not play under the name of one who did not come.
        occupant = occupant._replace(**self._changes_to(Occupant._fields))
        if occupant.open and game.match.status == "playing":
            raise Problem(
                "hand_in_play",
                "A seat cannot be opened during a hand, or anyone could read its cards."
                " Hand it to a bot, or wait for the hand to end.",
            )
        return occupant

    def _new_person(self, game: Game, occupant: Occupant, handed_over: bool) -> Person:
        person = game.people[self.seat]
        if handed_over:
            person = Person(missed_turns=person.missed_turns)
        person = person._replace(**self._changes_to(Person._fields))
        if "away" in self.changes:
            person = person._replace(is_absent=False)
        if person.away and (person.reserved or person.resigned):
            raise invalid("away", "Not for a seat that is reserved, or has resigned.")
        for field in ("away", "user_id"):
            if getattr(person, field) and (occupant.bot or occupant.open):
                raise invalid(field, "Only for a person's seat, and this one is open or a bot's.")
        if game.seat_of_user(person.user_id) not in (None, self.seat):
            raise invalid("user_id", "Another seat of this game has it.")
        return person

    def _changes_to(self, fields: tuple[str, ...]) -> dict[str, Any]:
        return {field: self.changes[field] for field in fields if field in self.changes}


def take_reserved_seat(game: Game, seat: int, now: Millis, name: str | None = None) -> None:
    """Seat the person for whom a seat is reserved. Its holder stays, and now has a token."""
    occupant = game.occupants[seat] if name is None else Occupant(name)
    game.change_seat(seat, occupant, now, game.people[seat]._replace(reserved=False))


def _count_change(game: Game, sender: str, what: str) -> None:
    """Each sender has its own allowance, so that none can use up another's."""
    if (count := game.seat_changes.get(sender, 0)) >= limits.SEAT_CHANGES:
        raise Problem(
            "too_many_changes",
            f"A game takes {limits.SEAT_CHANGES} {what}. Play on, or start another.",
        )
    game.seat_changes[sender] = count + 1
