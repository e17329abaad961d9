"""The results of an arena run."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Self

from sevens_engine.arena.faults import BotTotals, Faults, Thinking
from sevens_engine.arena.tally import Tally


@dataclass(frozen=True, slots=True)
class Result:
    """One entry's wins, and its win rate with a 95% interval, as fractions."""

    bot: str
    wins: int
    win_rate: float
    low: float
    high: float
    faults: Faults = field(default_factory=Faults)
    thinking: Thinking | None = field(default=None, compare=False)
    """None for a built-in bot, and in a run with neither a clock nor forfeits."""


@dataclass(frozen=True, slots=True)
class Lead:
    """How far the leader's win rate is above the runner-up's, give or take a 95% margin.

    Copies of a bot count as one, at their mean. The lead is `real` if it is more than its margin.
    """

    leader: str
    runner_up: str
    gap: float
    margin: float
    real: bool


@dataclass(frozen=True, slots=True)
class Report:
    """`results` has the bots in the order given. All but the times follows from the seed."""

    games: int
    seed: str
    seconds: float
    mean_turns: float
    results: list[Result]
    lead: Lead | None
    """None if one bot has every seat."""

    @classmethod
    def of(
        cls,
        tally: Tally,
        names: Sequence[str],
        seed: str,
        seconds: float,
        totals: Sequence[BotTotals] = (),
    ) -> Self:
        games = tally.games
        totals = totals or [BotTotals()] * len(names)
        results = [
            Result(
                name,
                tally.wins[bot],
                tally.rate([bot]),
                *tally.interval(bot),
                each.faults,
                each.thinking(),
            )
            for bot, (name, each) in enumerate(zip(names, totals, strict=True))
        ]
        return cls(games, seed, seconds, tally.turns / games, results, _lead(tally, names))


def _lead(tally: Tally, names: Sequence[str]) -> Lead | None:
    copies = {name: [bot for bot, other in enumerate(names) if other == name] for name in names}
    if len(copies) == 1:
        return None
    # A two-sided test of the top two stays valid although they are picked after the fact.
    leader, runner_up, *_ = sorted(copies, key=lambda name: -tally.rate(copies[name]))
    gap = tally.rate(copies[leader]) - tally.rate(copies[runner_up])
    margin = tally.margin(copies[leader], copies[runner_up])
    return Lead(leader, runner_up, gap, margin, gap > margin)
