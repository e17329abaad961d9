"""A built-in bot's only input: what the seat on turn is allowed to know."""

from functools import lru_cache
from typing import NamedTuple, Self

from sevens_engine.cards import CardSet, parse_move, to_byte
from sevens_engine.errors import Illegal
from sevens_engine.hand import Hand
from sevens_engine.match import BaseMatch
from sevens_engine.rules import HouseRules
from sevens_engine.shapes import GameView

_parse = lru_cache(maxsize=256)(parse_move)
_PLAIN_GAME = HouseRules().by_name().items()


class Observation(NamedTuple):
    """A seat's view of its turn, with cards as bit sets. It holds no other seat's cards."""

    seat: int
    held: CardSet
    legal: CardSet
    may_pass: bool
    layout: CardSet
    history: bytes
    card_counts: tuple[int, ...]
    changed_rules: frozenset[str]
    """The names of the house rules that differ from the plain game."""

    @classmethod
    def of_match(cls, match: BaseMatch) -> Self:
        """What the seat on turn can see."""
        return cls.of_hand(match.hand_in_play())

    @classmethod
    def of_hand(cls, hand: Hand) -> Self:
        """What the seat on turn can see of a hand in play."""
        return cls(
            hand.turn,
            hand.held[hand.turn],
            hand.legal,
            hand.may_pass,
            hand.layout,
            hand.history,
            tuple(cards.bit_count() for cards in hand.held),
            frozenset(hand.rules.changed()),
        )

    @classmethod
    def of_view(cls, view: GameView) -> Self:
        """What the seat on turn can see, from the view of that seat or of the host."""
        seat = view["turn"]
        held = None if seat is None else view["seats"][seat]["cards"]
        if seat is None or held is None:
            raise Illegal("not_your_turn", "A bot needs the view of the seat that is on turn.")
        moves = list(map(_parse, view["moves"]))
        return cls(
            seat,
            sum(map(_parse, held)),
            sum(map(_parse, view["legal_moves"]["cards"])),
            view["legal_moves"]["can_pass"],
            sum(moves),
            bytes(map(to_byte, moves)),
            tuple(other["card_count"] for other in view["seats"]),
            frozenset(rule for rule, _ in view["rules"].items() - _PLAIN_GAME),
        )
