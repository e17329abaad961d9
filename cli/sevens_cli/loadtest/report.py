"""A load test's results and its verdict, as the one object from which each report is made."""

import math
import platform
from collections import Counter
from dataclasses import asdict
from datetime import UTC, datetime
from importlib.metadata import version
from typing import Any

from sevens_cli.loadtest.counters import PERCENTILES, Counters, Histogram, percentiles
from sevens_cli.loadtest.options import THRESHOLDS, Options, Step, extra_headers

Report = dict[str, Any]
"""The object that `--json` prints. docs/load-testing.md describes its fields."""
BUSY_SHARE = 0.85
"""Of a core, or of the tables' time, past which the load test may be what holds the rate down."""
LATE_SHARE = 0.25
"""The share of the time by which its event loop may run late, as on a crowded machine."""
KEPT_UP_SHARE = 0.95


def report_of(counters: Counters) -> Report:
    """A run's results, with its verdict."""
    asked, seconds = asdict(counters.options), counters.longest("seconds")
    totals, wins, seats = counters.run["totals"], counters.run["wins"], counters.run["seats"]
    report: Report = {
        "date": datetime.now(UTC).isoformat(timespec="seconds"),
        "versions": {"sevens": version("sevens"), "python": platform.python_version()},
        **{name: asked[name] for name in ("url", "scenario", "tables", "players", "hands_to_win")},
        "thresholds": {name: asked.pop(name) for name in THRESHOLDS},
        "options": asked | {"headers": list(extra_headers())},
        "seconds": round(seconds, 3),
        **{name: totals[name] for name in ("games", "setup_moves", "errors", "records_checked")},
        "moves": totals["moves"] + totals["setup_moves"],
        "unfinished_games": totals["games_started"] - totals["games"],
        "moves_per_second": round(totals["moves"] / seconds, 1) if seconds else 0,
        "requests": counters.run["requests"].total(),
        **percentiles(sum(counters.route_times.values(), Histogram())),
        "longest_stall_ms": round(1000 * counters.longest("stall"), 1),
        "routes": [
            {"route": route, "long_poll": route.endswith("wait"), "requests": requests}
            | {"errors": counters.route_errors[route].total()}
            | percentiles(counters.route_times[route])
            for route, requests in sorted(counters.run["requests"].items())
        ],
        "errors_by_code": dict(sum(counters.route_errors.values(), Counter()).most_common()),
        "error_details": counters.details,
        "wins_by_bot": {bot: wins[bot] for bot in sorted(seats)},
        "seats_by_bot": seats,
        "intervals": {},
        "baseline": None,
        "interrupted": counters.interrupted,
        "failures": [counters.failure] if counters.failure else [],
    }
    _add_timing(report, counters)
    _add_verdict(report, counters)
    return report


def label(field: str) -> str:
    """A field's name, for people."""
    return field.replace("_percent", " %").replace("_", " ").capitalize()


def _add_timing(report: Report, counters: Counters) -> None:
    steps, ran = counters.options.steps, counters.loaded_seconds
    start, end = steps[0].start, steps[-1].end
    end = end if ran >= end else int(ran)  # A run that was cut short counts its whole seconds.
    steady, _ = counters.between(start, end)
    rates = {name: round(steady[name] / (end - start), 1) for name in steady if end > start}
    report["steady_moves_per_second"] = rates.get("moves", 0 if end > start else None)
    report["offered_moves_per_second"] = rates.get("offered")
    seconds = int(max(counters.events, default=-1)) + 1
    _, figures = counters.between(start, seconds)
    for name in PERCENTILES:  # One is of moves and one of requests. The worse counts.
        worse = max(figures[f"corrected_{name}"] or 0, report[name] or 0)
        report[f"corrected_{name}"] = worse or None
    report |= {"dropped": figures["dropped"], "steps": judge_steps(counters)}
    report["timeline"] = [{"second": n} | counters.between(n, n + 1)[1] for n in range(seconds)]


