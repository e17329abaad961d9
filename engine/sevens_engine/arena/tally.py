"""A run's win counts, and the confidence intervals that follow from them.

The games of one deal are not independent, so a deal is the unit of every error estimate.
"""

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
    """Sufficient statistics for some games. They are integers, so tallies add up in any order."""

    turns: int
    wins: list[int]
    """For each bot. A run with forfeits has one more entry, for the games credited to nobody."""
    products: list[int]
    """For each pair of bots, row by row: one's wins in a deal times the other's, over all deals."""

    @classmethod
    def empty(cls, players: int) -> Self:
        return cls(0, [0] * players, [0] * players**2)

    def __add__(self, other: Self) -> Self:
        return type(self)(
            self.turns + other.turns,
            [a + b for a, b in zip(self.wins, other.wins, strict=True)],
            [a + b for a, b in zip(self.products, other.products, strict=True)],
        )

    @property
    def games(self) -> int:
        return sum(self.wins)

    def interval(self, bot: int) -> tuple[float, float]:
        """A 95% interval for the bot's win rate.

        It is the Wilson score interval, at the effective sample size of these correlated games.
        """
        rate = self.rate([bot])
        if_independent = self.games * rate * (1 - rate) + VARIANCE_PRIOR
        games = self.games * if_independent / (self._variance({bot: 1}) + VARIANCE_PRIOR)
        middle = rate + Z**2 / (2 * games)
        half = Z * sqrt(rate * (1 - rate) / games + (Z / (2 * games)) ** 2)
        low, high = ((middle + side * half) / (1 + Z**2 / games) for side in (-1, 1))
        return max(0.0, min(low, rate)), min(1.0, max(high, rate))

    def rate(self, bots: Sequence[int]) -> float:
        """The mean win rate of these bots."""
        return sum(self.wins[bot] for bot in bots) / (len(bots) * self.games)

    def margin(self, bots: Sequence[int], others: Sequence[int]) -> float:
        """The 95% margin of error on the gap between the mean win rates of two sets of bots."""
        shares = {bot: 1 / len(bots) for bot in bots} | {bot: -1 / len(others) for bot in others}
        # As in Wilson's interval, the variance is the one that a gap at the margin would imply.
        # So fewer than four deals are never significant, whatever their results.
        weight = self.games**2 - Z**2 * sum(self.products)
        variance = self._variance(shares) + VARIANCE_PRIOR
        return min(1.0, Z * sqrt(variance / weight)) if weight > 0 else 1.0

    def _variance(self, shares: dict[int, float]) -> float:
        """The variance of a weighted sum of bots' wins, from how it differs between deals."""
        players = len(self.wins)
        mean = sum(share * self.wins[bot] for bot, share in shares.items()) / self.games
        # A deal's wins add up to its games, so this is right for a deal cut short, too.
        weights = [shares.get(bot, 0) - mean for bot in range(players)]
        squares = (
            weights[bot] * weights[other] * self.products[bot * players + other]
            for bot in range(players)
            for other in range(players)
        )
        return max(0.0, sum(squares))
