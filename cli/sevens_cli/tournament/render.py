"""A tournament's results as a table, and as CSV."""

import csv
import io
from dataclasses import astuple, fields

from sevens_cli.bot_runs import FAULT_AND_TIME_HEADINGS, fault_and_time_cells
from sevens_cli.text import align, as_cell
from sevens_engine.arena.faults import Faults
from sevens_engine.text import printable
from sevens_engine.tournament import Results, Standing

HEADINGS = ("Rating", "95% interval", "Games", "Wins", *FAULT_AND_TIME_HEADINGS)


def heading(results: Results) -> str:
    """It has no seed, which would give the deals away to whoever is shown a page or the chart."""
    return f"{len(results.standings)} bots, {results.games:,} games"


def interval(row: Standing) -> str:
    return f"{row.low:.0f} to {row.high:.0f}"


def cells(row: Standing, results: Results) -> list[str]:
    """A bot's figures, under `HEADINGS`."""
    figures = [f"{row.rating:.0f}", interval(row), f"{row.games:,}", f"{row.wins:,}"]
    return figures + fault_and_time_cells(row.faults, results.thinking.get(row.bot))


def summary(results: Results) -> str:
    """The ranked table, and the bots that took no part."""
    width = len(str(len(results.standings)))
    rows = [[f"{'':{width}}  Bot", *HEADINGS]]
    for rank, row in enumerate(results.standings, start=1):
        rows.append([f"{rank:{width}}  {printable(row.bot)}", *cells(row, results)])
    lines = [f"{heading(results)}, seed {printable(results.seed)}", "", *align(rows, numeric=True)]
    if results.not_loaded:
        lines += ["", "Did not load:"]
        lines += [printable(f"  {each.bot}: {each.cause}") for each in results.not_loaded]
    return "\n".join(lines)


def as_csv(results: Results) -> str:
    """A row for each bot that played, best first, with a column for each kind of fault."""
    text = io.StringIO()
    table = csv.writer(text)
    table.writerow(each.name for each in (*fields(Standing)[:-1], *fields(Faults)))
    for row in results.standings:
        bot, *figures, faults = astuple(row)
        table.writerow([as_cell(bot), *figures, *faults])
    return text.getvalue()
