"""Ratings on the Elo scale, from a Luce model: a bot wins in proportion to its strength.

The log strengths are fitted by Newton's method, under a weak normal prior. The intervals come from
a sandwich estimator, which holds even if the model is not exact. Its cluster is a deal, which in a
folder of format 1 has several games.
"""

from collections import defaultdict
from collections.abc import Sequence
from itertools import groupby, product
from math import exp, log, sqrt
from operator import mul
from typing import NamedTuple, TypeAlias

from sevens_engine.arena.tally import Z

MEAN_RATING = 1500
ELO = 400 / log(10)
"""Rating points for each unit of log strength: 400 points are odds of ten to one."""
PRIOR_PRECISION = 0.1
"""Of the prior on a log strength. It keeps the rating of a bot that never wins finite."""
MODEL_DEALS = 1
"""The weight, in deals, of the model's own variance. It decides only when the deals are few."""

Matrix: TypeAlias = list[list[float]]


class GameResult(NamedTuple):
    """The wins of each seat of a table. They may be fractions."""

    deal: int
    bots: Sequence[int]
    wins: Sequence[float]


class Rating(NamedTuple):
    """A rating, with its 95% interval."""

    rating: float
    low: float
    high: float


def rate(bots: int, results: Sequence[GameResult]) -> list[Rating]:
    """Each bot's rating. The results of one deal must come together.

    The bots that have won anything average `MEAN_RATING`. One that has not is left out of that
    mean, since its vague rating would widen every interval.
    """
    strengths, inverse = _fit(bots, results)
    wins = [0.0] * bots
    for result in results:
        for bot, won in zip(result.bots, result.wins, strict=True):
            wins[bot] += won
    anchor = [bot for bot in range(bots) if wins[bot]] or range(bots)

    def centred(values: Sequence[float]) -> list[float]:
        mean = sum(values[bot] for bot in anchor) / len(anchor)
        return [value - mean for value in values]

    # How far each centred strength moves for one more win of each bot.
    influence = [list(row) for row in zip(*map(centred, inverse), strict=True)]
    deals, products = 0, [[0.0] * bots for _ in range(bots)]
    for _, games in groupby(results, lambda result: result.deal):
        deals += 1
        surplus: defaultdict[int, float] = defaultdict(float)
        for result in games:
            _add_surplus(surplus, result, strengths)
        for (bot, own), (other, others) in product(surplus.items(), repeat=2):
            products[bot][other] += own * others
    observed = [_dot(row, [_dot(row, each) for each in products]) for row in influence]

    ratings = []
    weight = max(deals, 1) - 1 + MODEL_DEALS
    for bot, strength in enumerate(centred(strengths)):
        row = influence[bot]
        by_model = centred(row)[bot]
        variance = (deals * observed[bot] + MODEL_DEALS * by_model) / weight
        # A bot that hardly wins shows hardly any variance, so it is allowed up to one win more.
        variance += sum(each**2 / (1 + won) for each, won in zip(row, wins, strict=True))
        # With next to no games, the interval is no wider than the prior's.
        margin = min(_students_t(weight) * sqrt(variance), Z / sqrt(PRIOR_PRECISION))
        ratings.append(
            Rating(*(MEAN_RATING + ELO * (strength + side * margin) for side in (0, -1, 1)))
        )
    return ratings


def _fit(bots: int, results: Sequence[GameResult]) -> tuple[list[float], Matrix]:
    """The most probable log strengths, and the inverse of the information matrix there."""
    strengths = [0.0] * bots
    for _ in range(100):
        gradient = [-PRIOR_PRECISION * strength for strength in strengths]
        information = [[PRIOR_PRECISION * (i == j) for j in range(bots)] for i in range(bots)]
        for result in results:
            chances, games = _add_surplus(gradient, result, strengths), sum(result.wins)
            for bot, chance in chances:
                information[bot][bot] += games * chance
                for other, others_chance in chances:
                    information[bot][other] -= games * chance * others_chance
        inverse = _inverted(information)
        step = [_dot(row, gradient) for row in inverse]
        longest = max(map(abs, step))
        # A long step can overshoot.
        strengths = [
            old + move / max(longest, 1) for old, move in zip(strengths, step, strict=True)
        ]
        if longest < 1e-5:
            break
    return strengths, inverse


def _add_surplus(
    surplus: list[float] | defaultdict[int, float], result: GameResult, strengths: Sequence[float]
) -> list[tuple[int, float]]:
    """Add each bot's wins less those expected. Returns each seat's bot and chance of a win."""
    weights = [exp(strengths[bot]) for bot in result.bots]
    total, games = sum(weights), sum(result.wins)
    chances = [(bot, weight / total) for bot, weight in zip(result.bots, weights, strict=True)]
    for (bot, chance), won in zip(chances, result.wins, strict=True):
        surplus[bot] += won - games * chance
    return chances


def _inverted(matrix: Matrix) -> Matrix:
    """By Gauss-Jordan elimination, in place. A positive definite matrix needs no pivoting."""
    for column, pivot_row in enumerate(matrix):
        pivot, pivot_row[column] = pivot_row[column], 1
        pivot_row[:] = [value / pivot for value in pivot_row]
        for row in matrix:
            if row is not pivot_row:
                factor, row[column] = row[column], 0
                row[:] = [value - factor * by for value, by in zip(row, pivot_row, strict=True)]
    return matrix


def _dot(left: Sequence[float], right: Sequence[float]) -> float:
    return float(sum(map(mul, left, right)))


def _students_t(freedom: int) -> float:
    """The 97.5th percentile of Student's t, by Fisher's expansion."""
    return Z + (Z**3 + Z) / (4 * freedom) + (5 * Z**5 + 16 * Z**3 + 3 * Z) / (96 * freedom**2)
