"""A report as sentences and grids, for the terminal and for Locust's pages alike."""

from typing import NamedTuple

from sevens_cli.loadtest.config import SCENARIOS
from sevens_cli.loadtest.report import LoadReport, RouteReport
from sevens_cli.text import align


class Grid(NamedTuple):
    """A header and rows, in which the first column is text and the others are numbers."""

    header: list[str]
    rows: list[list[str]]


def headline(report: LoadReport) -> str:
    tables = "1 table" if report.tables == 1 else f"{report.tables:,} tables"
    return (
        f"{tables} of {report.players} at {report.url} for {report.seconds:.1f} s: "
        f"{SCENARIOS[report.scenario]}"
    )


def totals(report: LoadReport) -> Grid:
    figures = {
        "Games": report.games,
        "Unfinished": report.unfinished_games,
        "Moves": report.moves,
        "Moves a second": round(report.moves_per_second),
        "Errors": report.errors,
        "Records replayed": report.records_checked,
    }
    return Grid(["Total", ""], [[name, f"{figure:,}"] for name, figure in figures.items()])


def latencies(report: LoadReport) -> Grid:
    def row(name: str, of: LoadReport | RouteReport) -> list[str]:
        times = of.p50_ms, of.p90_ms, of.p99_ms, of.max_ms
        shown = ["-" if ms is None else f"{ms:,.1f}" for ms in times]
        return [name, f"{of.requests:,}", f"{of.errors:,}", *shown]

    return Grid(
        ["Route", "Requests", "Errors", "p50 ms", "p90 ms", "p99 ms", "Max ms"],
        [*(row(route.route, route) for route in report.routes), row("All", report)],
    )


def wins(report: LoadReport) -> Grid:
    return Grid(
        ["Bot", "Seats", "Wins", "Win rate"],
        [
            [bot, f"{seats:,}", f"{won:,}", f"{won / seats:.1%}"]
            for bot, seats in report.seats_by_bot.items()
            for won in [report.wins_by_bot[bot]]
        ],
    )


def errors(report: LoadReport) -> Grid:
    rows = [[code, f"{count:,}"] for code, count in report.errors_by_code.items()]
    return Grid(["Error", "Count"], rows)


def remarks(report: LoadReport) -> list[str]:
    """The first error of each code, the notes, and last the verdict."""
    return [
        *(f"{code}: {report.error_details[code]}" for code in report.errors_by_code),
        *(f"Note: {note}" for note in report.notes),
        *(f"Failed. {failure}" for failure in report.failures),
        *(["Interrupted."] if report.interrupted else []),
        *(["Passed."] if report.passed else []),
    ]


def as_text(report: LoadReport) -> str:
    grids = totals(report), latencies(report), wins(report), errors(report)
    tables = [_aligned(grid) for grid in grids if grid.rows]
    return "\n\n".join([headline(report), *tables, "\n".join(remarks(report))])


def _aligned(grid: Grid) -> str:
    lines = [grid.header, *grid.rows] if all(grid.header) else grid.rows
    return "\n".join(align(lines, numeric=True))
