"""The rules, and the house rules that vary them.

`playable`, `legal_cards` and `may_pass` use integers alone, so the arena can compile them.
"""

from dataclasses import dataclass, field, fields
from typing import Any, Literal, NamedTuple, TypeAlias, TypedDict, get_args

from sevens_engine.cards import (
    ABOVE_SEVEN,
    BELOW_SEVEN,
    CARDS,
    SEVENS,
    Card,
    CardSet,
    name,
    names,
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


class Rule(NamedTuple):
    """The declaration of one house rule. Its checks, its API schemas and its flag come from it."""

    default: Any
    values: range | tuple[str, ...]
    """The whole numbers, the words or the cards that it may be."""
    description: str
    """For someone who chooses it."""
    summary: str
    """For someone who reads it in a view."""

    @property
    def is_card(self) -> bool:
        return self.values[0] in CARDS

    def checked(self, label: str, value: Any) -> Any:
        """The value, with a card in its short form. Raises `Malformed` if it is not allowed."""
        if isinstance(self.values, range):
            check_range(label, value, self.values[0], self.values[-1])
            return value
        value = name(parse_card(value)) if self.is_card else value
        if value not in self.values:
            *others, last = self.values
            choices = f"a 7, not {value}" if self.is_card else f"{', '.join(others)} or {last}"
            raise Malformed(f"{label} must be {choices}.")
        return value


def _rule(
    default: Any, values: range | tuple[str, ...], description: str, summary: str = ""
) -> Any:
    rule = Rule(default, values, description, summary or description)
    return field(default=default, metadata={"rule": rule})


class RulesView(TypedDict):
    """`HouseRules`, as views and records give them."""

    hands_to_win: int
    leftover_points: LeftoverPoints
    opening_card: str
    voluntary_passes: int


@dataclass(frozen=True, slots=True)
class HouseRules:
    """The variations on the rules that a match is played with. The defaults are the plain game."""

    hands_to_win: int = _rule(1, range(1, MAX_HANDS_TO_WIN + 1), "Hands that win the game.")
    leftover_points: LeftoverPoints = _rule(  # noqa: RUF009
        "none",
        get_args(LeftoverPoints),
        "What a seat scores for the cards that it is left with.",
        "What the cards left in hand score.",
    )
    opening_card: str = _rule("7D", tuple(names(SEVENS)), "The 7 that opens.")
    voluntary_passes: int = _rule(
        0,
        range(MAX_VOLUNTARY_PASSES + 1),
        "How often in a hand a seat may pass although it could play.",
        "How often in a hand a seat may pass by choice.",
    )

    def __post_init__(self) -> None:
        for label, rule in HOUSE_RULES.items():
            object.__setattr__(self, label, rule.checked(label, getattr(self, label)))

    def changed(self) -> dict[str, Any]:
        """The rules that differ from their defaults, by name."""
        values = ((each, getattr(self, each.name)) for each in fields(self))
        return {each.name: value for each, value in values if value != each.default}

    def points_for(self, cards_left: CardSet) -> int:
        """What a seat scores for the cards that it holds when a hand ends."""
        if self.leftover_points == "pips":
            return pips(cards_left)
        return cards_left.bit_count() if self.leftover_points == "cards" else 0


HOUSE_RULES: dict[str, Rule] = {each.name: each.metadata["rule"] for each in fields(HouseRules)}
"""Each house rule's declaration, by its name."""
