"""A seat's views on its own turns, made by reusing what has not changed since the last."""

from functools import lru_cache
from typing import Any, NamedTuple

from sevens_engine.cards import CLUBS, DIAMONDS, HEARTS, SPADES, CardSet, move_names, names
from sevens_engine.hand import Hand
from sevens_engine.shapes import GameView

_names = lru_cache(maxsize=4096)(names)
_MOVE_NAMES = move_names(bytes(range(64)))


class Turn(NamedTuple):
    """The fields of a `Hand` that a view is made from, for a bot in another process."""

    history: bytes
    layout: CardSet
    held: list[CardSet]
    passes_left: list[int]
    legal: CardSet
    may_pass: bool


def masked_turn(hand: Hand) -> tuple[Any, ...]:
    """The values of a `Turn`, in which each other seat has only the right number of cards."""
    seat = hand.turn
    held = [(1 << cards.bit_count()) - 1 for cards in hand.held]
    held[seat] = hand.held[seat]
    passes_left = [hand.passes_left[seat]] * len(held)
    return hand.history, hand.layout, held, passes_left, hand.legal, hand.may_pass


class TurnViews:
    """One seat's views through a hand, given its `first`. Each equals what `view_of` would give."""

    def __init__(self, first: GameView) -> None:
        assert first["you"] is not None
        self.first = first
        self._you = first["turn"] = first["you"]
        self._seats = list(enumerate(first["seats"]))
        self._cards = [*(first["seats"][self._you]["cards"] or ())]
        self._moves: list[str] = []

    def next(self, hand: Hand | Turn) -> GameView:
        """The view on the seat's next turn. It shares nothing that a bot could change."""
        first, you, moves, held, layout = self.first, self._you, self._moves, hand.held, hand.layout
        for byte in hand.history[len(moves) :]:
            moves.append(_MOVE_NAMES[byte])
        seats = []
        for number, seat in self._seats:
            seat["card_count"] = held[number].bit_count()
            seats.append(seat.copy())
        own = seats[you]
        if own["card_count"] < len(self._cards):
            self._cards.remove(moves[-len(held)])
        own["cards"], own["passes_left"] = self._cards.copy(), hand.passes_left[you]
        view = first.copy()
        view["rules"] = first["rules"].copy()
        view["layout"] = {
            "clubs": _names(layout & CLUBS).copy(),
            "diamonds": _names(layout & DIAMONDS).copy(),
            "hearts": _names(layout & HEARTS).copy(),
            "spades": _names(layout & SPADES).copy(),
        }
        view["moves"] = moves.copy()
        view["seats"] = seats
        view["legal_moves"] = {"cards": _names(hand.legal).copy(), "can_pass": hand.may_pass}
        if result := first["last_hand"]:
            cards_left = [cards.copy() for cards in result["cards_left"]]
            view["last_hand"] = {**result, "cards_left": cards_left, "points": [*result["points"]]}
        return view
