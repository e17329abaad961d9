"""A run's win counts, and the confidence intervals that follow from them."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import sqrt
from statistics import NormalDist
from typing import Self

Z = NormalDist().inv_cdf(0.975)
VARIANCE_PRIOR = 2.0
"""A prior on the variance, in squared wins, so that a short run is not overconfident."""


@dataclass(frozen=True, slots=True)
class Tally:
    """The totals of some games. Each game has a deal of its own, so they are independent."""

    games: int
    turns: int
    wins: list[int]
    """For each bot. A game that a stand-in won is credited to nobody."""

    def __add__(self, other: Self) -> Self:
        wins = [a + b for a, b in zip(self.wins, other.wins, strict=True)]
        return type(self)(self.games + other.games, self.turns + other.turns, wins)

    def rate(self, bots: Sequence[int]) -> float:
        """The mean win rate of these bots."""
        return sum(self.wins[bot] for bot in bots) / (len(bots) * self.games)

    def interval(self, bot: int) -> tuple[float, float]:
        """The 95% Wilson score interval for the bot's win rate."""
        rate, games = self.rate([bot]), self.games
        middle = rate + Z**2 / (2 * games)
        half = Z * sqrt(rate * (1 - rate) / games + (Z / (2 * games)) ** 2)
        low, high = ((middle + side * half) / (1 + Z**2 / games) for side in (-1, 1))
        return max(0.0, min(low, rate)), min(1.0, max(high, rate))

    def margin(self, bots: Sequence[int], others: Sequence[int]) -> float:
        """The 95% margin of error on the gap between the mean win rates of two sets of bots."""
        games, gap = self.games, self.rate(bots) - self.rate(others)
        squares = sum(self.rate(each) / len(each) for each in (bots, others))
        # As in Wilson's interval, the variance is the one that a gap at the margin would imply.
        # So fewer than four games are never significant, whatever their results.
        variance = squares - gap**2 + VARIANCE_PRIOR / games
        return min(1.0, Z * sqrt(variance / (games - Z**2))) if games > Z**2 else 1.0
