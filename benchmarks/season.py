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
MODELS = {
    "openskill's defaults": PlackettLuce(),
    **{
        f"beta {beta}{', in use' * (beta == MODEL.beta)}": PlackettLuce(
            *NEWCOMER, beta=beta, tau=MODEL.tau, gamma=MODEL.gamma
        )
        for beta in (4, 8, 16)
    },
}
SEASONS = 40
FORECASTS = 200
"""Log loss is over a season's first games, while ratings are new."""


class League(NamedTuple):
    name: str
    users_per_bot: int
    seats: int
    games: int
    """How many are played, for the seasons to be drawn from."""
    marks: Sequence[int]
    """After how many games the order is looked at."""


LEAGUES = (
    League("3 users, in pairs", 1, 2, 2000, (10, 20, 50, 100, 200)),
    League("12 users, at tables of 4", 4, 4, 20_000, (100, 200, 500, 1000, 2000, 5000)),
)


class Played(NamedTuple):
    """The bot in each seat, and the seat that won."""

    bots: Sequence[str]
    winner: int | None


def play(bots: Sequence[str], seed: str) -> Played:
    table = Table(Match.new(len(bots), seed=seed), [Occupant(bot=bot) for bot in bots])
    table.deal(None, 0)
    table.advance(0)
    return Played(bots, table.match.winner)


def games_of(league: League, pool: list[Played], seed: int) -> Iterator[dict[str, Any]]:
    """A season's games. Each has its players by user, and a user is named for its bot."""
    chance, users_per_bot = random.Random(seed), league.users_per_bot
    for bots, winner in chance.sample(pool, league.marks[-1]):
        numbers = {bot: chance.sample(range(users_per_bot), users_per_bot) for bot in BOTS}
        yield {
            f"{bot} {numbers[bot].pop()}": {"won": seat == winner, "left": False}
            for seat, bot in enumerate(bots)
        }


def is_in_order(skills: dict[str, Skill]) -> bool:
    """By the mean rating of each bot's users."""
    ratings = [mean(score_of(skills[u]) for u in skills if u.startswith(bot)) for bot in BOTS]
    return all(higher > lower for higher, lower in pairwise(ratings))


def compare(league: League, pool: list[Played], model: PlackettLuce) -> tuple[list[int], float]:
    """How many seasons are in order at each mark, and the log loss of forecasts of the winner."""
    in_order, losses = dict.fromkeys(league.marks, 0), []
    for seed in range(SEASONS):
        skills = {f"{bot} {n}": NEWCOMER for bot in BOTS for n in range(league.users_per_bot)}
        for count, players in enumerate(games_of(league, pool, seed), start=1):
            if count <= FORECASTS:
                odds = model.predict_win([[model.rating(*skills[user])] for user in players])
                winner = [each["won"] for each in players.values()].index(True)
                losses.append(-math.log(odds[winner]))
            skills |= rate(players, skills, model)
            if count in in_order:
                in_order[count] += is_in_order(skills)
    return [*in_order.values()], mean(losses)


def season(seconds: float, rounds: int) -> None:
    chance = random.Random(7)
    for league in LEAGUES:
        pool = [
            play(chance.sample(BOTS * league.users_per_bot, league.seats), f"{league.name} {n}")
            for n in range(league.games)
        ]
        for bot in BOTS:
            wins = [seat == won for bots, won in pool for seat, b in enumerate(bots) if b == bot]
            row(f"{league.name}: {bot} wins", f"{mean(wins):.1%}")
        print(f"Log loss, and the share of {SEASONS} seasons in order after {league.marks} games:")
        for name, model in MODELS.items():
            in_order, loss = compare(league, pool, model)
            row(f"  {name}", f"{loss:.4f}", " ".join(f"{n / SEASONS:4.0%}" for n in in_order))


PARTS = (season,)
