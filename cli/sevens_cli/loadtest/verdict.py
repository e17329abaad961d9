"""Sums a run's figures over a stretch of its time, and judges them by the thresholds."""

import math
from bisect import bisect, bisect_left
from collections import Counter
from itertools import accumulate
from typing import Any

from sevens_cli.loadtest.counters import Counters, Histogram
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
        events, times = Counter[str](), Histogram()
        for at in self.periods[bisect_left(self.periods, start) : bisect_left(self.periods, end)]:
            events.update(self._counters.events.get(at))
            times.update(self._counters.latencies.get(at))
        counts = {name: events[name] for name in ("moves", "errors", "dropped")}
        return events, counts | percentiles(times, "corrected_")


def percentiles(times: Histogram, prefix: str = "") -> dict[str, Any]:
    """The latencies that a report gives, each None if nothing was timed."""
    ordered = sorted(times)
    ranks = [*accumulate(times[ms] for ms in ordered)]
    return {
        prefix + name: ordered[bisect(ranks[:-1], share * ranks[-1])] if ordered else None
        for name, share in PERCENTILES.items()
    }


def missed_thresholds(figures: dict[str, Any], options: Options) -> list[str]:
    """What is wrong with a run's or a step's errors, dropped moves and latency."""
    found = []
    if figures["errors"] > options.max_errors:
        found.append(f"Errors: {figures['errors']:,}, over the limit of {options.max_errors:,}.")
    if figures["dropped"]:
        found.append(f"Moves dropped: {figures['dropped']:,}, as their tables were too far behind.")
    limits = {"p50": options.max_p50_ms, "p99": options.max_p99_ms, "max": options.max_ms}
    for name, limit in limits.items():
        if limit is not None and (ms := figures[f"corrected_{name}_ms"] or 0) > limit:
            found.append(f"Latency at {name}: {ms:,g} ms, over the limit of {limit:,g}.")
    return found


def slow_routes(counters: Counters, limit: float) -> list[str]:
    """The routes with most of their requests over the p99 limit. A rare one hides in the p99."""
    return [
        f"Most requests of {route} took over the p99 limit of {limit:,g} ms."
        for route, times in sorted(counters.routes.items())
        if sum(count for ms, count in times.items() if ms > limit) > times.total() / 2
    ]


def judge_steps(timeline: Timeline, options: Options, elapsed: float) -> list[dict[str, Any]]:
    """A search's steps that have run to their end, up to the first that broke a threshold."""
    steps: list[dict[str, Any]] = []
    for start, end, rate in options.steps if options.is_search else ():
        if end > elapsed or (steps and not steps[-1]["passed"]):
            break
        events, figures = timeline.between(start, end)
        if not steps:  # Errors in the warm-up count too.
            figures["errors"] += timeline.between(-1, start)[1]["errors"]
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
    if events["python_bot_seconds"] / wall >= BUSY_SHARE:
        return "its Python bots were busy nearly all the time. Give it more --workers."
    if (late := events["late_seconds"] / wall) >= LATE_SHARE:
        return f"it ran late for {late:.0%} of the time. Give it more --workers, or more cores."
    # Between two of its moves a table may have to finish a game, create the next and connect to
    # it. By Little's law, that takes this many tables even if the service never slows down.
    round_trips = 4 if options.scenario == "sockets" else 2
    thinking = (events["python_bot_seconds"] + events["program_seconds"]) / max(
        events["answered"], 1
    )
    needed = step.rate * (round_trips * timeline.fastest + thinking)
    if needed > BUSY_SHARE * options.tables:
        return f"it has too few tables for this rate. Give it --tables {math.ceil(2 * needed)}."
    return None
