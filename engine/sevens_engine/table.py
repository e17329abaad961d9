"""A table: a match with its seats, its events, its bots' turns and its turn clock."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from sevens_engine import bots
from sevens_engine.cards import PASS, Move, names
from sevens_engine.errors import Illegal
from sevens_engine.events import Event, Millis, to_the_millisecond
from sevens_engine.match import Match
from sevens_engine.records import record_of
from sevens_engine.shapes import GameView, Record
from sevens_engine.views import HOST, LOCAL, SPECTATOR, Occupant, ViewContext, Viewer, view_of


class Options(NamedTuple):
    """What the creator of a table chose, besides the house rules and the seats."""

    auto_deal: bool = False
    auto_pass: bool = False
    turn_seconds: int | None = None
    metadata: Mapping[str, str] = {}


@dataclass(slots=True)
class Table:
    """A match and the players at it. The time is an argument, and a call that raises does nothing.

    After `deal`, `move` or `change_seat`, call `advance` to let the bots answer.
    """

    match: Match
    occupants: list[Occupant]
    options: Options = field(default_factory=Options)
    version: int = 0
    """The number of events so far."""
    deadline: Millis | None = None
    """When the turn in play runs out."""
    new_events: list[Event] = field(default_factory=list, compare=False)
    """The events that this object has added. Whoever keeps the log takes them from here."""

    # What players see

    def view(self, viewer: Viewer) -> GameView:
        """The table as this viewer sees it."""
        deadline = to_the_millisecond(self.deadline) if self.deadline else None
        context = ViewContext(LOCAL, self.version, self.occupants, *self.options, deadline)
        return view_of(self.match, viewer, context)

    def record(self, viewer: Viewer, log: Iterable[Event], game_id: str = LOCAL) -> Record:
        """The finished hands, rebuilt from all of the table's events."""
        match = self.match
        first_dealer = (match.dealer - max(match.hand_number - 1, 0)) % match.players
        again = Match.new(match.players, rules=match.rules, seed=match.seed, dealer=first_dealer)
        again.seed_is_random = match.seed_is_random
        for event in log:
            if event.type == "dealt":
                again.deal([names(cards) for cards in event.stack] if event.stack else None)
            elif event.type in ("played", "passed"):
                again.apply(event.move)
        return record_of(again, viewer, self.occupants, game_id)

    def open_seats(self) -> list[int]:
        """The seats that anyone may join."""
        return [seat for seat, occupant in enumerate(self.occupants) if occupant.open]

    def can_be_dealt(self) -> bool:
        """Whether a deal comes next, and everyone is seated for it."""
        return self.match.status in ("waiting", "hand_over") and not self.open_seats()

    def is_ready_for(self, viewer: Viewer) -> bool:
        """Whether this viewer has nothing to wait for: it can move or deal, or all is over."""
        if self.match.status == "playing":
            return viewer in (HOST, self.match.turn)
        return self.match.status == "finished" or (viewer != SPECTATOR and self.can_be_dealt())

    # What players do

    def deal(self, hands: Sequence[Sequence[str]] | None, now: Millis) -> None:
        """Deal the next hand: from the seed, or stacked with one list of cards a seat."""
        match = self.match
        match.check_between_hands()
        if waiting_for := self.open_seats():
            raise Illegal(
                "seats_open",
                f"Seats {waiting_for} are open. Wait for players to join, or give them to bots.",
            )
        match.deal(hands)
        stack = None if hands is None else tuple(match.hand_in_play().held)
        self.log(Event("dealt", now, match.hand_number, match.dealer, stack=stack))
        self._start_turn(now)

    def move(
        self, move: Move, now: Millis, seat: int | None = None, timed_out: bool = False
    ) -> None:
        """Play or pass for the seat on turn. `seat`, if given, must be that seat."""
        match = self.match
        mover, number = match.turn, match.hand_number
        match.apply(move, seat)
        self.log(Event("passed" if move == PASS else "played", now, number, mover, move, timed_out))
        if match.status != "playing":
            self.log(Event("hand_ended", now, number, mover, result=match.last_hand))
        if match.status == "finished":
            self.log(Event("game_ended", now, number, match.winner))
        self._start_turn(now)

    def change_seat(self, seat: int, occupant: Occupant, now: Millis) -> None:
        """Put this occupant in a seat. The turn clock keeps running."""
        self.occupants[seat] = occupant
        self.log(Event("seat_changed", now, seat=seat, occupant=occupant))

    def log(self, event: Event) -> None:
        """Add an event, which takes the next number and makes a new version."""
        self.version = event.seq = self.version + 1
        self.new_events.append(event)

    # What happens by itself

    def advance(self, now: Millis) -> None:
        """Take every automatic step that is due, until a person is needed."""
        while self.is_due(now):
            self.step(now)

    def is_due(self, now: Millis) -> bool:
        """Whether an automatic deal, a bot's move, a forced pass or a time-out comes next."""
        turn = self.match.turn
        if turn is None:
            return self.options.auto_deal and self.can_be_dealt()
        if self.occupants[turn].bot or (self.options.auto_pass and self._can_only_pass()):
            return True
        return self.deadline is not None and self.deadline <= now

    def step(self, now: Millis) -> None:
        """Take the one automatic step that is due.

        A turn that ran out is played as of its deadline, and so are the steps that follow from it.
        """
        match = self.match
        at = self.new_events[-1].at if self.new_events else now
        if match.turn is None:
            self.deal(None, at)
        elif bot := self.occupants[match.turn].bot:
            self.move(bots.choose(bot, match), at)
        elif self.options.auto_pass and self._can_only_pass():
            self.move(PASS, at)
        else:
            self.move(bots.choose("heuristic", match), self.deadline or at, timed_out=True)

    def _can_only_pass(self) -> bool:
        return self.match.legal_moves() == ["pass"]

    def _start_turn(self, now: Millis) -> None:
        seconds = self.options.turn_seconds
        self.deadline = now + 1000 * seconds if seconds and self.match.status == "playing" else None
