"""One hand of Sevens, from its deal to the first seat out of cards."""

from dataclasses import dataclass, field
from typing import Self

from sevens_engine import rules
from sevens_engine.cards import CARDS, PASS, Card, CardSet, Move, from_byte, listed, name, to_byte
from sevens_engine.errors import Illegal


@dataclass(slots=True)
class Hand:
    """The cards in each seat's hand and on the table, and how they got there."""

    dealer: int
    stacked: bool
    opening_card: Card
    opener: int
    held: list[CardSet]
    passes_left: list[int]
    layout: CardSet = 0
    history: bytes = b""
    """A byte a move, clockwise from the opener."""
    turn: int = field(init=False)
    """The seat to move, as long as the hand has no winner."""

    def __post_init__(self) -> None:
        self.turn = (self.opener + len(self.history)) % len(self.held)

    @classmethod
    def new(cls, held: list[CardSet], dealer: int, stacked: bool, house: rules.HouseRules) -> Self:
        """A hand just dealt. Whoever holds the opening card is on turn."""
        opening_card = CARDS[house.opening_card]
        opener = next(seat for seat, cards in enumerate(held) if cards & opening_card)
        passes_left = [house.voluntary_passes] * len(held)
        return cls(dealer, stacked, opening_card, opener, held, passes_left)

    def copy(self) -> Self:
        """A hand that can be played on without changing this one."""
        return type(self)(
            self.dealer,
            self.stacked,
            self.opening_card,
            self.opener,
            self.held.copy(),
            self.passes_left.copy(),
            self.layout,
            self.history,
        )

    __copy__ = copy

    @property
    def winner(self) -> int | None:
        """The seat that has run out of cards."""
        return self.held.index(0) if 0 in self.held else None

    def options(self) -> tuple[CardSet, bool]:
        """The cards that the seat on turn may play, and whether it may pass."""
        seat = self.turn
        legal = rules.legal_cards(self.held[seat], self.layout, self.opening_card)
        return legal, rules.may_pass(legal, self.layout, self.passes_left[seat])

    def move(self, move: Move) -> None:
        """Play or pass for the seat on turn, or raise `Illegal` and change nothing."""
        seat = self.turn
        legal, may_pass = self.options()
        if move == PASS:
            if not may_pass:
                raise Illegal("must_play", f"You cannot pass while you can play {listed(legal)}.")
            if legal:
                self.passes_left[seat] -= 1
        elif not move & legal:
            raise self._why_not(move)
        self.held[seat] ^= move
        self.layout |= move
        self.history += to_byte(move).to_bytes()
        self.turn = (seat + 1) % len(self.held)

    def as_dealt(self) -> list[CardSet]:
        """Each seat's cards before the first move."""
        held = self.held.copy()
        for place, byte in enumerate(self.history, start=self.opener):
            held[place % len(held)] |= from_byte(byte)
        return held

    def _why_not(self, card: Card) -> Illegal:
        if not card & self.held[self.turn]:
            where = "is already on the table" if card & self.layout else "is not in your hand"
            return Illegal("card_not_held", f"{name(card)} {where}. Play a card that you hold.")
        if not self.layout:
            opening = name(self.opening_card)
            return Illegal("opening_card_required", f"The hand opens with {opening}. Play that.")
        return Illegal(
            "card_not_playable",
            f"{name(card)} cannot be played until {name(rules.support(card))} is on the table.",
        )
