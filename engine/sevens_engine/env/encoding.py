"""A match as arrays: what one seat knows of it, and its whole state."""

import struct
from typing import Any, TypeAlias

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from sevens_engine.cards import CARDS, PACK, from_byte, pips, to_byte
from sevens_engine.hand import Hand
from sevens_engine.rules import MAX_HANDS_TO_PLAY, MAX_VOLUNTARY_PASSES
from sevens_engine.search.match import Match

Observation: TypeAlias = dict[str, NDArray[Any]]

ACTIONS = (*CARDS, "pass")
"""Each action's move: `13 * suit + rank - 1` is a card, and 52 is a pass."""

_CARD_BITS = np.array([to_byte(card) - 1 for card in CARDS.values()])
_PASS_BIT = 63
"""No card has this bit, so it stands for a pass in the set that the mask is made from."""
_ACTION_BITS = np.append(_CARD_BITS, _PASS_BIT)
_HIGHEST_SCORE = [26, MAX_HANDS_TO_PLAY, MAX_HANDS_TO_PLAY * pips(PACK)]
"""Of a seat's cards in hand, hands won and points."""


class Encoder:
    """Makes observations. It remembers the moves that it has read, so each is read only once."""

    def __init__(self, players: int) -> None:
        self._players, self._sets = players, 2 + 2 * players
        # The mask's set is packed first, and the observation's after it.
        self._flag_bits = (64 * np.arange(1, self._sets + 1)[:, None] + _CARD_BITS).ravel()
        self._start_hand(0)

    def space(self) -> spaces.Space[Any]:
        """The space that every observation lies in."""
        highest = [1] * 52 * self._sets + _HIGHEST_SCORE * self._players + [MAX_VOLUNTARY_PASSES]
        return spaces.Dict(
            observation=spaces.Box(0, np.array(highest, np.float32), dtype=np.float32),
            action_mask=spaces.Box(0, 1, (len(ACTIONS),), np.int8),
        )

    def encode(self, match: Match, seat: int) -> Observation:
        """The seat's observation, once a hand has been dealt."""
        hand = match.hand
        assert hand
        self._read_moves(hand)
        legal, may_pass = (hand.legal, hand.may_pass) if match.turn == seat else (0, False)
        packed = struct.pack(
            f"<{1 + self._sets}Q",
            legal | may_pass << _PASS_BIT,
            hand.held[seat],
            hand.layout,
            *self._played[seat:] + self._played[:seat],
            *self._passed_over[seat:] + self._passed_over[:seat],
        )
        bits = np.unpackbits(np.frombuffer(packed, np.uint8), bitorder="little").view(np.int8)
        numbers: list[int] = []
        for other in range(seat - self._players, seat):  # Clockwise, from the observer.
            numbers += hand.held[other].bit_count(), match.hands_won[other], match.points[other]
        numbers.append(hand.passes_left[seat])
        return {
            "observation": np.concatenate((bits[self._flag_bits], numbers), dtype=np.float32),
            "action_mask": bits[_ACTION_BITS],
        }

    def state_space(self) -> spaces.Box:
        """The space that every state lies in."""
        per_seat = [*_HIGHEST_SCORE, MAX_VOLUNTARY_PASSES, 1]
        highest = [1] * 52 * (1 + 3 * self._players) + per_seat * self._players
        return spaces.Box(0, np.array(highest, np.float32), dtype=np.float32)

    def encode_state(self, match: Match) -> NDArray[Any]:
        """Every seat's cards, and all that any seat observes, once a hand has been dealt."""
        hand = match.hand
        assert hand
        self._read_moves(hand)
        sets = np.array([*hand.held, hand.layout, *self._played, *self._passed_over])
        numbers: list[int] = []
        for seat, cards in enumerate(hand.held):
            numbers += cards.bit_count(), match.hands_won[seat], match.points[seat]
            numbers += hand.passes_left[seat], seat == match.turn
        flags = sets[:, None] >> _CARD_BITS & 1
        return np.concatenate((flags.ravel(), numbers), dtype=np.float32)

    def _start_hand(self, opener: int) -> None:
        self._opener, self._history = opener, b""
        self._played, self._passed_over = [0] * self._players, [0] * self._players

    def _read_moves(self, hand: Hand) -> None:
        if hand.opener != self._opener or not hand.history.startswith(self._history):
            self._start_hand(hand.opener)
        for place in range(len(self._history), len(hand.history)):
            seat = (hand.opener + place) % self._players
            if card := from_byte(hand.history[place]):
                self._played[seat] |= card
            else:
                self._passed_over[seat] = hand.rules.fitting(sum(self._played))
        self._history = hand.history
