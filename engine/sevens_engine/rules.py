"""The rules, and the house rules that vary them.

`HouseRules` alone decides what is legal, and why a move is not. The three functions above it are
the plain game's rules, in integers. Code that calls one of them directly, as the compiled kernel
and the solver do, must list the house rules that it supports, and be used under no others.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields
from functools import cached_property
from typing import Any, Literal, NamedTuple, NotRequired, Self, TypeAlias, TypedDict, get_args

from sevens_engine.cards import (
    ABOVE_SEVEN,
    BELOW_SEVEN,
    CARDS,
    PACK,
    PASS,
    SEVENS,
    Card,
    CardSet,
    Move,
    each,
    listed,
    name,
    names,
    parse_card,
    pips,
)
from sevens_engine.checks import whole_number
from sevens_engine.errors import Illegal, Malformed, RuleConflict

MIN_PLAYERS, MAX_PLAYERS = 2, 6
MAX_HANDS_TO_WIN = 10
MAX_VOLUNTARY_PASSES = 10
MAX_HANDS_TO_PLAY = 50
MAX_POINTS_LIMIT = 500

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


class Rule(NamedTuple):
    """The declaration of one house rule. Its checks, its API schemas and its flag come from it."""

    default: Any
    """None for a rule that is off unless it is set."""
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
        if value is None and self.default is None:
            return None
        if isinstance(self.values, range):
            return whole_number(label, value, self.values[0], self.values[-1])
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


class Format1Rules(TypedDict):
    """The house rules of record format 1, which every record lists. No rule is ever added here."""

    hands_to_win: int
    leftover_points: LeftoverPoints
    opening_card: str
    voluntary_passes: int


class RulesView(Format1Rules):
    """`HouseRules`, as views give them."""

    hands_to_play: int | None
    points_limit: int | None


class RecordRules(Format1Rules):
    """`HouseRules`, as records give them: a later rule is left out unless it is set."""

    hands_to_play: NotRequired[int]
    points_limit: NotRequired[int]


@dataclass(frozen=True)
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
    hands_to_play: int | None = _rule(
        None,
        range(1, MAX_HANDS_TO_PLAY + 1),
        "Makes it a match on points, which ends after this many hands. Needs leftover points.",
        "In a match on points, the most hands that are played.",
    )
    points_limit: int | None = _rule(
        None,
        range(1, MAX_POINTS_LIMIT + 1),
        "Makes it a match on points, which ends when a seat has this many, or after"
        f" {MAX_HANDS_TO_PLAY} hands. Needs leftover points.",
        "In a match on points, the score that ends it.",
    )

    def __post_init__(self) -> None:
        for label, rule in HOUSE_RULES.items():
            object.__setattr__(self, label, rule.checked(label, getattr(self, label)))
        if self.on_points:
            label = "hands_to_play" if self.hands_to_play else "points_limit"
            needs = f"{label} makes a match on points, so"
            if self.leftover_points == "none":
                message = f"{needs} leftover_points must be cards or pips."
                raise RuleConflict(message, label, "leftover_points")
            if self.hands_to_win > 1:
                raise RuleConflict(f"{needs} hands_to_win must be 1.", label, "hands_to_win")

    @classmethod
    def from_mapping(cls, rules: Mapping[str, Any]) -> Self:
        """The rules in a dict, such as a view's. Raises `Malformed` for a name that is unknown."""
        if unknown := rules.keys() - HOUSE_RULES.keys():
            raise Malformed(f"There is an unknown house rule: {min(map(repr, unknown)):.40}.")
        return cls(**rules)

    @property
    def on_points(self) -> bool:
        """Whether the fewest points win the match, and not the most hands."""
        return self.hands_to_play is not None or self.points_limit is not None

    def changed(self) -> dict[str, Any]:
        """The rules that differ from their defaults, by name."""
        return self._changed.copy()

    def by_name(self) -> dict[str, Any]:
        """Every rule, by name."""
        return self._by_name.copy()

    # Every view and every stored move needs these.

    @cached_property
    def _changed(self) -> dict[str, Any]:
        values = ((rule, getattr(self, rule.name)) for rule in fields(self))
        return {rule.name: value for rule, value in values if value != rule.default}

    @cached_property
    def _by_name(self) -> dict[str, Any]:
        return {label: getattr(self, label) for label in HOUSE_RULES}

    def fitting(self, layout: CardSet) -> CardSet:
        """The cards that may go on this layout. A card that fits must fit until it is played."""
        return playable(layout) if layout else CARDS[self.opening_card]

    def options(self, held: CardSet, layout: CardSet, passes_left: int) -> tuple[CardSet, bool]:
        """The cards that the seat on turn may play, and whether it may pass."""
        legal = held & self.fitting(layout)
        return legal, may_pass(legal, layout, passes_left)

    def needed_for(self, card: Card) -> CardSet:
        """The cards without which this one does not fit, even with all the others down."""
        rest = PACK ^ card
        return sum(other for other in each(rest) if not card & self.fitting(rest ^ other))

    def refusal(self, move: Move, held: CardSet, layout: CardSet) -> Illegal:
        """Why the seat on turn may not make this move."""
        if move == PASS:
            legal = listed(held & self.fitting(layout))
            return Illegal("must_play", f"You cannot pass while you can play {legal}.")
        if not move & held:
            where = "is already on the table" if move & layout else "is not in your hand"
            return Illegal("card_not_held", f"{name(move)} {where}. Play a card that you hold.")
        if not layout:
            opening = self.opening_card
            return Illegal("opening_card_required", f"The hand opens with {opening}. Play that.")
        needed = names(self.needed_for(move) & ~layout)
        verb = "is" if len(needed) == 1 else "are"
        when = f"until {' and '.join(needed)} {verb} on the table" if needed else "yet"
        return Illegal("card_not_playable", f"{name(move)} cannot be played {when}.")

    def match_is_over(self, hands_won: Sequence[int], points: Sequence[int]) -> bool:
        """Whether a match ends at this score. Each has an entry a seat."""
        if not self.on_points:
            return max(hands_won) >= self.hands_to_win
        at_limit = self.points_limit is not None and max(points) >= self.points_limit
        return at_limit or sum(hands_won) >= (self.hands_to_play or MAX_HANDS_TO_PLAY)

    def points_for(self, cards_left: CardSet) -> int:
        """What a seat scores for the cards that it holds when a hand ends."""
        if self.leftover_points == "pips":
            return pips(cards_left)
        return cards_left.bit_count() if self.leftover_points == "cards" else 0


HOUSE_RULES: dict[str, Rule] = {rule.name: rule.metadata["rule"] for rule in fields(HouseRules)}
"""Each house rule's declaration, by its name."""

FORMAT_1_RULES = Format1Rules.__required_keys__
