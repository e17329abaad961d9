"""Intervals for a run's main figures, and the comparison with an earlier run's report."""

import json
import math
from statistics import fmean, stdev
from typing import Any

import click

from sevens_cli.flags import flag
from sevens_cli.loadtest.options import TABLE_OPTIONS, THRESHOLDS, Options
from sevens_cli.loadtest.report import Report, label
from sevens_engine.text import printable

WORKLOAD = ["tables", "rate", *(each.name for each in TABLE_OPTIONS if each.name != "timeout")]
"""The options that two runs must share to be compared."""
SEARCH_WORKLOAD = [*WORKLOAD, "step_seconds", *(name for name in THRESHOLDS if "max" in name)]
PARTS = 5
"""A run is cut into this many, whose differences are its noise."""
MOST_RATE_NOISE, MOST_LATENCY_NOISE = 1.5, 3
"""As factors. With no bound, a service that stalls would be excused by its own noise."""
LEAST_CHANGE_MS = 1
"""The load test's own timers are no finer."""


def read_baseline(content: bytes, options: Options) -> Report:
    """An earlier report, with its intervals. Wrong usage unless it is of the same workload."""
    differences = []
    try:
        old = json.loads(content)
        baseline = {name: old.get(name) for name in ("date", "versions", "url", "passed")}
        baseline["intervals"] = intervals(old)
        for name in SEARCH_WORKLOAD if options.is_search else WORKLOAD:
            was = _shown((old["options"] | old["thresholds"])[name])
            if was != (now := _shown(getattr(options, name))):
                differences.append(f"{flag(name.replace('bots', 'bot'))} was {was}, and is {now}")
    except (ValueError, LookupError, TypeError, AttributeError, ArithmeticError, RecursionError):
        what = "is not a whole report of `sevens loadtest --json`, 0.2.0 or later"
        raise click.UsageError(f"The baseline {what if content.strip() else 'is empty'}.") from None
    if differences:
        raise click.UsageError(f"The baseline is of another workload: {'; '.join(differences)}.")
    if len(baseline["intervals"]) != (1 if options.is_search else 3):
        raise click.UsageError("The baseline's run ended without a rate or a capacity to compare.")
    return baseline


def add_comparison(report: Report, baseline: Report, tolerance: float) -> None:
    """Put the baseline in a report, and fail the report if it is worse."""
    report["baseline"] = baseline | {"tolerance": tolerance}
    for name, old in baseline["intervals"].items():
        if not (new := report["intervals"].get(name)):
            report["failures"].append(f"{label(name)}: this run has none to compare.")
            continue
        new |= _comparison(name, old, new, tolerance / 100)
        if new["worse"]:
            report["failures"].append(
                f"{label(name)}: {new['change_percent']:+,.0f}% from the baseline's"
                f" {old['value']:,g}. Tolerance and noise allow {new['allowed_percent']:+,.0f}%."
            )
    outcome = "passed" if baseline["passed"] else "failed"
    report["notes"].append(f"The baseline {outcome}. Its date is {_shown(baseline['date'])}.")
    report["passed"] &= not report["failures"]


def intervals(report: Report) -> dict[str, dict[str, float]]:
    """The main figures that a report has, each with where a repeat may come out.

    A search has only its capacity, to within a step.
    """
    options = report["options"]
    if report["steps"]:
        step = options["rate"][1] - options["rate"][0]
        noises = {"capacity": min(1 + step / (report["capacity"] or step), MOST_RATE_NOISE)}
    else:
        start, end = options["warmup"], options["warmup"] + options["seconds"]
        seconds = report["timeline"][math.ceil(start) : math.floor(end)]
        moves = [second["moves"] for second in seconds]
        noises = {"steady_moves_per_second": _noise(moves, MOST_RATE_NOISE)}
        for name in ("corrected_p50_ms", "corrected_p99_ms"):
            times = [second[name] for second in seconds if second[name]]
            noises[name] = _noise(times, MOST_LATENCY_NOISE)
    return {
        name: {"value": value, "low": round(value / noise, 3), "high": round(value * noise, 3)}
        for name, noise in noises.items()
        if (value := report[name]) and 0 < value < math.inf
    }


def _noise(values: list[float], most: float) -> float:
    """Two standard deviations of the run's parts, as a factor.

    It is not divided by the root of their number, since a machine's speed drifts from run to run
    as it does from part to part.
    """
    size, parts = len(values), min(PARTS, len(values))
    means = [fmean(values[n * size // parts : (n + 1) * size // parts]) for n in range(parts)]
    if parts < 3 or not all(means):
        return most
    return min(math.exp(2 * stdev(map(math.log, means))), most)


def _comparison(name: str, old: Report, new: Report, tolerance: float) -> Report:
    spreads = (math.log(max(each["high"] / each["value"], 1)) for each in (old, new))
    noise, ratio = math.exp(math.hypot(*spreads)), new["value"] / old["value"]
    if name.endswith("_ms"):
        allowed = max((1 + tolerance) * noise, 1 + LEAST_CHANGE_MS / old["value"])
    else:
        allowed = max(1 - tolerance, 0) / noise
    return {
        "baseline": old["value"],
        "change_percent": round(100 * (ratio - 1), 1),
        "allowed_percent": round(100 * (allowed - 1), 1),
        "worse": ratio > allowed if name.endswith("_ms") else ratio < allowed,
    }


def _shown(value: Any) -> str:
    """A value from a report, much as it is typed."""
    if isinstance(value, list | tuple):
        return ", ".join(map(_shown, value if len(value) < 7 else [*value[:2], "...", value[-1]]))
    return "not given" if value is None else printable(str(value).removesuffix(".0"))[:300]
