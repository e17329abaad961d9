"""What a load test counts: games, moves, requests, errors and latencies, and when each fell."""

import math
from bisect import bisect, bisect_left
from collections import Counter, defaultdict
from itertools import accumulate
from time import perf_counter
from typing import Any

from sevens_cli.loadtest.options import Options
from sevens_engine.text import printable

PERCENTILES = {"p50_ms": 0.5, "p90_ms": 0.9, "p99_ms": 0.99, "max_ms": 1}
Histogram = Counter[float]
"""How many took each number of milliseconds."""
Sums = defaultdict[Any, Counter[Any]]


class Counters:
    """One process's counts, or the sum of the workers'.

    `events` and `latencies` are kept for each period. A period starts on each second and with each
    step, and its key is that time, or -1 before the clock starts. Times that are passed in are
    from `perf_counter`.
    """

    def __init__(self, options: Options) -> None:
        self.options = options
        self.started_at = math.inf
        self.interrupted = False
        self.run = Sums(Counter)
        """`totals` by event, `wins` and `seats` by bot, and `requests` by route."""
        self.route_times, self.route_errors = Sums(Counter), Sums(Counter)
        self.events, self.latencies = Sums(Counter), Sums(Counter)
        self._sums = self.run, self.route_times, self.route_errors, self.events, self.latencies
        self.details: dict[str, str] = {}
        """For each error code, what its first error said."""
        self.failure: str | None = None
        """Why the run cannot go on."""
        self.workers: dict[str, dict[str, float]] = {}
        """For each that is ready: its `seconds`, those `loaded`, and its longest `stall`."""
        self._edges = [-1, options.warmup, *(step.end for step in options.steps)]

    @property
    def loaded_seconds(self) -> float:
        """For how long every worker has offered its load. The last games finish after that."""
        return min((each["loaded"] for each in self.workers.values()), default=0)

    def longest(self, name: str) -> float:
        """The most that any worker has of this figure."""
        return max((each[name] for each in self.workers.values()), default=0)

    def count(self, event: str, amount: Any = 1, at: float | None = None) -> None:
        self.run["totals"][event] += amount
        self.events[self._period(at or perf_counter())][event] += amount

    def count_error(self, route: str, code: str, detail: str) -> None:
        code = printable(f"{code!s:.300}")
        self.count("errors")
        self.route_errors[route][code] += 1
        self.details.setdefault(code, printable(f"{detail!s:.300}"))

    def add_latency(self, due: float, seconds: float) -> None:
        self.latencies[self._period(due)][milliseconds(seconds)] += 1

    def between(self, start: float, end: float) -> tuple[Counter[str], dict[str, Any]]:
        """The events between two times since the clock started, and their figures for a report."""
        events, times = Counter[str](), Histogram()
        edges = self._edges[bisect_left(self._edges, start) : bisect_left(self._edges, end)]
        for period in {*range(math.ceil(start), math.ceil(end)), *edges}:
            events.update(self.events.get(period))
            times.update(self.latencies.get(period))
        counts = {name: events[name] for name in ("moves", "errors", "dropped")}
        return events, counts | percentiles(times, "corrected_")

    def take(self) -> dict[str, Any]:
        """A message for `add` in another process. The sums here start again from zero."""
        sums = [dict(each) for each in self._sums]
        for each in self._sums:
            each.clear()
        return {
            "sums": sums,
            "details": self.details,
            "failure": self.failure,
            "workers": self.workers,
        }

    def add(self, message: dict[str, Any]) -> None:
        """Add what `take` gave, or any part of it."""
        for ours, theirs in zip(self._sums, message.get("sums", ()), strict=False):
            for key, counter in theirs.items():
                ours[key].update(counter)
        self.details = message.get("details", {}) | self.details
        self.failure = self.failure or message.get("failure")
        self.workers |= message.get("workers", {})

    def _period(self, at: float) -> float:
        elapsed = max(at - self.started_at, -1)
        return max(math.floor(elapsed), self._edges[bisect(self._edges, elapsed) - 1])


def percentiles(times: Histogram, prefix: str = "") -> dict[str, Any]:
    """The latencies that a report gives, each None if nothing was timed."""
    ordered = sorted(times)
    ranks = [*accumulate(times[ms] for ms in ordered)]
    return {
        prefix + name: ordered[bisect(ranks[:-1], share * ranks[-1])] if ordered else None
        for name, share in PERCENTILES.items()
    }


def milliseconds(seconds: float) -> float:
    """To three significant figures, which keeps a histogram small."""
    return float(f"{1000 * seconds:.3g}")
