"""A report as sentences and grids, for the terminal and for a page alike."""

from pathlib import Path

from jinja2 import Template

from sevens_cli.loadtest.counters import PERCENTILES
from sevens_cli.loadtest.options import SCENARIOS
from sevens_cli.loadtest.report import Report, label
from sevens_cli.text import align, counted

Grid = list[list[str]]

_COUNTS = "games", "unfinished_games", "moves", "setup_moves", "records_checked"
_RATES = "moves_per_second", "steady_moves_per_second", "offered_moves_per_second"
_TOTALS = *_COUNTS, *_RATES, "longest_stall_ms", "dropped", "errors"
_CORRECTED = {name: f"corrected_{name}" for name in PERCENTILES}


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


def _headline(report: Report) -> str:
    tables = f"{counted(report['tables'], 'table')} of {report['players']} at {report['url']}"
    return f"{tables} for {report['seconds']:.1f} s: {SCENARIOS[report['scenario']]}"


def _grids(report: Report) -> list[Grid]:
    """The totals, and then grids that have a header."""
    totals = [name for name in _TOTALS if report[name] is not None]
    figures = [{"figure": label(name)} | each for name, each in report["intervals"].items()]
    corrected = {name: report[field] for name, field in _CORRECTED.items()}
    routes = [*report["routes"], report | {"route": "All"}, corrected | {"route": "Corrected"}]
    steps = "rate", "moves_per_second", "dropped", "errors", *_CORRECTED.values(), "passed"
    seats = report["seats_by_bot"]
    bots = [
        {"bot": bot, "seats": seats[bot], "wins": won, "win_rate": f"{won / seats[bot]:.1%}"}
        for bot, won in report["wins_by_bot"].items()
    ]
    grids = (
        [[label(name), f"{report[name]:,.0f}"] for name in totals],
        _grid(figures),
        _grid(routes, "route", "requests", "errors", *PERCENTILES),
        _grid(report["steps"], *steps),
        _grid(bots),
    )
    return [grid for grid in grids if grid]


def _grid(rows: list[Report], *fields: str) -> Grid:
    """A header, and these fields of each row, or else all."""
    if not rows:
        return []
    fields = fields or tuple(rows[0])
    header = [label(field.removeprefix("corrected_")) for field in fields]
    return [header, *([_cell(row.get(field)) for field in fields] for row in rows)]


def _cell(value: object) -> str:
    match value:
        case bool():
            return "yes" if value else "no"
        case int():
            return f"{value:,}"
        case float():
            return f"{value:,.1f}"
    return str(value or "-")


def _remarks(report: Report) -> list[str]:
    """Each error code with its count and first message, the notes, and last the verdict."""
    details = report["error_details"]
    return [
        *(f"{code}, {n:,}: {details[code]}" for code, n in report["errors_by_code"].items()),
        *(f"Note: {note}" for note in report["notes"]),
        *([f"Capacity: {report['capacity']:,g} moves a second."] if report["capacity"] else []),
        *(f"Failed. {failure}" for failure in report["failures"]),
        *(["Interrupted."] if report["interrupted"] else []),
        *(["Passed."] if report["passed"] else []),
    ]
