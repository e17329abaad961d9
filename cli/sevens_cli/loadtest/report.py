"""A load test's results. `LoadReport`'s fields are those of `--json`."""

from dataclasses import dataclass

from locust.stats import StatsEntry

from sevens_cli.loadtest.config import Thresholds
from sevens_cli.loadtest.node import Node
from sevens_cli.loadtest.routes import Route

BUSY_CPU_SHARE = 0.85


@dataclass(frozen=True, slots=True)
class RouteReport:
    route: str
    long_poll: bool
    requests: int
    errors: int
    p50_ms: float | None
    p90_ms: float | None
    p99_ms: float | None
    max_ms: float | None


@dataclass(slots=True)
class LoadReport:
    url: str
    scenario: str
    tables: int
    players: int
    hands_to_win: int
    seconds: float
    games: int
    unfinished_games: int
    moves: int
    moves_per_second: float
    requests: int
    errors: int
    p50_ms: float | None
    p90_ms: float | None
    p99_ms: float | None
    max_ms: float | None
    routes: list[RouteReport]
    errors_by_code: dict[str, int]
    error_details: dict[str, str]
    wins_by_bot: dict[str, int]
    seats_by_bot: dict[str, int]
    records_checked: int
    interrupted: bool
    notes: list[str]
    failures: list[str]
    passed: bool


def report_of(
    node: Node, tables: int, thresholds: Thresholds, interrupted: bool = False
) -> LoadReport:
    """The run as it stands, judged against the thresholds."""
    config, counters, stats = node.config, node.counters, node.environment.stats
    bots = sorted(counters.seats, key=lambda bot: (-counters.wins[bot] / counters.seats[bot], bot))
    report = LoadReport(
        url=config.url,
        scenario=config.scenario,
        tables=tables,
        players=config.players,
        hands_to_win=config.hands_to_win,
        seconds=round(node.seconds, 3),
        games=counters.games,
        unfinished_games=max(counters.games_started - counters.games, 0),
        moves=counters.moves,
        moves_per_second=round(counters.moves / node.seconds, 1) if node.seconds else 0,
        requests=stats.total.num_requests,
        errors=counters.errors.total(),
        **_percentiles(stats.total),
        routes=[_route_report(entry) for _, entry in sorted(stats.entries.items())],
        errors_by_code=dict(counters.errors.most_common()),
        error_details=counters.first_details,
        wins_by_bot={bot: counters.wins[bot] for bot in bots},
        seats_by_bot={bot: counters.seats[bot] for bot in bots},
        records_checked=counters.records_checked,
        interrupted=interrupted,
        notes=[],
        failures=[counters.cut_short] if counters.cut_short else [],
        passed=False,
    )
    report.notes = _notes(report, counters.cpu_share)
    report.failures += _missed_thresholds(report, thresholds)
    report.passed = not report.failures and not interrupted
    return report


def _route_report(entry: StatsEntry) -> RouteReport:
    route = Route(entry.method, entry.name)
    return RouteReport(
        " ".join(route), route.waits, entry.num_requests, entry.num_failures, **_percentiles(entry)
    )


def _percentiles(entry: StatsEntry) -> dict[str, float | None]:
    timed = entry.num_requests > entry.num_none_requests
    return {
        name: entry.get_response_time_percentile(share) if timed else None
        for name, share in {"p50_ms": 0.5, "p90_ms": 0.9, "p99_ms": 0.99, "max_ms": 1}.items()
    }


def _notes(report: LoadReport, cpu_share: float) -> list[str]:
    notes = []
    if any(route.long_poll for route in report.routes):
        notes.append(
            "A ?wait request is timed from the move that ended its wait, not from when it was sent."
        )
    if cpu_share >= BUSY_CPU_SHARE:
        notes.append(
            f"The load test itself used {cpu_share:.0%} of a core, so it may have been the limit. "
            "Give it more workers."
        )
    if "rate_limited" in report.errors_by_code:
        notes.append("The service limits new games. Raise its SEVENS_RATE_LIMIT for a load test.")
    if report.moves and not report.games:
        notes.append("No game finished, so no record was checked. Run for longer.")
    return notes


def _missed_thresholds(report: LoadReport, thresholds: Thresholds) -> list[str]:
    found = []
    if report.errors > thresholds.max_errors:
        found.append(f"Errors: {report.errors:,}, over the limit of {thresholds.max_errors:,}.")
    if "bad_record" in report.errors_by_code:
        found.append("A record did not replay as its game was played.")
    if not report.moves and not report.interrupted:
        found.append("No move was made.")
    for name, ms, limit in (
        ("p50", report.p50_ms, thresholds.max_p50_ms),
        ("p99", report.p99_ms, thresholds.max_p99_ms),
    ):
        if ms is not None and limit is not None and ms > limit:
            found.append(f"Latency at {name}: {ms:,g} ms, over the limit of {limit:,g}.")
    rate, least = report.moves_per_second, thresholds.min_moves_per_second
    if least is not None and rate < least:
        found.append(f"Moves a second: {rate:,.1f}, under the limit of {least:,.10g}.")
    return found
