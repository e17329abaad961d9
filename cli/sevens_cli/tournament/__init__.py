"""`sevens tournament`: any number of bots, with a clock, forfeits and ratings."""

import json
from dataclasses import asdict
from pathlib import Path
from typing import Any

import click

from sevens_cli.bot_runs import (
    clear_errors,
    jobs_option,
    json_option,
    move_ms_option,
    notice,
    progress_bar,
    report_stop,
    seed_option,
)
from sevens_cli.flags import int_option
from sevens_cli.rule_options import rule_options
from sevens_cli.tournament.chart import chart
from sevens_cli.tournament.pages import write_pages
from sevens_cli.tournament.render import as_csv, summary
from sevens_engine.arena import Interrupted
from sevens_engine.rules import MAX_PLAYERS, MIN_PLAYERS
from sevens_engine.tournament import Results, run
from sevens_engine.tournament.runner import DEALS, MAX_DEALS, MOVE_MS, PLAYERS


@click.command(context_settings={"show_default": True})
@click.argument("bots", nargs=-1, required=True, metavar="BOT|CLASS...")
@int_option("--players", MIN_PLAYERS, MAX_PLAYERS, "Seats at a table.", default=PLAYERS)
@int_option("--deals", 1, MAX_DEALS, "For each bot, from each seat.", default=DEALS)
@move_ms_option(MOVE_MS)
@seed_option
@jobs_option
@click.option(
    "--out",
    type=click.Path(file_okay=False, writable=True, path_type=Path),
    metavar="FOLDER",
    default="sevens-tournament",
    help="For the pages, the standings, the games and the bots' output.",
)
@rule_options
@json_option
def tournament(bots: tuple[str, ...], out: Path, as_json: bool, **options: Any) -> None:
    """Rank any number of bots, with ratings on the Elo scale.

    A BOT is named as for `sevens arena`, and its file may be a pattern. A CLASS is a zip file or a
    folder of students' entries, as a learning platform exports them. An entry that does not load is
    listed, and the rest play. A crash, a time-out or an illegal move forfeits one game. Run again
    with the same --out, it resumes, and plays only the games that a late or changed entry needs.

    \b
    Examples:
      sevens tournament class.zip heuristic --out results
      sevens tournament 'bots/*.py:choose' 'exec:node bob.js' expert --move-ms 100

    Each bot has a process of its own. That is no sandbox: run strangers' code in a container.
    """

    def show(results: Results) -> None:
        table = as_csv(results)
        # Without a byte-order mark, Excel garbles a name that is not ASCII.
        encoding = "ascii" if table.isascii() else "utf-8-sig"
        (out / "standings.csv").write_text(table, encoding=encoding, newline="")
        (out / "ratings.svg").write_text(chart(results).text(), encoding="utf-8")
        write_pages(results, out, options["move_ms"])
        # Without the times, the JSON follows from the seed alone.
        shown = ("games", "standings", "not_loaded", "seed")
        fields = {key: value for key, value in asdict(results).items() if key in shown}
        click.echo(json.dumps(fields) if as_json else summary(results))
        notice(f"Saved the results. Open {out / 'index.html'}.")

    with clear_errors():
        try:
            with progress_bar() as advance:
                results = run(bots, out, progress=advance, notice=notice, **options)
        except Interrupted as stop:
            report_stop(stop, show)
            notice("Run the same command again to resume.")
            raise
        show(results)
