"""A table: a match with its seats and events, and the moves and deals that happen by themselves."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from sevens_engine import bots
from sevens_engine.cards import PASS, Move, names
from sevens_engine.errors import Illegal
from sevens_engine.events import Event, Millis, to_the_millisecond
from sevens_engine.records import record_of
from sevens_engine.search.match import Match
from sevens_engine.seating import DROP, Seating
from sevens_engine.shapes import GameView, Record
from sevens_engine.shuffle import stacked_deal
from sevens_engine.views import (
    EPOCH,
    HOST,
    LOCAL,
    NEVER,
    Occupant,
    Options,
    Person,
    ViewContext,
    Viewer,
    view_of,
)

LATE_MILLIS = 5000
"""A time-out found later than this means that the players could not have moved either."""


class Start(NamedTuple):
    """A timed start: when to deal the first hand, and what to do with the seats still open."""

    deadline: Millis
    open_seats: str = DROP


@dataclass
class Table(Seating):
    """A match and the players at it. The time is an argument, and a call that raises does nothing.

    After `deal`, `move` or `change_seat`, call `advance` to let the bots answer.
    """

    options: Options = field(default_factory=Options)
    deadline: Millis | None = None
    """When the turn in play runs out."""
    patience_deadline: Millis | None = None
    """From when any seat may stop waiting for the seat on turn, or for the open seats."""
    start: Start | None = None
    turn_restarted: bool = False
    restarts_late_turns: bool = True
    """False plays every turn that ran out, however long ago. It suits a table with no timer."""

    # What players see

    def view(self, viewer: Viewer) -> GameView:
        """The table as this viewer sees it."""
        return view_of(self.match, viewer, self.view_context())

    def view_context(
        self,
        game_id: str = LOCAL,
        next_game_id: str | None = None,
        created_at: str = EPOCH,
        expires_at: str = NEVER,
        tag: str | None = None,
    ) -> ViewContext:
        """What a view tells besides the match. The arguments are what only a server knows."""
        patience = self.patience_deadline
        if patience and self.match.status != "playing" and not self.empty_seats():
            patience = None
        return ViewContext(
            game_id,
            self.version,
            self.occupants,
            self.people,
            self.options,
            to_the_millisecond(self.deadline) if self.deadline else None,
            to_the_millisecond(patience) if patience else None,
            to_the_millisecond(self.start.deadline) if self.start else None,
            next_game_id,
            created_at,
            expires_at,
            tag,
        )

    def record(self, viewer: Viewer, log: Iterable[Event], game_id: str = LOCAL) -> Record:
        """The finished hands, rebuilt from all of the table's events."""
        replay = self.undealt_match()
        play_events(replay, log)
        return record_of(replay, viewer, self.occupants, game_id, self.people)

    def undealt_match(self) -> Match:
        """The match as it was before the first deal."""
        now = self.match
        match = Match.new(now.players, rules=now.rules, seed=now.seed, dealer=now.first_dealer)
        match.seed_is_random = now.seed_is_random
        return match

    def can_be_dealt(self) -> bool:
        """Whether a deal comes next, and everyone is seated for it."""
        return self.match.status in ("waiting", "hand_over") and not self.obstacle_to_dealing(None)

    def is_ready_for(self, viewer: Viewer) -> bool:
        """Whether this viewer has nothing to wait for: it can move or deal, or all is over."""
        if self.match.status == "playing":
            return viewer in (HOST, self.match.turn)
        may_deal = viewer == HOST or (isinstance(viewer, int) and not self.people[viewer].resigned)
        return self.match.status == "finished" or (may_deal and self.can_be_dealt())

    def is_out_of_patience(self, now: Millis) -> bool:
        """Whether the table has waited `patience_seconds` for a move, or with seats open."""
        return self.patience_deadline is not None and self.patience_deadline <= now

    def has_passed_deadline(self, now: Millis) -> bool:
        """Whether the turn clock, the table's patience or the start timer has run out."""
        deadline = self.start.deadline if self.start else self.deadline
        return (deadline is not None and deadline <= now) or self.is_out_of_patience(now)

    # What players do

    def deal(
        self, hands: Sequence[Sequence[str]] | None, now: Millis, open_seats: str | None = None
    ) -> None:
        """Deal the next hand: from the seed, or stacked with one list of cards a seat.

        `open_seats` is `DROP`, or the bot to put in any seats that are still open.
        """
        self.match.check_between_hands()
        if obstacle := self.obstacle_to_dealing(open_seats):
            raise Illegal("seats_open", obstacle)
        if open_seats and (empty := self.empty_seats()):
            if hands is not None:  # A misdeal must be found before any seat changes.
                stacked_deal(hands, self.match.players - len(empty) * (open_seats == DROP))
            self.close_open_seats(open_seats, now)
        match = self.match
        match.deal(hands)
        stack = None if hands is None else tuple(match.hand_in_play().held)
        self.log(Event("dealt", now, match.hand_number, match.dealer, stack=stack))
        self.start = None
        self.start_clocks(now)

    def move(
        self, move: Move, now: Millis, seat: int | None = None, timed_out: bool = False
    ) -> None:
        """Play or pass for the seat on turn. `seat`, if given, must be that seat."""
        match = self.match
        mover, number = match.hand_in_play().turn, match.hand_number
        match.apply(move, seat)
        self.log(Event("passed" if move == PASS else "played", now, number, mover, move, timed_out))
        if timed_out:
            person = self.people[mover]
            self.people[mover] = person._replace(missed_turns=person.missed_turns + 1)
        if match.status != "playing":
            self.log(Event("hand_ended", now, number, mover, result=match.last_hand))
        if match.status == "finished":
            self.log(Event("game_ended", now, number, match.winner))
        self.start_clocks(now)

    def change_seat(
        self, seat: int, occupant: Occupant, now: Millis, person: Person | None = None
    ) -> None:
        """Change who is in a seat. It postpones no deadline, but it may pause or resume play."""
        super().change_seat(seat, occupant, now, person)
        self._pause_or_resume_clocks(now)

    def resign(self, seat: int, now: Millis) -> None:
        """Leave a seat to `heuristic`. The game ends if only one seat has then not resigned."""
        match = self.match
        match.check_unfinished()
        if match.status == "waiting":
            raise Illegal("no_hand_in_play", "Nothing has been dealt. To leave, open your seat.")
        if self.people[seat].resigned:
            return
        self.people[seat] = self.people[seat]._replace(resigned=True, away=False, is_absent=False)
        self.log(Event("resigned", now, match.hand_number, seat))
        winner, *others = [each for each, person in enumerate(self.people) if not person.resigned]
        if others:
            self._pause_or_resume_clocks(now)
        else:
            match.end_by_resignation(winner)
            self.log(Event("game_ended", now, match.hand_number, winner))
            self.start_clocks(now)

    def _pause_or_resume_clocks(self, now: Millis) -> None:
        if self.deadline is None or self.is_paused():
            self.deadline = self._turn_deadline(now)
        self.patience_deadline = self.patience_deadline or self._patience_deadline(now)

    def start_clocks(self, now: Millis) -> None:
        """Begin to wait for the seat on turn, or at a new table for its open seats."""
        if self.options.turn_seconds or self.options.patience_seconds:
            self.deadline = self._turn_deadline(now)
            self.patience_deadline = self._patience_deadline(now)
            self.turn_restarted = False

    def restart_clocks(self, now: Millis) -> None:
        """Give the whole of their time again to players who could not use it."""
        self.log(Event("clock_restarted", now, self.match.hand_number or None, self.match.turn))
        self.start_clocks(now)

    def postpone_clocks(self, millis: int) -> None:
        """Add to the time of the seat on turn."""
        self.deadline = self.deadline and self.deadline + millis
        self.patience_deadline = self.patience_deadline and self.patience_deadline + millis

    def postpone_start(self, deadline: Millis, now: Millis) -> None:
        """Give a timed start a later deadline."""
        assert self.start is not None
        self.start = self.start._replace(deadline=deadline)
        self.log(Event("clock_restarted", now))

    def _turn_deadline(self, now: Millis) -> Millis | None:
        seconds = self.options.turn_seconds
        if seconds and self.match.status == "playing" and not self.is_paused():
            return now + 1000 * seconds
        return None

    def _patience_deadline(self, now: Millis) -> Millis | None:
        seconds, status = self.options.patience_seconds, self.match.status
        if seconds and (status == "playing" or (status != "finished" and self.empty_seats())):
            return now + 1000 * seconds
        return None

    # What happens by itself

    def advance(self, now: Millis) -> None:
        """Take every automatic step that is due, until a person is needed."""
        while self.is_due(now):
            self.step(now)

    def next_timer(self) -> Millis | None:
        """When a step falls due if nobody does anything: a time-out, or a timed start."""
        if not (start := self.start):
            return self.deadline
        can_start = not self.obstacle_to_dealing(start.open_seats) and not self.is_paused()
        return start.deadline if can_start else None

    def is_due(self, now: Millis) -> bool:
        """Whether a deal, a bot's or an absent person's move, a forced pass or a timer is due."""
        turn = self.match.turn
        if turn is None:
            if self.options.auto_deal and self.can_be_dealt():
                return not self.is_paused()
        elif self.people[turn].away:
            return not self.is_paused()
        elif self._bot_for(turn) or (self.options.auto_pass and self._can_only_pass()):
            return True
        timer = self.next_timer() if self.start else self.deadline
        return timer is not None and timer <= now

    def step(self, now: Millis) -> None:
        """Take the one automatic step that is due.

        A turn that ran out is played as of its deadline, and so are the steps that follow from it.
        """
        match = self.match
        at = self.new_events[-1].at if self.new_events else now
        if match.turn is None:
            self.deal(None, at, self.start.open_seats if self.start else None)
        elif bot := self._bot_for(match.turn):
            self.move(bots.choose(bot, match), at)
        elif self.people[match.turn].away:
            self.move(bots.choose("heuristic", match), at, timed_out=True)
        elif self.options.auto_pass and self._can_only_pass():
            self.move(PASS, at)
        else:
            self._on_deadline(now)

    def _on_deadline(self, now: Millis) -> None:
        assert self.deadline is not None
        is_late = self.restarts_late_turns and now - self.deadline > LATE_MILLIS
        if is_late and not self.turn_restarted:
            self.restart_clocks(now)
            self.turn_restarted = True
        else:
            move = bots.choose("heuristic", self.match)
            self.time_out(move, now if is_late else self.deadline)

    def time_out(self, move: Move, at: Millis) -> None:
        """Make the move for a seat whose clock has run out."""
        self.move(move, at, timed_out=True)

    def _bot_for(self, seat: int) -> str | None:
        return "heuristic" if self.people[seat].resigned else self.occupants[seat].bot

    def _can_only_pass(self) -> bool:
        return self.match.legal_moves() == ["pass"]


def play_events(match: Match, events: Iterable[Event]) -> None:
    """Make the deals, moves and ending among a table's events, in a match with the same seed."""
    for event in events:
        if event.type == "dealt":
            match.deal([names(cards) for cards in event.stack] if event.stack else None)
        elif event.type in ("played", "passed"):
            match.apply(event.move)
        elif event.type == "game_ended" and event.seat is not None and match.status != "finished":
            match.end_by_resignation(event.seat)
