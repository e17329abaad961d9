"""One hand of Sevens, from its deal to the first seat out of cards."""

from dataclasses import dataclass, field
from typing import Self

from sevens_engine.cards import CARDS, PASS, CardSet, Move, from_byte
from sevens_engine.rules import HouseRules

_BYTES = [bytes([byte]) for byte in range(64)]


@dataclass(slots=True)
class Hand:
    """The cards in each seat's hand and on the table, and how they got there."""

    dealer: int
    stacked: bool
    rules: HouseRules
    opener: int
    held: list[CardSet]
    passes_left: list[int]
    layout: CardSet = 0
    history: bytes = b""
    """A byte a move, clockwise from the opener."""
    turn: int = field(init=False)
    """The seat to move, as long as the hand has no winner."""
    legal: CardSet = field(init=False)
    """The cards that the seat on turn may play."""
    may_pass: bool = field(init=False)

    def __post_init__(self) -> None:
        seat = self.turn = (self.opener + len(self.history)) % len(self.held)
        self.legal, self.may_pass = self.rules.options(
            self.held[seat], self.layout, self.passes_left[seat]
        )

    @classmethod
    def new(cls, held: list[CardSet], dealer: int, stacked: bool, rules: HouseRules) -> Self:
        """A hand just dealt. Whoever holds the opening card is on turn."""
        opening_card = CARDS[rules.opening_card]
        opener = next(seat for seat, cards in enumerate(held) if cards & opening_card)
        return cls(dealer, stacked, rules, opener, held, [rules.voluntary_passes] * len(held))

    def copy(self) -> Self:
        """A hand that can be played on without changing this one."""
        hand = object.__new__(type(self))  # `__init__` would ask the rules again.
        hand.dealer, hand.stacked, hand.rules = self.dealer, self.stacked, self.rules
        hand.opener, hand.layout, hand.history = self.opener, self.layout, self.history
        hand.held, hand.passes_left = self.held.copy(), self.passes_left.copy()
        hand.turn, hand.legal, hand.may_pass = self.turn, self.legal, self.may_pass
        return hand

    __copy__ = copy

    @property
    def winner(self) -> int | None:
        """The seat that has run out of cards."""
        return self.held.index(0) if 0 in self.held else None

    def move(self, move: Move) -> None:
        """Play or pass for the seat on turn, or raise `Illegal` and change nothing."""
        seat, held = self.turn, self.held
        if move & self.legal:
            held[seat] ^= move
            self.layout |= move
        elif move != PASS or not self.may_pass:
            raise self.rules.refusal(move, held[seat], self.layout)
        elif self.legal:
            self.passes_left[seat] -= 1
        self.history += _BYTES[move.bit_length()]
        seat = self.turn = (seat + 1) % len(held)
        self.legal, self.may_pass = self.rules.options(
            held[seat], self.layout, self.passes_left[seat]
        )

    def as_dealt(self) -> list[CardSet]:
        """Each seat's cards before the first move."""
        held = self.held.copy()
        for place, byte in enumerate(self.history, start=self.opener):
            held[place % len(held)] |= from_byte(byte)
        return held
