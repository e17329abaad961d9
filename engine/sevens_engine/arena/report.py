"""What a run found."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

from sevens_engine.arena.tally import Tally


@dataclass(frozen=True, slots=True)
class Result:
    """One entry's wins, and its win rate with a 95% interval, as fractions."""

    bot: str
    wins: int
    win_rate: float
    low: float
    high: float


@dataclass(frozen=True, slots=True)
class Lead:
    """How far the leader's win rate is above the runner-up's, give or take a 95% margin.

    `leader` and `runner_up` index the results. The lead is `real` if it is more than its margin.
    """

    leader: int
    runner_up: int
    gap: float
    margin: float
    real: bool


@dataclass(frozen=True, slots=True)
class Report:
    """`results` has the bots in the order given. All but `seconds` follows from the seed."""

    games: int
    seed: str
    seconds: float
    mean_turns: float
    results: list[Result]
    lead: Lead

    @classmethod
    def of(cls, tally: Tally, names: Sequence[str], seed: str, seconds: float) -> Self:
        games = tally.games
        results = [
            Result(name, wins, wins / games, *tally.interval(bot))
            for bot, (name, wins) in enumerate(zip(names, tally.wins, strict=True))
        ]
        # A two-sided test of the top two stays valid although they are picked after the fact.
        leader, runner_up, *_ = sorted(range(len(names)), key=lambda bot: -tally.wins[bot])
        gap, margin = tally.gap(leader, runner_up)
        lead = Lead(leader, runner_up, gap, margin, gap > margin)
        return cls(games, seed, seconds, tally.turns / games, results, lead)
