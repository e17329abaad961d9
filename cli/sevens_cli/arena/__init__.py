"""`sevens arena`: matches between bots, with no server."""

import json
import shlex
from dataclasses import asdict
from pathlib import Path
from typing import Any

import click

from sevens_cli.arena.chart import as_svg
from sevens_cli.arena.render import position, summary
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
from sevens_cli.flags import OUTPUT_FILE, flag, int_option
from sevens_cli.rule_options import rule_options
from sevens_engine.arena import BotFailed, Interrupted, Report, run
from sevens_engine.arena.runner import GAMES, ON_FAULT, SAVED_GAMES
from sevens_engine.rules import HouseRules
from sevens_engine.text import printable

FAULTS_FOLDER = Path("sevens-faults")
"""Where the games with a fault go, if --save names no folder."""


def _check_chart(_: click.Context, __: click.Parameter, path: Path | None) -> Path | None:
    """Refuse a bad path before the run, not after it."""
    if path and path.suffix.lower() != ".svg":
        raise click.BadParameter("The chart is an SVG image, so its name must end in .svg.")
    if path and not path.parent.is_dir():
        raise click.BadParameter(f"There is no folder {printable(str(path.parent))}.")
    return path


@click.command(context_settings={"show_default": True})
@click.argument("bots", nargs=-1, required=True, metavar="BOT BOT [BOT]...")
@int_option("--games", 1, None, "How many games to play.", default=GAMES)
@seed_option
@jobs_option
@move_ms_option(None)
@click.option(
    "--on-fault",
    type=click.Choice(ON_FAULT),
    default="stop",
    help="After a crash, a time-out or an illegal move: stop, or let random play the seat out.",
)
@rule_options
@json_option
@click.option(
    "--chart",
    "chart_path",
    type=OUTPUT_FILE,
    callback=_check_chart,
    metavar="FILE.svg",
    help="Draw the results as a chart.",
)
@click.option(
    "--save",
    "save_to",
    type=click.Path(file_okay=False, writable=True, path_type=Path),
    metavar="FOLDER",
    help="Save games there, as records for `sevens replay`.",
)
@int_option("--save-limit", 1, None, "Save at most this many games.", default=SAVED_GAMES)
@int_option("--first-game", 1, None, "Start at this game of the seed.", default=1)
@click.option(
    "--compile/--no-compile",
    "compiled",
    default=None,
    show_default="on a long run, with the `fast` extra",
    help="Compile the built-in bots. The results are the same.",
)
def arena(
    bots: tuple[str, ...], rules: HouseRules, as_json: bool, chart_path: Path | None, **options: Any
) -> None:
    """Play bots against each other, and say which is best.

    Give a BOT for each of 2 to 6 seats: random, heuristic, expert, your own function or class as
    file.py:name or module:name, or a program as exec:COMMAND. It is given its seat's view, and
    answers with a card or "pass". Every game has a deal of its own, and the bots take each seat in
    turn.

    \b
    Examples:
      sevens arena expert heuristic random
      sevens arena mybot.py:choose heuristic heuristic heuristic --seed 1
      sevens arena heuristic random --games 1000000 --chart wins.svg
      sevens arena 'exec:node bot.js' heuristic --move-ms 100 --on-fault forfeit
    """
    faults_folder = options["save_to"] or FAULTS_FOLDER
    had_games = any(faults_folder.glob("game-*.json"))

    def show(report: Report) -> None:
        click.echo(json.dumps(asdict(report)) if as_json else summary(report))
        if folder := options["save_to"]:
            saved = min(report.games, options["save_limit"])
            notice(f"Saved {saved:,} of {report.games:,} games in {folder}.")
        if has_faults := any(result.faults.total for result in report.results):
            notice(f"Saved the games with a fault in {faults_folder}.")
        if had_games and (folder or has_faults):
            notice("Its earlier games are kept. A name that was taken is numbered: game-1-2.json.")
        if chart_path:
            chart_path.write_text(as_svg(report), encoding="utf-8")
            notice(f"Drew the chart in {chart_path}.")

    with clear_errors():
        try:
            with progress_bar() as advance:
                report = run(
                    bots,
                    rules=rules,
                    save_faults_to=faults_folder,
                    in_process=False,
                    progress=lambda played: advance(played, options["games"]),
                    notice=notice,
                    **options,
                )
        except BotFailed as failure:
            raise click.ClickException(_explain(failure, bots, rules, options)) from None
        except Interrupted as stop:
            report_stop(stop, show)
            raise
        show(report)


def _explain(
    failure: BotFailed, bots: tuple[str, ...], rules: HouseRules, options: dict[str, Any]
) -> str:
    again = ["sevens", "arena", *bots, f"--seed={failure.seed}"]
    again += [f"{flag(rule)}={value}" for rule, value in rules.changed().items()]
    again += [f"--move-ms={options['move_ms']}"] if options["move_ms"] else []
    again += [f"--first-game={failure.game}", "--games=1"]
    lines = [
        str(failure),
        *failure.traceback.splitlines(),
        "",
        *position(failure.view),
        "",
        "To replay that game alone, up to this position:",
        f"  {shlex.join(again)}",
    ]
    return "\n".join(map(printable, lines))
