"""Simulated seasons of built-in bots: how soon a leaderboard has them in their true order.

The games are real. A season is a random sample of them, rated as the archive rates them.
"""

import math
import random
from collections.abc import Iterator, Sequence
from itertools import pairwise
from statistics import mean
from typing import Any, NamedTuple

from openskill.models import PlackettLuce

from benchmarks.rig import row
from sevens_engine import Match, Occupant
from sevens_engine.table import Table
from sevens_service.history.entries import Skill
from sevens_service.history.ratings import MODEL, NEWCOMER, rate, score_of

BOTS = "expert", "heuristic", "random"
"""The strongest first."""
BETAS = 25 / 6, 8, 12, 18, 25
"""The first is openskill's default."""
POOL = 12_000
SEASONS = 40
MARKS = 10, 20, 50, 100, 200, 500, 1000, 2000


class Played(NamedTuple):
    """The bot in each seat, and the seat that won."""

    bots: Sequence[str]
    winner: int | None


def play(bots: Sequence[str], seed: str) -> Played:
    table = Table(Match.new(len(bots), seed=seed), [Occupant(bot=bot) for bot in bots])
    table.deal(None, 0)
    table.advance(0)
    return Played(bots, table.match.winner)


def games_of(pool: list[Played], users_per_bot: int, seed: int) -> Iterator[dict[str, Any]]:
    """A season's games. Each has its players by user, and a user is named for its bot."""
    chance = random.Random(seed)
    for bots, winner in chance.sample(pool, MARKS[-1]):
        numbers = {bot: chance.sample(range(users_per_bot), users_per_bot) for bot in BOTS}
        yield {
            f"{bot} {numbers[bot].pop()}": {"won": seat == winner, "left": False}
            for seat, bot in enumerate(bots)
        }


def is_in_order(skills: dict[str, Skill]) -> bool:
    """By the mean rating of each bot's users."""
    ratings = [mean(score_of(skills[u]) for u in skills if u.startswith(bot)) for bot in BOTS]
    return all(higher > lower for higher, lower in pairwise(ratings))


def compare(pool: list[Played], users_per_bot: int, model: PlackettLuce) -> tuple[list[int], float]:
    """How many seasons are in order at each mark, and the log loss of forecasts of the winner."""
    in_order, losses = [0] * len(MARKS), []
    for seed in range(SEASONS):
        skills = {f"{bot} {number}": NEWCOMER for bot in BOTS for number in range(users_per_bot)}
        for count, players in enumerate(games_of(pool, users_per_bot, seed), start=1):
            if count % 4 == 0:
                odds = model.predict_win([[model.rating(*skills[user])] for user in players])
                losses.append(
                    -math.log(odds[[each["won"] for each in players.values()].index(True)])
                )
            skills |= rate(players, skills, model)
            if count in MARKS:
                in_order[MARKS.index(count)] += is_in_order(skills)
    return in_order, mean(losses)


def season(seconds: float, rounds: int) -> None:
    chance = random.Random(7)
    leagues = {
        "3 users, at one table": (1, lambda: chance.sample(BOTS, 3)),
        "12 users, at tables of 4": (4, lambda: chance.sample(BOTS * 4, 4)),
    }
    for name, (users_per_bot, seating) in leagues.items():
        pool = [play(seating(), f"{name} {number}") for number in range(POOL)]
        for bot in BOTS:
            wins = [
                seat == won for bots, won in pool for seat in range(len(bots)) if bots[seat] == bot
            ]
            row(f"{name}: {bot} wins", f"{mean(wins):.1%}")
        print(f"Log loss, and the share of {SEASONS} seasons in order after {MARKS} games:")
        for beta in BETAS:
            model = PlackettLuce(*NEWCOMER, beta=beta, tau=MODEL.tau)
            in_order, loss = compare(pool, users_per_bot, model)
            shares = " ".join(f"{count / SEASONS:4.0%}" for count in in_order)
            row(f"  beta {beta:.3g}{', in use' * (beta == MODEL.beta)}", f"{loss:.4f}", shares)


PARTS = (season,)
