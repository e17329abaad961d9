"""Counts of games, moves, wins and errors, which Locust's own statistics lack."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Any


@dataclass
class Counters:
    """One process's counts, or the sum of the workers'."""

    games_started: int = 0
    games: int = 0
    moves: int = 0
    records_checked: int = 0
    wins: Counter[str] = field(default_factory=Counter)
    seats: Counter[str] = field(default_factory=Counter)
    """How often each bot sat in a game that finished."""
    errors: Counter[str] = field(default_factory=Counter)
    first_details: dict[str, str] = field(default_factory=dict)
    """For each error code, what its first error said."""
    cpu_share: float = 0
    """How much of a core the busiest process used."""
    cut_short: str | None = None
    """Why the run cannot go on."""

    def fail(self, reason: str | None) -> None:
        """Note why the run cannot go on, unless an earlier reason is known."""
        self.cut_short = self.cut_short or reason

    def take(self) -> dict[str, Any]:
        """The counts as a message for the master. It resets them to zero."""
        counts = dict(vars(self))
        vars(self).update(vars(Counters()))
        return counts

    def add(self, counts: dict[str, Any]) -> None:
        """Add what a worker's `take` gave."""
        other = Counters(**counts)
        for name in ("games_started", "games", "moves", "records_checked"):
            setattr(self, name, getattr(self, name) + getattr(other, name))
        for name in ("wins", "seats", "errors"):
            getattr(self, name).update(getattr(other, name))
        self.first_details = other.first_details | self.first_details
        self.cpu_share = max(self.cpu_share, other.cpu_share)
        self.fail(other.cut_short)
