"""A tournament's results, worked out from the records of its games."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import chain

from sevens_engine.arena.faults import Faults, Thinking
from sevens_engine.records import forfeits
from sevens_engine.tournament.entries import Entry
from sevens_engine.tournament.folder import GameRecord
from sevens_engine.tournament.ratings import GameResult, rate


@dataclass(frozen=True, slots=True)
class Standing:
    """A bot's rating with its 95% interval. A game counts once, even if it had two seats."""

    bot: str
    rating: float
    low: float
    high: float
    games: int
    wins: int
    faults: Faults


@dataclass(frozen=True, slots=True)
class NotLoaded:
    """A bot that took no part, and why."""

    bot: str
    cause: str


@dataclass(frozen=True, slots=True)
class Results:
    """`standings` has the best bot first. `thinking` has the times of the bots that were timed."""

    games: int
    standings: list[Standing]
    not_loaded: list[NotLoaded]
    seed: str
    thinking: dict[str, Thinking]
    entries: list[Entry]


def standings(
    names: Sequence[str], rounds: Iterable[Sequence[GameRecord]]
) -> tuple[int, list[Standing]]:
    """The number of games, and the standings."""
    numbers = {name: number for number, name in enumerate(names)}
    games, wins = Counter[str](), Counter[str]()
    faults = dict.fromkeys(names, Faults())
    results = []
    for record in chain.from_iterable(rounds):
        bots, winner, forfeited = record["bots"], record["winner"], forfeits(record)
        games.update(set(bots))
        # A bot with two seats forfeits the game once, by its first fault.
        for name, kind in {f["bot"]: f["kind"] for f in reversed(forfeited.values())}.items():
            faults[name] = faults[name].plus(kind)
        # A forfeit is always a loss: if that seat wins, those that did not forfeit share the win.
        winners = [seat for seat in range(len(bots)) if seat not in forfeited]
        if winner in winners:
            winners = [winner]
            wins[bots[winner]] += 1
        shares = [1 / len(winners) if seat in winners else 0 for seat in range(len(bots))]
        results.append(GameResult(record["deal"], [numbers[name] for name in bots], shares))
    rows = []
    for name, rating in zip(names, rate(len(names), results), strict=True):
        middle, low, high = (round(figure, 1) for figure in rating)
        rows.append(Standing(name, middle, low, high, games[name], wins[name], faults[name]))
    return len(results), sorted(rows, key=lambda row: -row.rating)
