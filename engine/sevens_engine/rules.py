"""The rules, and the house rules that vary them.

`playable`, `legal_cards` and `may_pass` use integers alone, so the arena can compile them.
"""

from dataclasses import dataclass
from typing import Literal, TypeAlias, get_args

from sevens_engine.cards import (
    ABOVE_SEVEN,
    BELOW_SEVEN,
    SEVENS,
    Card,
    CardSet,
    name,
    parse_card,
    pips,
)
from sevens_engine.errors import Malformed

MIN_PLAYERS, MAX_PLAYERS = 2, 6
MAX_HANDS_TO_WIN = 10
MAX_VOLUNTARY_PASSES = 10

LeftoverPoints: TypeAlias = Literal["none", "cards", "pips"]


def playable(layout: CardSet) -> CardSet:
    """The cards that fit the layout: every 7, and the next card at each end of a row."""
    return (SEVENS | (layout << 1) & ABOVE_SEVEN | (layout >> 1) & BELOW_SEVEN) & ~layout


def legal_cards(held: CardSet, layout: CardSet, opening_card: Card) -> CardSet:
    """The cards that the seat on turn may play. An empty table takes the opening card alone."""
    return held & (playable(layout) if layout else opening_card)


def may_pass(legal: CardSet, layout: CardSet, passes_left: int) -> bool:
    """A seat passes when it cannot play, or by choice with a pass left, but never to open."""
    return legal == 0 or (passes_left > 0 and layout != 0)


def support(card: Card) -> Card:
    """The neighbour, on the side of the 7, that must be down before this card."""
    return card >> 1 if card & ABOVE_SEVEN else card << 1


def check_range(what: str, value: object, low: int, high: int) -> None:
    """Raise `Malformed` unless the value is a whole number from `low` to `high`."""
    if type(value) is not int or not low <= value <= high:
        raise Malformed(f"{what} must be a whole number from {low} to {high}, not {value!r:.24}.")


@dataclass(frozen=True, slots=True)
class HouseRules:
    """The options of a game. The defaults are the plain game."""

    hands_to_win: int = 1
    leftover_points: LeftoverPoints = "none"
    opening_card: str = "7D"
    voluntary_passes: int = 0

    def __post_init__(self) -> None:
        check_range("hands_to_win", self.hands_to_win, 1, MAX_HANDS_TO_WIN)
        check_range("voluntary_passes", self.voluntary_passes, 0, MAX_VOLUNTARY_PASSES)
        if self.leftover_points not in get_args(LeftoverPoints):
            raise Malformed("leftover_points must be none, cards or pips.")
        opening_card = parse_card(self.opening_card)
        if not opening_card & SEVENS:
            raise Malformed(f"opening_card must be a 7, not {name(opening_card)}.")
        object.__setattr__(self, "opening_card", name(opening_card))

    def points_for(self, cards_left: CardSet) -> int:
        """What a seat scores for the cards that it holds when a hand ends."""
        if self.leftover_points == "pips":
            return pips(cards_left)
        return cards_left.bit_count() if self.leftover_points == "cards" else 0
