"""A seat's views on its own turns, made by reusing what has not changed since the last."""

from sevens_engine.cards import CLUBS, DIAMONDS, HEARTS, SPADES, CardSet, names
from sevens_engine.match import Match
from sevens_engine.shapes import GameView
from sevens_engine.views import ViewContext, result_view, view_of

_ROWS = {
    row: names(row)
    for suit in range(0, 64, 16)
    for row in (0, *((2 << high) - (1 << low) << suit for low in range(7) for high in range(6, 13)))
}
"""The names in every row that a suit can have on the table."""


class TurnViews:
    """One seat's views through the hand in play. Each equals what `view_of` would give."""

    def __init__(self, match: Match, seat: int, context: ViewContext) -> None:
        self._hand = match.hand_in_play()
        self._last_hand = match.last_hand
        self._you, self._held = seat, self._hand.held[seat]
        self._first = view_of(match, seat, context)
        self._first["turn"] = seat
        self._seats = list(enumerate(self._first["seats"]))
        self._cards = names(self._held)

    def next(self, layout: CardSet, moves: list[str], legal: list[str], may_pass: bool) -> GameView:
        """The view on the seat's turn. It shares nothing that a bot could change."""
        first, you, held = self._first, self._you, self._hand.held
        seats = []
        for number, seat in self._seats:
            seat["card_count"] = held[number].bit_count()
            seats.append(seat.copy())
        if held[you] != self._held:
            self._held = held[you]
            self._cards.remove(moves[-len(held)])
        seats[you]["cards"] = self._cards.copy()
        seats[you]["passes_left"] = self._hand.passes_left[you]
        view = first.copy()
        view["rules"] = first["rules"].copy()
        view["layout"] = {
            "clubs": _ROWS[layout & CLUBS].copy(),
            "diamonds": _ROWS[layout & DIAMONDS].copy(),
            "hearts": _ROWS[layout & HEARTS].copy(),
            "spades": _ROWS[layout & SPADES].copy(),
        }
        view["moves"] = moves.copy()
        view["seats"] = seats
        view["legal_moves"] = {"cards": legal, "can_pass": may_pass}
        if self._last_hand:
            view["last_hand"] = result_view(self._last_hand)
        return view
