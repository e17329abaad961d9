"""What a table does about people who come and go: absence, and a quick match's countdown."""

from collections.abc import Sequence
from dataclasses import dataclass
from operator import attrgetter
from typing import NamedTuple

from sevens_engine import Occupant
from sevens_engine.cards import Move
from sevens_engine.events import Millis
from sevens_engine.table import Start, Table
from sevens_engine.views import DEFAULT_PERSON, Person

TIMEOUTS_TO_RESIGN = 3
"""In a ranked game, so many in a row."""

_gone_at = attrgetter("gone_at")


class Countdown(NamedTuple):
    """How long a quick match waits once someone is present, and what it does with open seats."""

    seconds: int
    open_seats: str


@dataclass(kw_only=True)
class AttendedTable(Table):
    """A base of `Game`: a table that knows who is connected. It does no I/O."""

    is_quick_match: bool = False
    countdown: Countdown | None = None
    """Of a quick match, until its first deal."""
    dealt_at: Millis = 0
    """Of a quick match: when its first hand was dealt."""
    presence_changes: int = 0
    """Counts the changes that make no event and no version: who is connected, and erasures."""

    # Who is connected

    def connect(self, seat: int, connection: str, now: Millis) -> None:
        """Note that a worker holds a seat connected, under this id."""
        connections = self.people[seat].connections
        if connection not in connections:
            self._set_presence(seat, [*connections, connection], None, now)

    def disconnect(self, connection: str, now: Millis) -> None:
        """Note that a worker no longer holds a seat under this id."""
        for seat, person in enumerate(self.people):
            if connection in person.connections:
                others = [each for each in person.connections if each != connection]
                self._set_presence(seat, others, None if others else now, now)

    def restart_absence(self, seat: int, now: Millis) -> None:
        """Count a seat's absence from now."""
        self._set_presence(seat, (), now, now)

    def welcome_back(self, seat: int, now: Millis) -> None:
        """Give a seat back to a person who was away only for not being connected."""
        person = self.people[seat]
        if person.is_absent and self.match.status != "finished":
            back = person._replace(away=False, is_absent=False)
            self.change_seat(seat, self.occupants[seat], now, back)

    def absence_deadlines(self) -> dict[int, Millis]:
        """When each seat that is not connected is to be opened, marked away or resigned."""
        seconds, status = self.options.absence_seconds, self.match.status
        if not seconds or not any(map(_gone_at, self.people)):
            return {}
        if status == "finished" or (status == "waiting" and not self.is_quick_match):
            return {}
        is_final = self.options.ranked or status == "waiting"
        return {
            seat: gone_at + 1000 * seconds
            for seat in self.seats_of_people()
            if (gone_at := self.people[seat].gone_at) and (is_final or not self.people[seat].away)
        }

    def _set_presence(
        self, seat: int, connections: Sequence[str], gone_at: Millis | None, now: Millis
    ) -> None:
        person = self.people[seat]
        self.people[seat] = person._replace(connections=tuple(connections), gone_at=gone_at)
        self.presence_changes += 1
        self.update_countdown(now)

    def _disconnected(self) -> list[int]:
        return [seat for seat in self.seats_of_people() if self.people[seat].gone_at]

    # A quick match, before its first deal

    def update_countdown(self, now: Millis) -> None:
        """Stop the countdown if nobody is present, and start it afresh when someone is."""
        if not self.countdown:
            return
        people = (self.people[seat] for seat in self.seats_of_people())
        if not any(not person.away and not person.gone_at for person in people):
            self.start = self.patience_deadline = None
        elif not self.start:
            self.start = Start(now + 1000 * self.countdown.seconds, self.countdown.open_seats)
            self.start_clocks(now)

    def _open_disconnected_seats(self, now: Millis) -> bool:
        """Before a quick match's first deal. Says whether there were any."""
        seats = self._disconnected() if self.countdown else []
        for seat in seats:
            self.vacate(seat, now)
        return bool(seats)

    def vacate(self, seat: int, now: Millis) -> None:
        """Open a seat, and forget whoever had it."""
        self.change_seat(seat, Occupant(open=True), now, DEFAULT_PERSON)

    # What these add to a table

    def change_seat(
        self, seat: int, occupant: Occupant, now: Millis, person: Person | None = None
    ) -> None:
        super().change_seat(seat, occupant, now, person)
        self.update_countdown(now)

    def obstacle_to_dealing(self, open_seats: str | None) -> str | None:
        is_first_ranked_deal = self.options.ranked and self.match.status == "waiting"
        if is_first_ranked_deal and not self.is_quick_match and self._disconnected():
            return "A ranked game is dealt once every player is connected."
        return super().obstacle_to_dealing(open_seats)

    def deal(
        self, hands: Sequence[Sequence[str]] | None, now: Millis, open_seats: str | None = None
    ) -> None:
        if not self.obstacle_to_dealing(open_seats):
            self._open_disconnected_seats(now)
        super().deal(hands, now, open_seats)
        if self.match.hand_number == 1:
            self.countdown, self.dealt_at = None, now * self.is_quick_match
            for seat in self._disconnected():
                self.restart_absence(seat, now)

    def move_by_choice(self, move: Move, now: Millis, seat: int | None) -> None:
        """Make a move that a caller has sent."""
        mover = self.match.hand_in_play().turn
        self.move(move, now, seat)
        person = self.people[mover]
        if person.timeouts_in_a_row or person.has_moved != self.is_quick_match:
            self.people[mover] = person._replace(timeouts_in_a_row=0, has_moved=self.is_quick_match)

    def time_out(self, move: Move, at: Millis) -> None:
        mover = self.match.hand_in_play().turn
        super().time_out(move, at)
        if self.options.ranked and self.match.status != "finished":
            count = self.people[mover].timeouts_in_a_row + 1
            self.people[mover] = self.people[mover]._replace(timeouts_in_a_row=count)
            if count >= TIMEOUTS_TO_RESIGN:
                self.resign(mover, at)

    def next_timer(self) -> Millis | None:
        if not (absences := self.options.absence_seconds and self.absence_deadlines()):
            return super().next_timer()
        return min(filter(None, (super().next_timer(), *absences.values())))

    def has_passed_deadline(self, now: Millis) -> bool:
        return super().has_passed_deadline(now) or self._absent_seat(now) is not None

    def is_due(self, now: Millis) -> bool:
        return super().is_due(now) or self._absent_seat(now) is not None

    def step(self, now: Millis) -> None:
        if (seat := self._absent_seat(now)) is None:
            if not self._open_disconnected_seats(now):
                super().step(now)
        elif self.match.status == "waiting":
            self.vacate(seat, now)
        elif self.options.ranked:
            self.resign(seat, now)
        else:
            absent = self.people[seat]._replace(away=True, is_absent=True)
            self.change_seat(seat, self.occupants[seat], now, absent)

    def _absent_seat(self, now: Millis) -> int | None:
        """The seat whose absence ran out first, if any has."""
        if not (absences := self.options.absence_seconds and self.absence_deadlines()):
            return None
        overdue = [(at, seat) for seat, at in absences.items() if at <= now]
        return min(overdue)[1] if overdue else None
