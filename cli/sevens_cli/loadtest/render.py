"""A report as sentences and grids, for the terminal and for a page alike."""

from pathlib import Path
from typing import TypeAlias

from jinja2 import Template
from locust.env import Environment
from locust.html import get_html_report

from sevens_cli.loadtest.options import SCENARIOS
from sevens_cli.loadtest.report import PERCENTILES, Report
from sevens_cli.text import align, counted

Grid: TypeAlias = list[list[str]]
"""A header and then rows, in which the first column is text and the others are numbers."""


def as_text(report: Report) -> str:
    """The report for a terminal."""
    grids = ["\n".join(align(grid, numeric=True)) for grid in _grids(report)]
    return "\n\n".join([_headline(report), *grids, "\n".join(_remarks(report))])


def as_html(report: Report, environment: Environment) -> str:
    """One page that needs no other file: the same report, above Locust's own with its charts."""
    source = Path(__file__).with_name("report.html").read_text("utf-8")
    template: Template = Template(source, autoescape=True)
    return template.render(
        headline=_headline(report),
        grids=_grids(report),
        remarks=_remarks(report),
        locust_report=get_html_report(environment, show_download_link=False),
    )


def as_figures(report: Report) -> list[list[str]]:
    """Names and values, for a tab of Locust's web view."""
    wins = _wins(report)[1:]
    return [
        *_totals(report),
        *([f"Wins of {bot}", f"{won} in {seats} seats, {rate}"] for bot, seats, won, rate in wins),
        *([f"Errors of {code}", count] for code, count in _errors(report)[1:]),
        *(["Note", note] for note in report["notes"]),
        *(["Failed", failure] for failure in report["failures"] if report["seconds"]),
    ]


def _headline(report: Report) -> str:
    return (
        f"{counted(report['tables'], 'table')} of {report['players']} at {report['url']} "
        f"for {report['seconds']:.1f} s: {SCENARIOS[report['scenario']]}"
    )


def _grids(report: Report) -> list[Grid]:
    grids = _totals(report), _latencies(report), _wins(report), _errors(report)
    return [grid for grid in grids if len(grid) > 1]


def _totals(report: Report) -> Grid:
    """The one grid with no header."""
    labels = {
        "games": "Games",
        "unfinished_games": "Unfinished",
        "moves": "Moves",
        "moves_per_second": "Moves a second",
        "errors": "Errors",
        "records_checked": "Records replayed",
    }
    return [[label, f"{report[name]:,.0f}"] for name, label in labels.items()]


def _latencies(report: Report) -> Grid:
    grid = [["Route", "Requests", "Errors", "p50 ms", "p90 ms", "p99 ms", "Max ms"]]
    for row in (*report["routes"], report):
        times = ["-" if row[name] is None else f"{row[name]:,.1f}" for name in PERCENTILES]
        grid.append([row.get("route", "All"), f"{row['requests']:,}", f"{row['errors']:,}", *times])
    return grid


def _wins(report: Report) -> Grid:
    grid = [["Bot", "Seats", "Wins", "Win rate"]]
    for bot, seats in report["seats_by_bot"].items():
        won = report["wins_by_bot"][bot]
        grid.append([bot, f"{seats:,}", f"{won:,}", f"{won / seats:.1%}"])
    return grid


def _errors(report: Report) -> Grid:
    rows = [[code, f"{count:,}"] for code, count in report["errors_by_code"].items()]
    return [["Error", "Count"], *rows]


def _remarks(report: Report) -> list[str]:
    """The first error of each code, the notes, and last the verdict."""
    return [
        *(f"{code}: {report['error_details'][code]}" for code in report["errors_by_code"]),
        *(f"Note: {note}" for note in report["notes"]),
        *(f"Failed. {failure}" for failure in report["failures"]),
        *(["Interrupted."] if report["interrupted"] else []),
        *(["Passed."] if report["passed"] else []),
    ]
