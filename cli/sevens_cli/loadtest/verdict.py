"""Judges a run, or a step of one, by the thresholds."""

import math
from typing import Any

from sevens_cli.loadtest.counters import Counters
from sevens_cli.loadtest.options import Options, Step

BUSY_SHARE = 0.85
"""Of a core, or of the tables' time, past which the load test may be what holds the rate down."""
LATE_SHARE = 0.25
"""The share of the time by which its event loop may run late, as on a crowded machine."""
KEPT_UP_SHARE = 0.95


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


def judge_steps(counters: Counters) -> list[dict[str, Any]]:
    """A search's steps that have run to their end, up to the first that broke a threshold."""
    steps: list[dict[str, Any]] = []
    options, fastest = counters.options, _fastest(counters)
    for start, end, rate in options.steps if options.is_search else ():
        if end > counters.loaded_seconds or (steps and not steps[-1]["passed"]):
            break
        events, figures = counters.between(start, end)
        if not steps:  # Errors in the warm-up count too.
            figures["errors"] += counters.between(-1, start)[1]["errors"]
        failures, seconds = missed_thresholds(figures, options), end - start
        # A backlog that grows is a break, even before it is long enough to miss a threshold.
        in_flight = 1 + (rate - (steps[-1]["rate"] if steps else 0)) * fastest
        if events["answered"] + in_flight < KEPT_UP_SHARE * rate * seconds:
            failures.append(f"It fell behind, at {events['answered'] / seconds:,.1f} a second.")
        rates = {"rate": rate, "moves_per_second": round(events["moves"] / seconds, 1)}
        steps.append(rates | figures | {"failures": failures, "passed": not failures})
    return steps


def own_limit(counters: Counters, step: Step) -> str | None:
    """How the load test itself was the limit in this step, and what to do, if it was."""
    end = min(step.end, counters.loaded_seconds)
    (events, _), options = counters.between(step.start, end), counters.options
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
    thinking = events["python_bot_seconds"] + events["program_seconds"]
    needed = step.rate * (round_trips * _fastest(counters) + thinking / max(events["answered"], 1))
    if step.rate and needed > BUSY_SHARE * options.tables:
        return f"it has too few tables for this rate. Give it --tables {math.ceil(2 * needed)}."
    return None


def _fastest(counters: Counters) -> float:
    """The least seconds in which the service answered, which is about its latency at no load."""
    return min((min(ms) for at, ms in counters.latencies.items() if at >= 0), default=0) / 1000
