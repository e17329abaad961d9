"""A report as sentences and grids, for the terminal and for a page alike."""

from pathlib import Path

from jinja2 import Template

from sevens_cli.loadtest.baseline import label_of
from sevens_cli.loadtest.counters import PERCENTILES
from sevens_cli.loadtest.options import SCENARIOS
from sevens_cli.loadtest.report import Report
from sevens_cli.text import align, counted

Grid = list[list[str]]
"""A header and then rows, in which the first column is text and the others are numbers."""

_TOTALS = {
    "games": "Games",
    "unfinished_games": "Unfinished",
    "moves": "Moves",
    "setup_moves": "Of which set up",
    "moves_per_second": "Moves a second",
    "steady_moves_per_second": "Steady moves a second",
    "offered_moves_per_second": "Offered moves a second",
    "dropped": "Dropped",
    "longest_stall_ms": "Longest stall, ms",
    "errors": "Errors",
    "records_checked": "Records replayed",
}
_TIMES = "p50 ms", "p90 ms", "p99 ms", "Max ms"


def as_text(report: Report) -> str:
    """The report for a terminal."""
    grids = ["\n".join(align(grid, numeric=True)) for grid in _grids(report)]
    return "\n\n".join([_headline(report), *grids, "\n".join(_remarks(report))])


def as_html(report: Report) -> str:
    """One page that needs no other file: the same report, with charts."""
    source = Path(__file__).with_name("report.html").read_text("utf-8")
    template: Template = Template(source, autoescape=True, trim_blocks=True, lstrip_blocks=True)
    page = {"headline": _headline(report), "grids": _grids(report), "remarks": _remarks(report)}
    return template.render(page, report=report)


def as_figures(report: Report) -> list[list[str]]:
    """Names and values, for a tab of Locust's web view."""
    wins = [[f"Wins of {row[0]}", "{2} in {1} seats, {3}".format(*row)] for row in _wins(report)]
    failures = [["Failed", each] for each in report["failures"] if report["seconds"]]
    return [*_totals(report), *wins[1:], *failures]


def _headline(report: Report) -> str:
    tables = f"{counted(report['tables'], 'table')} of {report['players']} at {report['url']}"
    return f"{tables} for {report['seconds']:.1f} s: {SCENARIOS[report['scenario']]}"


def _grids(report: Report) -> list[Grid]:
    codes = [[code, f"{count:,}"] for code, count in report["errors_by_code"].items()]
    grids = _totals(report), _intervals(report), _latencies(report), _steps(report), _wins(report)
    return [grid for grid in (*grids, [["Error", "Count"], *codes]) if len(grid) > 1]


def _totals(report: Report) -> Grid:
    """The one grid with no header."""
    known = {label: report[name] for name, label in _TOTALS.items() if report[name] is not None}
    return [[label, f"{figure:,.0f}"] for label, figure in known.items()]


def _intervals(report: Report) -> Grid:
    """The main figures with their intervals, beside the baseline's if there is one."""
    old = (report.get("baseline") or {}).get("figures")
    beside = ["Baseline", "Interval", "Change", "Allowed", "Worse"] if old else []
    grid = [["Figure", "This run", "Interval", *beside]]
    for name, figure in report.get("intervals", {}).items():
        grid.append([label_of(name, report), *_with_interval(figure)])
        if old:
            changes = (f"{old[name][key]:+,.0f}%" for key in ("change_percent", "allowed_percent"))
            grid[-1] += *_with_interval(old[name]), *changes, "yes" if old[name]["worse"] else "no"
    return grid


def _with_interval(figure: Report) -> list[str]:
    return [f"{figure['value']:,.1f}", f"{figure['low']:,.1f} to {figure['high']:,.1f}"]


def _latencies(report: Report) -> Grid:
    grid = [["Route", "Requests", "Errors", *_TIMES]]
    for row in (*report["routes"], report):
        counts = f"{row['requests']:,}", f"{row['errors']:,}"
        grid.append([row.get("route", "All"), *counts, *_times(row)])
    return [*grid, ["Corrected, from when due", "", "", *_times(report, "corrected_")]]


def _steps(report: Report) -> Grid:
    grid = [["Offered a second", "Made", "Dropped", "Errors", *_TIMES, "Held"]]
    for step in report["steps"]:
        counts = [f"{step[name]:,g}" for name in ("rate", "moves_per_second", "dropped", "errors")]
        grid.append([*counts, *_times(step, "corrected_"), "yes" if step["passed"] else "no"])
    return grid


def _times(row: Report, prefix: str = "") -> list[str]:
    times = (row[prefix + name] for name in PERCENTILES)
    return ["-" if ms is None else f"{ms:,.1f}" for ms in times]


def _wins(report: Report) -> Grid:
    grid = [["Bot", "Seats", "Wins", "Win rate"]]
    for bot, seats in report["seats_by_bot"].items():
        won = report["wins_by_bot"][bot]
        grid.append([bot, f"{seats:,}", f"{won:,}", f"{won / seats:.1%}"])
    return grid


def _remarks(report: Report) -> list[str]:
    """The first error of each code, the notes, and last the verdict."""
    return [
        *(f"{code}: {report['error_details'][code]}" for code in report["errors_by_code"]),
        *(f"Note: {note}" for note in report["notes"]),
        *([f"Capacity: {report['capacity']:,g} moves a second."] if report["capacity"] else []),
        *(f"Failed. {failure}" for failure in report["failures"]),
        *(["Interrupted."] if report["interrupted"] else []),
        *(["Passed."] if report["passed"] else []),
    ]
