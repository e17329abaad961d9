"""A load test's results, as the one object from which every form of its report is made."""

import math
from dataclasses import asdict
from typing import Any

from locust.stats import StatsEntry

from sevens_cli.loadtest import access, verdict
from sevens_cli.loadtest.counters import Counters
from sevens_cli.loadtest.node import Node
from sevens_cli.loadtest.options import THRESHOLDS, Options

Report = dict[str, Any]
"""The object that `--json` prints. docs/load-testing.md describes its fields."""


def report_of(node: Node, options: Options, live: bool = False) -> Report:
    """The run as it stands, with its verdict. A `live` one skips the timeline, which is slow."""
    counters, stats, asked = node.counters, node.environment.stats, asdict(options)
    totals, errors, wins, seats = (counters.run[n] for n in ("totals", "errors", "wins", "seats"))
    bots = sorted(seats, key=lambda bot: (-wins[bot] / seats[bot], bot))
    report: Report = {
        **{name: asked[name] for name in ("url", "scenario", "tables", "players", "hands_to_win")},
        "thresholds": {name: asked.pop(name) for name in THRESHOLDS},
        "options": asked | {"headers": list(access.extra_headers())},
        "seconds": round(node.seconds, 3),
        **{name: totals[name] for name in ("games", "moves", "records_checked")},
        "unfinished_games": max(totals["games_started"] - totals["games"], 0),
        "moves_per_second": round(totals["moves"] / node.seconds, 1) if node.seconds else 0,
        **_requests(stats.total),
        "errors": errors.total(),
        "longest_stall_ms": round(1000 * counters.longest_stall, 1),
        "routes": [
            {"route": f"{method} {path}", "long_poll": path.endswith("wait"), **_requests(entry)}
            for (path, method), entry in sorted(stats.entries.items())
        ],
        "errors_by_code": dict(errors.most_common()),
        "error_details": counters.first_details,
        "wins_by_bot": {bot: wins[bot] for bot in bots},
        "seats_by_bot": {bot: seats[bot] for bot in bots},
        "interrupted": node.interrupted,
        "failures": [counters.cut_short] if counters.cut_short else [],
    }
    timeline = verdict.Timeline(Counters(options) if live else counters)
    _add_timing(report, timeline, options, node.closed_after)
    _add_verdict(report, timeline, options)
    return report


def _requests(entry: StatsEntry) -> Report:
    timed = entry.num_requests > entry.num_none_requests
    return {"requests": entry.num_requests, "errors": entry.num_failures} | {
        name: entry.get_response_time_percentile(share) if timed else None
        for name, share in verdict.PERCENTILES.items()
    }


def _add_timing(report: Report, timeline: verdict.Timeline, options: Options, ran: float) -> None:
    start, end = options.warmup, options.steps[-1].end
    end = end if ran >= end else int(ran)  # A run that was cut short counts its whole seconds.
    steady, _ = timeline.between(start, end)
    rates = {name: round(steady[name] / (end - start), 1) for name in steady if end > start}
    report["steady_moves_per_second"] = rates.get("moves", 0 if end > start else None)
    report["offered_moves_per_second"] = rates.get("offered")
    _, figures = timeline.between(start, math.inf)
    for name in verdict.PERCENTILES:  # One is of moves and one of requests. The worse counts.
        worse = max(figures[f"corrected_{name}"] or 0, report[name] or 0)
        report[f"corrected_{name}"] = worse or None
    report["dropped"] = figures["dropped"]
    report["steps"] = verdict.judge_steps(timeline, options, ran)
    seconds = range(int(max(timeline.periods, default=-1)) + 1)
    report["timeline"] = [{"second": at} | timeline.between(at, at + 1)[1] for at in seconds]


def _add_verdict(report: Report, timeline: verdict.Timeline, options: Options) -> None:
    failures, notes, steps = report["failures"], [], report["steps"]
    if any(route["long_poll"] for route in report["routes"]):
        notes.append("A ?wait request is timed from the move that ended its wait.")
    if "bad_record" in report["errors_by_code"]:
        failures.append("A record did not replay as its game was played.")
    if not report["moves"] and not report["interrupted"]:
        failures.append("No move was made.")

    held = [step["rate"] for step in steps if step["passed"]]
    all_held = options.is_search and len(held) == len(steps)
    limit = None if all_held else verdict.own_limit(timeline, options, options.steps[len(held)])
    report |= {"capacity": held[-1] if held and not limit else None, "tester_limited": bool(limit)}
    if not options.is_search:
        failures += verdict.missed_thresholds(report, options)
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
