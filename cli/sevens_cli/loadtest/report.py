"""A load test's results, and its verdict."""

from typing import Any, TypeAlias

from locust.stats import StatsEntry

from sevens_cli.loadtest.node import Node
from sevens_cli.loadtest.options import Options

Report: TypeAlias = dict[str, Any]
"""The object that `--json` prints. docs/load-testing.md describes its fields."""

BUSY_CPU_SHARE = 0.85
PERCENTILES = {"p50_ms": 0.5, "p90_ms": 0.9, "p99_ms": 0.99, "max_ms": 1}


def report_of(node: Node, options: Options) -> Report:
    """The run as it stands, judged against the thresholds."""
    counters, stats = node.counters, node.environment.stats
    bots = sorted(counters.seats, key=lambda bot: (-counters.wins[bot] / counters.seats[bot], bot))
    report: Report = {
        "url": options.url,
        "scenario": options.scenario,
        "tables": options.tables,
        "players": options.players,
        "hands_to_win": options.hands_to_win,
        "seconds": round(node.seconds, 3),
        "games": counters.games,
        "unfinished_games": max(counters.games_started - counters.games, 0),
        "moves": counters.moves,
        "moves_per_second": round(counters.moves / node.seconds, 1) if node.seconds else 0,
        **_requests(stats.total),
        "errors": counters.errors.total(),
        "routes": [
            {"route": f"{method} {path}", "long_poll": path.endswith("?wait"), **_requests(entry)}
            for (path, method), entry in sorted(stats.entries.items())
        ],
        "errors_by_code": dict(counters.errors.most_common()),
        "error_details": counters.first_details,
        "wins_by_bot": {bot: counters.wins[bot] for bot in bots},
        "seats_by_bot": {bot: counters.seats[bot] for bot in bots},
        "records_checked": counters.records_checked,
        "interrupted": node.interrupted,
    }
    failures = [counters.cut_short] if counters.cut_short else []
    failures += _missed_thresholds(report, options)
    passed = not failures and not node.interrupted
    notes = _notes(report, counters.cpu_share)
    return report | {"notes": notes, "failures": failures, "passed": passed}


def _requests(entry: StatsEntry) -> Report:
    timed = entry.num_requests > entry.num_none_requests
    return {"requests": entry.num_requests, "errors": entry.num_failures} | {
        name: entry.get_response_time_percentile(share) if timed else None
        for name, share in PERCENTILES.items()
    }


def _notes(report: Report, cpu_share: float) -> list[str]:
    notes = []
    if any(route["long_poll"] for route in report["routes"]):
        notes.append(
            "A ?wait request is timed from the move that ended its wait, not from when it was sent."
        )
    if cpu_share >= BUSY_CPU_SHARE:
        notes.append(
            f"The load test itself used {cpu_share:.0%} of a core, so it may have been the limit. "
            "Give it more workers."
        )
    if "rate_limited" in report["errors_by_code"]:
        notes.append("The service limits new games. Raise its SEVENS_RATE_LIMIT for a load test.")
    if report["moves"] and not report["games"]:
        notes.append("No game finished, so no record was checked. Run for longer.")
    return notes


def _missed_thresholds(report: Report, options: Options) -> list[str]:
    found = []
    if report["errors"] > options.max_errors:
        found.append(f"Errors: {report['errors']:,}, over the limit of {options.max_errors:,}.")
    if "bad_record" in report["errors_by_code"]:
        found.append("A record did not replay as its game was played.")
    if not report["moves"] and not report["interrupted"]:
        found.append("No move was made.")
    for name, limit in {"p50": options.max_p50_ms, "p99": options.max_p99_ms}.items():
        if limit is not None and (ms := report[f"{name}_ms"] or 0) > limit:
            found.append(f"Latency at {name}: {ms:,g} ms, over the limit of {limit:,g}.")
    rate, least = report["moves_per_second"], options.min_moves_per_second
    if least is not None and rate < least:
        found.append(f"Moves a second: {rate:,.1f}, under the limit of {least:,.10g}.")
    return found
