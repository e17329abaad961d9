"""`sevens arena`: matches between bots, with no server."""

import json
import os
import shlex
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, redirect_stdout
from dataclasses import asdict
from pathlib import Path
from typing import Any

import click

from sevens_cli.arena.chart import as_svg
from sevens_cli.arena.render import position, summary
from sevens_cli.flags import OUTPUT_FILE, flag, int_option
from sevens_cli.rule_options import rule_options
from sevens_engine.arena import BotFailed, JobLost, run
from sevens_engine.arena.runner import GAMES, MAX_JOBS, SAVED_GAMES
from sevens_engine.errors import Malformed
from sevens_engine.rules import HouseRules
from sevens_engine.text import printable


def _cores() -> int:
    usable = getattr(os, "sched_getaffinity", None)
    return min(len(usable(0)) if usable else os.cpu_count() or 1, 8)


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
@click.option("--seed", metavar="TEXT", show_default="random", help="Decides every deal and roll.")
@int_option(
    "--jobs",
    1,
    MAX_JOBS,
    "How many processes play.",
    default=_cores,
    show_default="one a core, up to 8",
)
@rule_options
@click.option("--json", "as_json", is_flag=True, help="Print the results as one JSON object.")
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

    Give a BOT for each of 2 to 6 seats: random, heuristic, expert, or your own file.py:function or
    module:function, which takes its seat's view and returns a card or "pass". The bots take every
    seat of each deal in turn, so none has better cards.

    \b
    Examples:
      sevens arena expert heuristic random
      sevens arena mybot.py:choose heuristic heuristic heuristic --seed 1
      sevens arena heuristic random --games 1000000 --chart wins.svg
    """
    try:
        # Whatever a bot prints goes to standard error, clear of the results.
        with _progress_bar(options["games"]) as progress, redirect_stdout(sys.stderr):
            report = run(bots, rules=rules, progress=progress, notice=_notice, **options)
        click.echo(json.dumps(asdict(report)) if as_json else summary(report))
        if folder := options["save_to"]:
            saved = min(report.games, options["save_limit"])
            _notice(f"Saved {saved:,} of {report.games:,} games in {folder}.")
        if chart_path:
            chart_path.write_text(as_svg(report), encoding="utf-8")
            _notice(f"Drew the chart in {chart_path}.")
    except Malformed as error:
        raise click.UsageError(printable(str(error))) from None
    except BotFailed as failure:
        raise click.ClickException(_explain(failure, bots, rules)) from None
    except BrokenPipeError:
        raise  # Click exits quietly when our output's reader has gone.
    except (JobLost, OSError) as error:
        raise click.ClickException(printable(str(error))) from None
    except KeyboardInterrupt:
        _notice("Stopped.")
        raise


@contextmanager
def _progress_bar(games: int) -> Iterator[Callable[[int], None]]:
    """A bar that appears when play starts, so that compiling does not spoil its estimate."""
    with ExitStack() as stack:
        bar = None

        def advance(played: int) -> None:
            nonlocal bar
            bar = bar or stack.enter_context(
                click.progressbar(length=games, label="Playing", file=sys.stderr)
            )
            bar.update(played)

        yield advance


def _notice(text: str) -> None:
    click.echo(printable(text), err=True)


def _explain(failure: BotFailed, bots: tuple[str, ...], rules: HouseRules) -> str:
    again = ["sevens", "arena", *bots, f"--seed={failure.seed}"]
    again += [f"{flag(rule)}={value}" for rule, value in rules.changed().items()]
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
