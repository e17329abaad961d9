"""A match: hands of Sevens, until one seat has won enough of them, or has won on points."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from reprlib import repr as brief
from typing import Literal, NamedTuple, Self, TypeAlias

from sevens_engine import shuffle
from sevens_engine.cards import MOVES, PASS, Card, CardSet, Move, names, parse_card, parse_move
from sevens_engine.checks import plain_int, whole_number
from sevens_engine.errors import Illegal, Malformed
from sevens_engine.hand import Hand
from sevens_engine.rules import MAX_PLAYERS, MIN_PLAYERS, HouseRules

Status: TypeAlias = Literal["waiting", "playing", "hand_over", "finished"]
EndedBy: TypeAlias = Literal["play", "resignation"]

_PLAIN_GAME = HouseRules()


class HandResult(NamedTuple):
    """How a hand ended. `cards_left` and `points` have an entry for each seat."""

    hand_number: int
    winner: int
    last_card: Card
    cards_left: Sequence[CardSet]
    points: Sequence[int]


@dataclass(slots=True)
class BaseMatch:
    """The cards and the score, which is all of a `Match` that needs no view and no bot.

    It is the type that views and bots take. To make a match, use `sevens_engine.Match`.
    """

    players: int
    rules: HouseRules
    seed: str = field(repr=False)
    seed_is_random: bool
    dealer: int
    hands_won: list[int]
    points: list[int]
    status: Status = "waiting"
    hand_number: int = 0
    hand: Hand | None = field(default=None, repr=False)
    last_hand: HandResult | None = None
    finished_hands: list[Hand] = field(default_factory=list, repr=False, compare=False)
    """Kept for the record alone: play never reads it."""
    recent_winners: tuple[int, ...] = ()
    """In a match on points, the seats that have won a hand, latest first. It breaks a tie."""
    winner_by_resignation: int | None = None

    @classmethod
    def new(
        cls,
        players: int = 4,
        *,
        rules: HouseRules | None = None,
        seed: str | int | None = None,
        dealer: int | None = None,
    ) -> Self:
        """A match before its first deal. The seed is random, and the dealer cut, unless given."""
        players = whole_number("players", players, MIN_PLAYERS, MAX_PLAYERS)
        text = shuffle.random_seed() if seed is None else _seed_text(seed)
        if dealer is None:
            dealer = shuffle.cut(text, players)
        dealer = whole_number("dealer", dealer, 0, players - 1)
        house = _PLAIN_GAME if rules is None else rules
        if not isinstance(house, HouseRules):
            example = "HouseRules(hands_to_win=3)"
            raise Malformed(f"rules must be a HouseRules, such as {example}, not {brief(rules)}.")
        return cls(players, house, text, seed is None, dealer, [0] * players, [0] * players)

    def copy(self) -> Self:
        """A match that can be played on without changing this one, and has the same later deals."""
        # Finished hands and their results never change, so they are shared.
        return type(self)(
            self.players,
            self.rules,
            self.seed,
            self.seed_is_random,
            self.dealer,
            self.hands_won.copy(),
            self.points.copy(),
            self.status,
            self.hand_number,
            self.hand and self.hand.copy(),
            self.last_hand,
            self.finished_hands.copy(),
            self.recent_winners,
            self.winner_by_resignation,
        )

    __copy__ = copy

    def rematch(self) -> Self:
        """A new match with the same players and rules, a random seed and the next dealer."""
        return self.new(self.players, rules=self.rules, dealer=(self.dealer + 1) % self.players)

    @property
    def first_dealer(self) -> int:
        """The seat that dealt the first hand, or will deal it."""
        return (self.dealer - max(self.hand_number - 1, 0)) % self.players

    @property
    def turn(self) -> int | None:
        """The seat to move, while a hand is in play."""
        return self.hand.turn if self.hand and self.status == "playing" else None

    @property
    def winner(self) -> int | None:
        """The seat that won the match, once it is finished."""
        if self.status != "finished" or self.winner_by_resignation is not None:
            return self.winner_by_resignation
        assert self.last_hand is not None
        if not self.rules.on_points:
            return self.last_hand.winner
        # Of seats that tie, `min` takes the first.
        seats = (*self.recent_winners, *range(self.players))
        return min(seats, key=lambda seat: (self.points[seat], -self.hands_won[seat]))

    @property
    def ended_by(self) -> EndedBy | None:
        """How the match ended, once it has."""
        if self.status != "finished":
            return None
        return "play" if self.winner_by_resignation is None else "resignation"

    def legal_moves(self) -> list[str]:
        """What the seat on turn may do: its playable cards, then `pass` if it may."""
        if self.status != "playing":
            return []
        hand = self.hand_in_play()
        return names(hand.legal) + ["pass"] * hand.may_pass

    def deal(self, hands: Sequence[Sequence[str]] | None = None) -> None:
        """Deal the next hand from the seed, or stack it with one list of cards a seat."""
        self.check_between_hands()
        self.deal_unchecked(None if hands is None else shuffle.stacked_deal(hands, self.players))

    def deal_unchecked(self, stack: list[CardSet] | None) -> None:
        """`deal`, when a deal is known to be due and `stack`, if given, to be a whole pack."""
        dealer = (self.dealer + 1) % self.players if self.hand else self.dealer
        held = stack or shuffle.seeded_deal(self.seed, self.hand_number + 1, self.players, dealer)
        self.hand = Hand.new(held, dealer, stack is not None, self.rules)
        self.dealer = dealer
        self.hand_number += 1
        self.status = "playing"

    def play(self, card: str, seat: int | None = None) -> None:
        """Play a card for the seat on turn. `seat`, if given, must be that seat."""
        self.apply(parse_card(card), seat)

    def pass_turn(self, seat: int | None = None) -> None:
        """Pass for the seat on turn. `seat`, if given, must be that seat."""
        self.apply(PASS, seat)

    def move(self, move: str, seat: int | None = None) -> None:
        """Make a move as a bot gives it: a card, or `pass`."""
        self.apply(parse_move(move), seat)

    def apply(self, move: Move, seat: int | None = None) -> None:
        """Make a move that is already parsed."""
        if type(move) is not int or move not in MOVES:
            raise Malformed(f"{brief(move)} is not a parsed move. Give a card's name to `move`.")
        if seat is not None and type(seat) is not int and type(seat := plain_int(seat)) is not int:
            raise Malformed(f"seat must be a whole number, not {brief(seat)}.")
        hand = self.hand_in_play()
        mover = hand.turn
        if seat is not None and seat != mover:
            raise Illegal("not_your_turn", f"It is seat {mover}'s turn. Seat {seat} must wait.")
        hand.move(move)
        if not hand.held[mover]:
            self._score(hand, mover, move)

    def end_by_resignation(self, winner: int) -> None:
        """End the match now, since every other seat has resigned. A hand in play scores nothing."""
        self.check_unfinished()
        self.status, self.winner_by_resignation = "finished", winner

    def hand_in_play(self) -> Hand:
        """The hand being played. Raises `Illegal` between hands and after the last."""
        if self.hand and self.status == "playing":
            return self.hand
        self.check_unfinished()
        raise Illegal("no_hand_in_play", "No hand is in play. Deal first.")

    def check_between_hands(self) -> None:
        """Raise `Illegal` unless a deal comes next."""
        self.check_unfinished()
        if self.status == "playing":
            raise Illegal("hand_in_play", "A hand is in play. Finish it before the next deal.")

    def check_unfinished(self) -> None:
        """Raise `Illegal` if the match is over."""
        if self.status == "finished":
            raise Illegal(
                "game_finished", f"The game is over: seat {self.winner} won. Start another."
            )

    def _score(self, hand: Hand, winner: int, last_card: Card) -> None:
        points = [self.rules.points_for(cards) for cards in hand.held]
        self.last_hand = HandResult(self.hand_number, winner, last_card, hand.held, points)
        self.finished_hands.append(hand)
        self.points = [total + scored for total, scored in zip(self.points, points, strict=True)]
        self.hands_won[winner] += 1
        if self.rules.on_points:
            self.recent_winners = tuple(dict.fromkeys((winner, *self.recent_winners)))
        is_over = self.rules.match_is_over(self.hands_won, self.points)
        self.status = "finished" if is_over else "hand_over"


def _seed_text(seed: str | int) -> str:
    longest, seed = shuffle.MAX_SEED_LENGTH, plain_int(seed)
    text = str(seed) if type(seed) is int and abs(seed) < 10**longest else seed
    if not isinstance(text, str) or len(text) > longest:
        raise Malformed(f"seed must be text of at most {longest} characters, or a whole number.")
    try:
        text.encode()
    except UnicodeEncodeError:
        raise Malformed("seed holds half of a surrogate pair, which is not text.") from None
    return str(text)
