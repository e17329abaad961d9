"""Who sits where at a match, and the log of what has happened there."""

from dataclasses import dataclass, field
from typing import Final

from sevens_engine.events import Event, Millis
from sevens_engine.rules import MIN_PLAYERS
from sevens_engine.search.match import Match
from sevens_engine.views import DEFAULT_PERSON, Occupant, Person

DROP: Final = "drop"
"""To start without the open seats. The alternative is the name of a bot to put in them."""


@dataclass
class Seating:
    """The base of `Table`: a match, its seats and its events."""

    match: Match
    occupants: list[Occupant]
    people: list[Person] = field(default_factory=list, kw_only=True)
    """An entry for each seat. If none are given, they have their defaults."""
    version: int = field(default=0, kw_only=True)
    """The number of events so far."""
    new_events: list[Event] = field(default_factory=list, compare=False, kw_only=True)
    """The events that this object has added. Whoever keeps the log takes them from here."""

    def __post_init__(self) -> None:
        self.people = self.people or [DEFAULT_PERSON] * len(self.occupants)

    def open_seats(self) -> list[int]:
        """The seats that anyone may join."""
        return [seat for seat, occupant in enumerate(self.occupants) if occupant.open]

    def empty_seats(self) -> list[int]:
        """The seats that hold up a deal: open ones, and reserved ones."""
        seats = enumerate(self.occupants)
        return [seat for seat, each in seats if each.open or self.people[seat].reserved]

    def seats_of_people(self) -> list[int]:
        """The seats that a person has taken, and has not resigned."""
        return [
            seat
            for seat, (occupant, person) in enumerate(zip(self.occupants, self.people, strict=True))
            if not (occupant.open or occupant.bot or person.reserved or person.resigned)
        ]

    def is_paused(self) -> bool:
        """Whether there are people at the table, and all of them are away."""
        seats = self.seats_of_people()
        return bool(seats) and all(self.people[seat].away for seat in seats)

    def open_seats_text(self) -> str:
        """A sentence that says which seats are open."""
        if not (seats := self.open_seats()):
            return "No seat is open."
        others, last = ", ".join(map(str, seats[:-1])), seats[-1]
        return f"Seats {others} and {last} are open." if others else f"Seat {last} is open."

    def obstacle_to_dealing(self, open_seats: str | None) -> str | None:
        """Why the empty seats stop a deal, if they do. `open_seats` is what to do with them."""
        if not (empty := self.empty_seats()):
            return None
        if not open_seats and not self.open_seats():
            return "A seat is reserved. Wait for its player, or deal with `open_seats`."
        if not open_seats:
            return f"{self.open_seats_text()} Wait for players to join, or give them to bots."
        if not self.seats_of_people():
            return "Nobody is seated yet. Wait for a player to join."
        if open_seats == DROP and self.match.status != "waiting":
            return "Seats can be dropped before the first deal only. Give them to bots."
        if open_seats == DROP and self.match.players - len(empty) < MIN_PLAYERS:
            return "That would leave one seat. Wait for another player, or seat bots."
        return None

    def change_seat(
        self, seat: int, occupant: Occupant, now: Millis, person: Person | None = None
    ) -> None:
        """Change who is in a seat."""
        replaced, self.occupants[seat] = [self.occupants[seat]], occupant
        self.people[seat] = person or self.people[seat]
        self.log(Event("seat_changed", now, seat=seat, occupant=occupant, replaced=replaced))

    def close_open_seats(self, open_seats: str, now: Millis) -> None:
        """Drop the open and the reserved seats, or put a bot in each."""
        empty = self.empty_seats()
        if open_seats == DROP:
            event = Event("seats_dropped", now, dropped=empty, old_dealer=self.match.dealer)
            event.replaced = [self.occupants[seat] for seat in empty]
            self.keep_seats([seat for seat in range(self.match.players) if seat not in empty])
            self.log(event)
            return
        for seat in empty:
            # A bot must not play under the name of the person who did not come.
            name = None if self.people[seat].reserved else self.occupants[seat].name
            nobody = Person(missed_turns=self.people[seat].missed_turns)
            self.change_seat(seat, Occupant(name, open_seats), now, nobody)

    def keep_seats(self, kept: list[int]) -> None:
        """Before the first deal, close the table up to these seats. A dropped dealer is cut for."""
        old = self.match
        dealer = kept.index(old.dealer) if old.dealer in kept else None
        self.match = Match.new(len(kept), rules=old.rules, seed=old.seed, dealer=dealer)
        self.match.seed_is_random = old.seed_is_random
        self.occupants = [self.occupants[seat] for seat in kept]
        self.people = [self.people[seat] for seat in kept]

    def log(self, event: Event) -> None:
        """Add an event, which takes the next number and makes a new version."""
        self.version = event.seq = self.version + 1
        self.new_events.append(event)
