"""`Match`, as users have it: a `BaseMatch` with the two calls that need views and bots."""

from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from random import Random
from typing import Self

from sevens_engine import bots
from sevens_engine.bots.own import OwnBot, awaited, instance_of
from sevens_engine.cards import from_byte
from sevens_engine.checks import check_rng
from sevens_engine.match import BaseMatch
from sevens_engine.search.rebuilding import match_from_view
from sevens_engine.shapes import GameView
from sevens_engine.views import view_of


@dataclass(slots=True)
class Match(BaseMatch):
    """The cards and the score. Start one with `Match.new`. A call that raises changes nothing."""

    @classmethod
    def from_view(cls, view: GameView, hands: Sequence[Sequence[str]]) -> Self:
        """The position in a view, given the cards that each seat holds now.

        Raises `Malformed` if they contradict the view. Unless it shows the seed, that is random.
        """
        return match_from_view(cls, view, hands)

    def playout(self, bot: str | OwnBot, rng: Random) -> int:
        """Play the hand to its end with this bot in every seat, and return its winner.

        The bot is a built-in one, which draws from `rng`, or a function or a class of one's own.
        If the hand is already over, nothing changes, and that winner is returned.
        """
        check_rng(rng)
        hand = self.hand or self.hand_in_play()
        if callable(bot) and bot not in bots.BUILT_IN.values():
            # On a copy first, so that a bot that fails leaves this match as it was.
            for byte in _played_by(bot, self.copy())[len(hand.history) :]:
                self.apply(from_byte(byte))
            return hand.held.index(0)
        name = bots.built_in_name(bot)
        strategy, may_choose_a_pass = bots.STRATEGIES[name], name == "random"
        while self.status == "playing":
            move = hand.legal
            if move.bit_count() + (hand.may_pass and may_choose_a_pass) > 1:
                move = bots.move_by(strategy, hand, rng.getrandbits(32))
            if move == hand.held[hand.turn]:
                self.apply(move)  # The last card, which the match scores.
            else:
                hand.move(move)
        return hand.held.index(0)


def _played_by(bot: OwnBot, match: Match) -> bytes:
    """The hand's history, once a user's bot has played it out. A class has an instance a seat."""
    with ExitStack() as closing:
        players = {}
        while (seat := match.turn) is not None:
            if seat not in players:
                players[seat], close = instance_of(bot)
                if close:
                    closing.callback(lambda close=close: awaited(close()))  # type: ignore[misc]
            match.move(awaited(players[seat](view_of(match, seat))))
    assert match.hand
    return match.hand.history
