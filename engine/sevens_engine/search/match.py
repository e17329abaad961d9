"""`Match`, as users have it: a `BaseMatch` with the two calls that need views and bots."""

from collections.abc import Sequence
from dataclasses import dataclass
from random import Random
from typing import Self

from sevens_engine import bots
from sevens_engine.checks import check_rng
from sevens_engine.match import BaseMatch
from sevens_engine.search.rebuilding import match_from_view
from sevens_engine.shapes import GameView


@dataclass(slots=True)
class Match(BaseMatch):
    """The cards and the score. Start one with `Match.new`. A call that raises changes nothing."""

    @classmethod
    def from_view(cls, view: GameView, hands: Sequence[Sequence[str]]) -> Self:
        """The position in a view, given the cards that each seat holds now.

        Raises `Malformed` if they contradict the view. Unless it shows the seed, that is random.
        """
        return match_from_view(cls, view, hands)

    def playout(self, bot: str | bots.Bot, rng: Random) -> int:
        """Play the hand to its end with a built-in bot in every seat, and return its winner.

        If the hand is already over, nothing changes, and that winner is returned.
        """
        name = bots.built_in_name(bot)
        check_rng(rng)
        hand = self.hand or self.hand_in_play()
        while self.status == "playing":
            move = hand.legal
            if move.bit_count() + (hand.may_pass and name == "random") > 1:
                move = bots.move_by(bots.STRATEGIES[name], self, rng.getrandbits(32))
            self.apply(move)
        return hand.held.index(0)
