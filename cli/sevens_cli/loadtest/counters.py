"""What a load test counts: games, moves, requests, errors and latencies, and when each fell."""

import math
from bisect import bisect
from collections import Counter, defaultdict
from time import perf_counter
from typing import Any

from sevens_cli.loadtest.options import Options

Histogram = Counter[float]
"""How many took each number of milliseconds."""


class Counters:
    """One process's counts, or the sum of the workers'.

    `events` by name and `latencies` are kept for each period. A period starts on each second and
    with each step, and its key is that time, or -1 before the clock starts. Times that are passed
    in are from `perf_counter`.
    """

    def __init__(self, options: Options) -> None:
        self.run: defaultdict[str, Counter[str]] = defaultdict(Counter)
        """`totals` by name, `errors` by code, `wins` and `seats` by bot, `requests` and `bytes` by
        route, and `errors of ROUTE` by code."""
        self.routes: defaultdict[str, Histogram] = defaultdict(Counter)
        self.events: defaultdict[float, Counter[Any]] = defaultdict(Counter)
        self.latencies: defaultdict[float, Histogram] = defaultdict(Counter)
        self._sums: list[dict[Any, Any]] = [self.run, self.routes, self.events, self.latencies]
        self.first_details: dict[str, str] = {}
        """For each error code, what its first error said."""
        self.longest_stall = 0.0
        self.cut_short: str | None = None
        """Why the run cannot go on."""
        self.server: str | None = None
        """The service's `Server` header."""
        self.started_at = math.inf
        self._boundaries = [-1, options.warmup, *(step.end for step in options.steps)]

    def fail(self, reason: str | None) -> None:
        """Note why the run cannot go on, unless an earlier reason is known."""
        self.cut_short = self.cut_short or reason

    def count(self, event: str, amount: Any = 1, at: float | None = None) -> None:
        self.events[self._period(at or perf_counter())][event] += amount

    def count_error(self, route: str | None, code: str, detail: str) -> None:
        self.run["errors"][code] += 1
        self.count("errors")
        self.first_details.setdefault(code, detail)
        if route:
            self.run[f"errors of {route}"][code] += 1

    def add_latency(self, due: float, seconds: float) -> None:
        self.latencies[self._period(due)][milliseconds(seconds)] += 1

    def take(self) -> list[Any]:
        """The arguments for `add` in another process. The counts here start again from zero."""
        counts = [dict(each) for each in self._sums]
        message = [counts, self.first_details, self.longest_stall, self.cut_short, self.server]
        self.first_details, self.longest_stall, self.cut_short = {}, 0, None
        for each in self._sums:
            each.clear()
        return message

    def add(
        self, counts: Any, details: dict[str, str], stall: float, cut_short: str, server: str
    ) -> None:
        """Add what a worker's `take` gave."""
        for ours, theirs in zip(self._sums, counts, strict=True):
            for key, counter in theirs.items():
                ours[key].update(counter)
        self.first_details = details | self.first_details
        self.longest_stall = max(self.longest_stall, stall)
        self.server = self.server or server
        self.fail(cut_short)

    def _period(self, at: float) -> float:
        elapsed = max(at - self.started_at, -1)
        return max(math.floor(elapsed), self._boundaries[bisect(self._boundaries, elapsed) - 1])


def milliseconds(seconds: float) -> float:
    """To three significant figures, which keeps a histogram small."""
    return float(f"{1000 * seconds:.3g}")
