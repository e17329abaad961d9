"""A tournament's results, worked out from the records of its games."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias

from sevens_engine.arena.faults import Faults, Thinking
from sevens_engine.tournament.ratings import Outcome, rate

Records: TypeAlias = Sequence[Mapping[str, Any]]
"""The games of one sitting, each with its `game`, `deal` and `bots`, and any `faults`."""


@dataclass(frozen=True, slots=True)
class Standing:
    """A bot's rating with its 95% interval. `games` counts each seat that it had."""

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


def standings(
    names: Sequence[str], sittings: Callable[[], Iterable[Records]]
) -> tuple[int, list[Standing]]:
    """The number of games, and the standings. `sittings` is called for each pass over them."""
    numbers = {name: number for number, name in enumerate(names)}
    total, games, wins = 0, dict.fromkeys(names, 0), dict.fromkeys(names, 0)
    faults = dict.fromkeys(names, Faults())
    for records in sittings():
        for record in records:
            total += 1
            for name in record["bots"]:
                games[name] += 1
            for fault in record.get("faults", ()):
                faults[fault["bot"]] = faults[fault["bot"]].plus(fault["kind"])
            wins[record["bots"][record["winner"]]] += record["winner"] in _faultless(record)

    def outcomes() -> Iterator[Outcome]:
        for records in sittings():
            order = records[0]["bots"]
            yield Outcome(records[0]["deal"], [numbers[name] for name in order], _shares(records))

    rows = [
        Standing(
            name,
            round(mid, 1),
            round(low, 1),
            round(high, 1),
            games[name],
            wins[name],
            faults[name],
        )
        for name, (mid, low, high) in zip(names, rate(len(names), outcomes), strict=True)
    ]
    return total, sorted(rows, key=lambda row: -row.rating)


def _faultless(record: Mapping[str, Any]) -> list[int]:
    forfeited = [fault["seat"] for fault in record.get("faults", ())]
    return [seat for seat in range(len(record["bots"])) if seat not in forfeited]


def _shares(records: Records) -> list[float]:
    """The wins of each seat of the first game, as its bot moves round.

    A forfeit is always a loss: if that seat wins, those that did not forfeit share the win.
    """
    shares = [0.0] * len(records)
    for rotation, record in enumerate(records):
        seats = _faultless(record)
        seats = [record["winner"]] if record["winner"] in seats else seats
        for seat in seats:
            shares[seat - rotation] += 1 / len(seats)
    return shares
