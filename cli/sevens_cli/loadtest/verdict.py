"""Sums a run's figures over a stretch of its time, and judges them by the thresholds."""

import math
from bisect import bisect_left
from collections import Counter
from typing import Any

from locust.stats import calculate_response_time_percentile as percentile

from sevens_cli.loadtest.counters import Counters
from sevens_cli.loadtest.options import Options, Step

PERCENTILES = {"p50_ms": 0.5, "p90_ms": 0.9, "p99_ms": 0.99, "max_ms": 1}
BUSY_SHARE = 0.85
"""Of a core, or of the tables' time, past which the load test may be what holds the rate down."""
LATE_SHARE = 0.25
"""The share of the time by which its event loop may run late, as on a crowded machine."""
KEPT_UP_SHARE = 0.95


class Timeline:
    """The counters' periods in order. Times are seconds since the clock started."""

    def __init__(self, counters: Counters) -> None:
        self._counters = counters
        self.periods = sorted({*counters.events, *counters.latencies})
        times = (min(each) for at, each in counters.latencies.items() if at >= 0)
        self.fastest = min(times, default=0) / 1000
        """The least time in which the service answered, which is about its latency at no load."""

    def between(self, start: float, end: float) -> tuple[Counter[str], dict[str, Any]]:
        """The events of this stretch, and its figures as a report gives them."""
        events, times = Counter[str](), Counter[int]()
        for at in self.periods[bisect_left(self.periods, start) : bisect_left(self.periods, end)]:
            events.update(self._counters.events.get(at))
            times.update(self._counters.latencies.get(at))
        return events, {name: events[name] for name in ("moves", "errors", "dropped")} | {
            f"corrected_{name}": percentile(times, times.total(), share) or None
            for name, share in PERCENTILES.items()
        }


def missed_thresholds(figures: dict[str, Any], options: Options) -> list[str]:
    """What is wrong with a run's or a step's errors, dropped moves and latency."""
    found = []
    if figures["errors"] > options.max_errors:
        found.append(f"Errors: {figures['errors']:,}, over the limit of {options.max_errors:,}.")
    if figures["dropped"]:
        found.append(f"Moves dropped: {figures['dropped']:,}, as no table was free to send them.")
    limits = {"p50": options.max_p50_ms, "p99": options.max_p99_ms, "max": options.max_ms}
    for name, limit in limits.items():
        if limit is not None and (ms := figures[f"corrected_{name}_ms"] or 0) > limit:
            found.append(f"Latency at {name}: {ms:,g} ms, over the limit of {limit:,g}.")
    return found


def judge_steps(timeline: Timeline, options: Options, elapsed: float) -> list[dict[str, Any]]:
    """A search's steps that have run to their end, up to the first that broke a threshold."""
    steps: list[dict[str, Any]] = []
    for start, end, rate in options.steps if options.is_search else ():
        if end > elapsed or (steps and not steps[-1]["passed"]):
            break
        events, figures = timeline.between(start, end)
        failures, seconds = missed_thresholds(figures, options), end - start
        # A backlog that grows is a break, even before it is long enough to miss a threshold.
        in_flight = 1 + (rate - (steps[-1]["rate"] if steps else 0)) * timeline.fastest
        if events["answered"] + in_flight < KEPT_UP_SHARE * rate * seconds:
            failures.append(f"It fell behind, at {events['answered'] / seconds:,.1f} a second.")
        rates = {"rate": rate, "moves_per_second": round(events["moves"] / seconds, 1)}
        steps.append(rates | figures | {"failures": failures, "passed": not failures})
    return steps


def own_limit(timeline: Timeline, options: Options, step: Step) -> str | None:
    """How the load test itself was the limit in this step, and what to do, if it was."""
    events, _ = timeline.between(step.start, step.end)
    wall = events["wall_seconds"] or math.inf
    if (cpu := events["cpu_seconds"] / wall) >= BUSY_SHARE:
        return f"it used {cpu:.0%} of a core. Give it more --workers."
    if (late := events["late_seconds"] / wall) >= LATE_SHARE:
        return f"it ran late for {late:.0%} of the time. Give it more --workers, or more cores."
    # By Little's law, the rate takes this many tables even if the service never slows down.
    needed = step.rate * (timeline.fastest + events["bot_seconds"] / max(events["answered"], 1))
    if needed > BUSY_SHARE * options.tables:
        return f"it has too few tables for this rate. Give it --tables {math.ceil(2 * needed)}."
    return None
