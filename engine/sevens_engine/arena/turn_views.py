"""A seat's views on its own turns, made by reusing what has not changed since the last."""

from functools import lru_cache

from sevens_engine.cards import CLUBS, DIAMONDS, HEARTS, SPADES, move_names, names
from sevens_engine.match import BaseMatch
from sevens_engine.shapes import GameView
from sevens_engine.views import ViewContext, result_view, view_of

_names = lru_cache(maxsize=4096)(names)


class TurnViews:
    """One seat's views through the hand in play. Each equals what `view_of` would give."""

    def __init__(self, match: BaseMatch, seat: int, context: ViewContext) -> None:
        self._hand = match.hand_in_play()
        self._last_hand = match.last_hand
        self._you, self._held = seat, self._hand.held[seat]
        self._first = view_of(match, seat, context)
        self._first["turn"] = seat
        self._seats = list(enumerate(self._first["seats"]))
        self._cards = names(self._held)
        self._moves: list[str] = []

    def next(self) -> GameView:
        """The view on the seat's turn. It shares nothing that a bot could change."""
        first, you, hand, moves = self._first, self._you, self._hand, self._moves
        held, layout = hand.held, hand.layout
        moves += move_names(hand.history[len(moves) :])
        seats = []
        for number, seat in self._seats:
            seat["card_count"] = held[number].bit_count()
            seats.append(seat.copy())
        if held[you] != self._held:
            self._held = held[you]
            self._cards.remove(moves[-len(held)])
        seats[you]["cards"] = self._cards.copy()
        seats[you]["passes_left"] = hand.passes_left[you]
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
        if self._last_hand:
            view["last_hand"] = result_view(self._last_hand)
        return view
