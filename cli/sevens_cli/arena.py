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

from sevens_cli.arena_chart import chart
from sevens_cli.arena_text import position, printable, summary
from sevens_engine.arena import BotFailed, JobLost, run
from sevens_engine.arena.runner import GAMES, MAX_JOBS, SAVED_GAMES
from sevens_engine.errors import Malformed
from sevens_engine.rules import MAX_HANDS_TO_WIN, MAX_VOLUNTARY_PASSES, HouseRules

PLAIN_GAME = HouseRules()
GAME_COUNT = click.IntRange(min=1)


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
@click.option(
    "--games", type=GAME_COUNT, metavar="N", default=GAMES, help="How many games to play."
)
@click.option("--seed", metavar="TEXT", show_default="random", help="Decides every deal and roll.")
@click.option(
    "--jobs",
    type=click.IntRange(1, MAX_JOBS),
    metavar="N",
    default=_cores,
    show_default="one a core, up to 8",
    help="How many processes play.",
)
@click.option(
    "--hands-to-win",
    type=click.IntRange(1, MAX_HANDS_TO_WIN),
    metavar="N",
    default=PLAIN_GAME.hands_to_win,
    help="A game goes to the first seat to win this many hands.",
)
@click.option(
    "--leftover-points",
    type=click.Choice(["none", "cards", "pips"]),
    default=PLAIN_GAME.leftover_points,
    help="What leftover cards score, in views and records.",
)
@click.option(
    "--opening-card", metavar="CARD", default=PLAIN_GAME.opening_card, help="The 7 that opens."
)
@click.option(
    "--voluntary-passes",
    type=click.IntRange(0, MAX_VOLUNTARY_PASSES),
    metavar="N",
    default=PLAIN_GAME.voluntary_passes,
    help="How often in a hand a seat may pass although it could play.",
)
@click.option("--json", "as_json", is_flag=True, help="Print the results as one JSON object.")
@click.option(
    "--chart",
    "chart_path",
    type=click.Path(dir_okay=False, writable=True, path_type=Path),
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
@click.option(
    "--save-limit",
    type=GAME_COUNT,
    metavar="N",
    default=SAVED_GAMES,
    help="Save at most this many games.",
)
@click.option(
    "--first-game", type=GAME_COUNT, metavar="N", default=1, help="Start at this game of the seed."
)
@click.option(
    "--compile/--no-compile",
    "compiled",
    default=None,
    show_default="on a long run, with the `fast` extra",
    help="Compile the built-in bots. The results are the same.",
)
def arena(
    bots: tuple[str, ...],
    hands_to_win: int,
    leftover_points: Any,
    opening_card: str,
    voluntary_passes: int,
    as_json: bool,
    chart_path: Path | None,
    **options: Any,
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
        rules = HouseRules(hands_to_win, leftover_points, opening_card, voluntary_passes)
        # Whatever a bot prints goes to standard error, clear of the results.
        with _progress_bar(options["games"]) as progress, redirect_stdout(sys.stderr):
            report = run(bots, rules=rules, progress=progress, notice=_notice, **options)
        click.echo(json.dumps(asdict(report)) if as_json else summary(report))
        if folder := options["save_to"]:
            saved = min(report.games, options["save_limit"])
            _notice(f"Saved {saved:,} of {report.games:,} games in {folder}.")
        if chart_path:
            chart_path.write_text(chart(report), encoding="utf-8")
            _notice(f"Drew the chart in {chart_path}.")
    except Malformed as error:
        raise click.UsageError(printable(str(error))) from None
    except BotFailed as failure:
        raise click.ClickException(_explain(failure, bots, rules)) from None
    except JobLost as error:
        raise click.ClickException(str(error)) from None
    except BrokenPipeError:
        raise  # Click leaves quietly when the reader of our output has gone.
    except OSError as error:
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
    for rule, value in asdict(rules).items():
        if value != getattr(PLAIN_GAME, rule):
            again.append(f"--{rule.replace('_', '-')}={value}")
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