def _add_verdict(report: Report, counters: Counters) -> None:
    options, failures, notes, steps = counters.options, report["failures"], [], report["steps"]
    if "bad_record" in report["errors_by_code"]:
        failures.append("A record did not replay as its game was played.")
    if report["moves"] == report["setup_moves"] and not report["interrupted"]:
        failures.append("No move was made.")

    held = [step["rate"] for step in steps if step["passed"]]
    all_held = options.is_search and len(held) == len(steps)
    limit = None if all_held else _own_limit(counters, options.steps[len(held)])
    report |= {"capacity": held[-1] if held and not limit else None, "tester_limited": bool(limit)}
    if not options.is_search:
        failures += _missed_thresholds(report, options)
        if (most := options.max_p99_ms) and not failures:  # A rare route hides in the p99.
            for route, times in sorted(counters.route_times.items()):
                if sum(count for ms, count in times.items() if ms > most) > times.total() / 2:
                    failures.append(f"Most requests of {route} took over {most:,g} ms.")
        notes += [f"The load test itself may have been the limit: {limit}"] if limit else []
    elif all_held:
        notes.append("No step broke a threshold, so the service may hold more.")
    elif limit:
        failures.append(f"No capacity was found. The load test itself was the limit: {limit}")
    else:
        reason = f"At {steps[-1]['rate']:,g} moves a second: {' '.join(steps[-1]['failures'])}"
        (notes if held else failures).append(reason)
    rate = report["capacity" if options.is_search else "steady_moves_per_second"] or 0
    if rate < (least := options.min_moves_per_second or 0):
        failures.append(f"Moves a second: {rate:,.1f}, under the limit of {least:,.10g}.")

    if "rate_limited" in report["errors_by_code"]:
        notes.append("The service limits new games. Raise its SEVENS_RATE_LIMIT for a load test.")
    if report["moves"] and not report["games"]:
        notes.append("No game finished, so no record was checked. Run for longer.")
    report |= {"notes": notes, "passed": not failures and not report["interrupted"]}


def _missed_thresholds(figures: dict[str, Any], options: Options) -> list[str]:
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
        failures, seconds = _missed_thresholds(figures, options), end - start
        # A backlog that grows is a break, even before it is long enough to miss a threshold.
        in_flight = 1 + (rate - (steps[-1]["rate"] if steps else 0)) * fastest
        if events["answered"] + in_flight < KEPT_UP_SHARE * rate * seconds:
            failures.append(f"It fell behind, at {events['answered'] / seconds:,.1f} a second.")
        rates = {"rate": rate, "moves_per_second": round(events["moves"] / seconds, 1)}
        steps.append(rates | figures | {"failures": failures, "passed": not failures})
    return steps


def _own_limit(counters: Counters, step: Step) -> str | None:
    """How the load test itself was the limit in this step, and what to do, if it was."""
    end = min(step.end, counters.loaded_seconds)
    (events, _), options = counters.between(step.start, end), counters.options
    wall = events["wall_seconds"] or math.inf
    if (busy := max(events["cpu_seconds"], events["python_bot_seconds"]) / wall) >= BUSY_SHARE:
        return f"it or its bots were busy {busy:.0%} of the time. Give it more --workers."
    if (late := events["late_seconds"] / wall) >= LATE_SHARE:
        return f"it ran late for {late:.0%} of the time. Give it more --workers, or more cores."
    # Between two of its moves a table may have to finish a game, create the next and connect to
    # it. By Little's law, that takes this many tables even if the service never slows down.
    round_trips = 4 if options.scenario in ("seats", "sockets") else 2
    thinking = events["python_bot_seconds"] + events["program_seconds"]
    needed = step.rate * (round_trips * _fastest(counters) + thinking / max(events["answered"], 1))
    if step.rate and needed > BUSY_SHARE * options.tables:
        return f"it has too few tables for this rate. Give it --tables {math.ceil(2 * needed)}."
    return None


def _fastest(counters: Counters) -> float:
    """The least seconds in which the service answered, which is about its latency at no load."""
    return min((min(ms) for at, ms in counters.latencies.items() if at >= 0), default=0) / 1000
