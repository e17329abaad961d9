"""Intervals for a run's main figures, and the comparison with an earlier run's report."""

import json
import math
from dataclasses import asdict
from itertools import pairwise
from statistics import fmean, stdev
from typing import Any

import click

from sevens_cli.flags import flag
from sevens_cli.loadtest.options import THRESHOLDS, Options
from sevens_cli.loadtest.report import Report
from sevens_engine.text import printable

FIGURES = {
    "capacity": "Capacity, moves a second",
    "steady_moves_per_second": "Steady moves a second",
    "corrected_p50_ms": "Corrected p50, ms",
    "corrected_p99_ms": "Corrected p99, ms",
}
PARTS = 5
"""A run is cut into this many, whose differences are its noise."""
MOST_RATE_NOISE, MOST_LATENCY_NOISE = 1.5, 3
"""As factors. With no bound, a service that stalls would be excused by its own noise."""
LEAST_CHANGE_MS = 1
"""The load test's own timers are no finer."""


def read_baseline(content: bytes, options: Options) -> Report:
    """An earlier report, with its intervals. Wrong usage unless it is of the same workload."""
    try:
        old = json.loads(content)
        theirs = dict(old["options"] | old["thresholds"])
        origin = {"date": old.get("date"), "versions": old.get("versions"), "url": old["url"]}
        baseline = origin | {"passed": old["passed"], "figures": intervals(old)}
    except (ValueError, LookupError, TypeError, ArithmeticError, RecursionError):
        what = "is not a whole report of `sevens loadtest --json`, 0.2.0 or later"
        raise click.UsageError(f"The baseline {what if content.strip() else 'is empty'}.") from None
    if differences := [
        f"{flag(name.replace('bots', 'bot'))} was {_shown(theirs[name])}, and is {_shown(value)}"
        for name, value in _workload(options).items()
        if theirs.get(name, value) != value
    ]:
        raise click.UsageError(f"The baseline is of another workload: {'; '.join(differences)}.")
    if len(baseline["figures"]) < 3:
        raise click.UsageError("The baseline's run ended without a rate or a capacity to compare.")
    return baseline


def add_comparison(report: Report, baseline: Report | None, tolerance: float) -> None:
    """Give a report its intervals, and fail it if it is worse than the baseline."""
    report |= {"intervals": intervals(report), "baseline": None}
    if not baseline:
        return
    figures: Report = {}
    for name, old in baseline["figures"].items():
        if not (new := report["intervals"].get(name)):
            report["failures"].append(f"{label_of(name, report)}: this run has none to compare.")
        elif (row := figures.setdefault(name, _compared(name, old, new, tolerance / 100)))["worse"]:
            report["failures"].append(
                f"{label_of(name, report)}: {row['change_percent']:+,.0f}% from the baseline's"
                f" {row['value']:,g}. Tolerance and noise allow {row['allowed_percent']:+,.0f}%."
            )
    report["baseline"] = baseline | {"tolerance": tolerance, "figures": figures}
    when = f"of {printable(str(baseline['date']))[:40]}" if baseline["date"] else "with no date"
    report["notes"].append(
        f"The baseline is a run {when}{'' if baseline['passed'] else ', which failed'}."
    )
    report["passed"] &= not report["failures"]


def label_of(name: str, report: Report) -> str:
    """A main figure's name. A search's latencies are not those of the whole run."""
    return FIGURES[name].replace("Corrected", "First step" if report["steps"] else "Corrected")


def intervals(report: Report) -> dict[str, dict[str, float]]:
    """The throughput and latencies that a report has, each with where a repeat may come out.

    A search has its capacity, to within a step, and the latencies of its first step.
    """
    options, rates = report["options"], report["options"]["rate"] or []
    is_search, start = len(rates) > 1, options["warmup"]
    end = start + options["step_seconds" if is_search else "seconds"]
    seconds = report["timeline"][math.ceil(start) : math.floor(end)]
    if is_search:
        capacity = report["capacity"]
        found = {"capacity": (capacity, capacity and 1 + (rates[1] - rates[0]) / capacity)}
    else:
        noise = _noise([second["moves"] for second in seconds], MOST_RATE_NOISE)
        found = {"steady_moves_per_second": (report["steady_moves_per_second"], noise)}
    timed = report["steps"][0] if report["steps"] else report
    for name in ("corrected_p50_ms", "corrected_p99_ms"):
        values = [second[name] for second in seconds if second[name]]
        found[name] = timed[name], _noise(values, MOST_LATENCY_NOISE)
    return {
        name: {"value": value, "low": round(value / noise, 3), "high": round(value * noise, 3)}
        for name, (value, noise) in found.items()
        if value and math.isfinite(value) and value > 0
    }


def _noise(values: list[float], most: float) -> float:
    """Two standard deviations of the run's parts, as a factor.

    It is not divided by the root of their number, since a machine's speed drifts from run to run
    as it does from part to part.
    """
    count = min(PARTS, len(values))
    cuts = [part * len(values) // count for part in range(count + 1)] if count else []
    means = [fmean(values[start:end]) for start, end in pairwise(cuts)]
    if count < 3 or not all(means):
        return most
    return min(math.exp(2 * stdev(map(math.log, means))), most)


def _compared(name: str, old: Any, new: Any, tolerance: float) -> Report:
    spreads = (math.log(max(each["high"] / each["value"], 1)) for each in (old, new))
    noise, ratio = math.exp(math.hypot(*spreads)), new["value"] / old["value"]
    if name.endswith("_ms"):
        allowed = max((1 + tolerance) * noise, 1 + LEAST_CHANGE_MS / old["value"])
    else:
        allowed = max(1 - tolerance, 0) / noise
    return {
        **old,
        "change_percent": round(100 * (ratio - 1), 1),
        "allowed_percent": round(100 * (allowed - 1), 1),
        "worse": ratio > allowed if name.endswith("_ms") else ratio < allowed,
    }


def _workload(options: Options) -> dict[str, Any]:
    """The options that two runs must share to be compared, as JSON has them."""
    ignored = {"url", "seconds", "warmup", "timeout", "workers", "min_moves_per_second"}
    if not options.is_search:  # In a search, these decide what a capacity is.
        ignored |= {"step_seconds", *THRESHOLDS}
    only_in = {"batch_size": "batch", "server_bot": "server-bots"}
    ignored |= {name for name, scenario in only_in.items() if scenario != options.scenario}
    everything = json.loads(json.dumps(asdict(options)))
    return {name: value for name, value in everything.items() if name not in ignored}


def _shown(value: Any) -> str:
    """An option's value, much as it is typed."""
    if isinstance(value, list):
        return ", ".join(map(_shown, value if len(value) < 7 else [*value[:2], "...", value[-1]]))
    return "not given" if value is None else printable(str(value).removesuffix(".0"))[:100]
