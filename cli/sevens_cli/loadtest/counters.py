"""What Locust's own statistics lack: games, moves, wins, errors by code, and when each fell."""

import math
from bisect import bisect
from collections import Counter, defaultdict
from time import perf_counter, process_time
from typing import Any

import gevent

from sevens_cli.loadtest.options import Options

SAMPLE_SECONDS = 0.05


class Counters:
    """One process's counts, or the sum of the workers'.

    `events` by name and `latencies` by milliseconds are kept for each period. A period starts on
    each second and with each step, and its key is that time. Arguments are from `perf_counter`.
    """

    def __init__(self, options: Options) -> None:
        self.run: defaultdict[str, Counter[str]] = defaultdict(Counter)
        """For the whole run: `totals` by name, `errors` by code, `wins` and `seats` by bot."""
        self.events: defaultdict[float, Counter[Any]] = defaultdict(Counter)
        self.latencies: defaultdict[float, Counter[Any]] = defaultdict(Counter)
        self._sums: list[dict[Any, Counter[Any]]] = [self.run, self.events, self.latencies]
        self.first_details: dict[str, str] = {}
        """For each error code, what its first error said."""
        self.longest_stall = 0.0
        self.cut_short: str | None = None
        """Why the run cannot go on."""
        self.started_at = math.inf if options.rate else perf_counter()
        """With `--rate`, the clock starts once the tables have their first games."""
        self._boundaries = [-1, options.warmup, *(step.end for step in options.steps)]

    def fail(self, reason: str | None) -> None:
        """Note why the run cannot go on, unless an earlier reason is known."""
        self.cut_short = self.cut_short or reason

    def count(self, event: str, amount: Any = 1, at: float | None = None) -> None:
        self.events[self._period(at or perf_counter())][event] += amount

    def add_latency(self, due: float, seconds: float) -> None:
        self.latencies[self._period(due)][rounded(1000 * seconds)] += 1

    def watch_process(self) -> None:
        """Until it is killed, count this process's CPU time, and how late its event loop runs."""
        while True:
            began, cpu = perf_counter(), process_time()
            gevent.sleep(SAMPLE_SECONDS)
            self.count("wall_seconds", perf_counter() - began, began)
            self.count("late_seconds", perf_counter() - began - SAMPLE_SECONDS, began)
            self.count("cpu_seconds", process_time() - cpu, began)

    def take(self) -> list[Any]:
        """A message for the master. The counts in it start again from zero."""
        counts = [dict(each) for each in self._sums]
        message = [counts, self.first_details, self.longest_stall, self.cut_short]
        self.first_details, self.longest_stall, self.cut_short = {}, 0, None
        for each in self._sums:
            each.clear()
        return message

    def add(self, counts: Any, details: dict[str, str], stall: float, cut_short: str) -> None:
        """Add what a worker's `take` gave."""
        for ours, theirs in zip(self._sums, counts, strict=True):
            for key, counter in theirs.items():
                ours[key].update(counter)
        self.first_details = details | self.first_details
        self.longest_stall = max(self.longest_stall, stall)
        self.fail(cut_short)

    def _period(self, at: float) -> float:
        elapsed = max(at - self.started_at, -1)
        return max(math.floor(elapsed), self._boundaries[bisect(self._boundaries, elapsed) - 1])


def rounded(milliseconds: float) -> float:
    """To three significant figures, which keeps a histogram small."""
    return float(f"{milliseconds:.3g}")
