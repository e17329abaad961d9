"""A game: a match with its seats, its clock and its events. No I/O, and time is an argument."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from hmac import compare_digest
from typing import NamedTuple, Self

from sevens_engine import HOST, SPECTATOR, GameView, Match, Occupant, Record, bots, record_of
from sevens_engine.cards import PASS, Move, names
from sevens_engine.views import Table, Viewer, view_of
from sevens_service import tokens
from sevens_service.events import Event, EventType, Millis, to_the_millisecond, to_the_second
from sevens_service.problems import Problem


class Options(NamedTuple):
    """What the creator chose, besides the rules and the seats."""

    auto_deal: bool
    auto_pass: bool
    turn_seconds: int | None
    metadata: Mapping[str, str]


@dataclass(slots=True)
class Game:
    """A method that raises has changed nothing."""

    id: str
    secret: bytes = field(repr=False)
    creator: bytes
    """Whose rate limit a rematch counts against."""
    match: Match
    options: Options
    occupants: list[Occupant]
    generations: list[int]
    """How often each seat's token has been revoked."""
    created_at: Millis
    expires_at: Millis = 0
    version: int = 0
    deadline: Millis | None = None
    seat_changes: int = 0
    next_game_id: str | None = None
    new_events: list[Event] = field(default_factory=list, compare=False)
    """What has happened since the game was loaded."""

    @classmethod
    def new(
        cls,
        game_id: str,
        secret: bytes,
        creator: bytes,
        match: Match,
        options: Options,
        occupants: Sequence[Occupant],
        now: Millis,
    ) -> Self:
        """A game just created, with whatever is automatic already done."""
        game = cls(game_id, secret, creator, match, options, [*occupants], [0] * match.players, now)
        game.settle(now)
        return game

    # Who is calling

    def viewer(self, token: str | None) -> Viewer | None:
        """Who shows this token: a spectator if there is none, and nobody if it is wrong."""
        if token is None:
            return SPECTATOR
        seat = tokens.seat_named_by(token)
        if seat is None:
            genuine: str | None = self.host_token()
        else:
            genuine = self.seat_token(seat) if seat < self.match.players else None
        if genuine and token.isascii() and compare_digest(token, genuine):
            return HOST if seat is None else seat
        return None

    def host_token(self) -> str:
        """The host's token."""
        return tokens.host_token(self.secret)

    def seat_token(self, seat: int, generation: int | None = None) -> str | None:
        """The token of the person in a seat, unless it has changed hands since `generation`."""
        occupant, current = self.occupants[seat], self.generations[seat]
        if occupant.bot or occupant.open or generation not in (None, current):
            return None
        return tokens.seat_token(self.secret, seat, current)

    # What callers see

    def view(self, viewer: Viewer) -> GameView:
        """The game as this viewer sees it."""
        table = Table(
            self.id,
            self.version,
            self.occupants,
            *self.options,
            to_the_millisecond(self.deadline) if self.deadline else None,
            self.next_game_id,
            to_the_second(self.created_at),
            to_the_second(self.expires_at),
        )
        return view_of(self.match, viewer, table)

    def record(self, viewer: Viewer, log: Iterable[Event]) -> Record:
        """The finished hands, played again from the log."""
        match = self.match
        first_dealer = (match.dealer - max(match.hand_number - 1, 0)) % match.players
        again = Match.new(match.players, rules=match.rules, seed=match.seed, dealer=first_dealer)
        again.seed_is_random = match.seed_is_random
        for event in log:
            if event.type == "dealt":
                again.deal([names(cards) for cards in event.stack] if event.stack else None)
            elif event.type in ("played", "passed"):
                again.apply(event.move)
        return record_of(again, viewer, self.occupants)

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

    # What happens

    def deal(self, hands: Sequence[Sequence[str]] | None, now: Millis) -> None:
        """Deal the next hand, from the seed unless it is stacked."""
        match = self.match
        match.check_between_hands()
        if waiting_for := self.open_seats():
            raise Problem(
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
        kind: EventType = "passed" if move == PASS else "played"
        self.log(Event(kind, now, number, mover, move, timed_out))
        if match.status != "playing":
            self.log(Event("hand_ended", now, number, mover, result=match.last_hand))
        if match.status == "finished":
            self.log(Event("game_ended", now, number, mover))
        self._start_turn(now)

    def settle(self, now: Millis) -> None:
        """Make the bots' moves and the automatic passes and deals, until a person is needed."""
        match = self.match
        while True:
            turn = match.turn
            if turn is None:
                if not (self.options.auto_deal and self.can_be_dealt()):
                    return
                self.deal(None, now)
            elif bot := self.occupants[turn].bot:
                self.move(bots.choose(bot, match), now)
            elif self.options.auto_pass and match.legal_moves() == ["pass"]:
                self.move(PASS, now)
            else:
                return

    def catch_up(self, now: Millis) -> None:
        """Play each turn whose time ran out, as of its deadline. No sweeper is needed."""
        while (deadline := self.deadline) is not None and deadline <= now:
            self.move(bots.choose("heuristic", self.match), deadline, timed_out=True)
            self.settle(deadline)

    def log(self, event: Event) -> None:
        """Add an event, which takes the next number and makes a new version."""
        self.version = event.seq = self.version + 1
        self.new_events.append(event)

    def _start_turn(self, now: Millis) -> None:
        seconds = self.options.turn_seconds
        self.deadline = now + 1000 * seconds if seconds and self.match.status == "playing" else None
