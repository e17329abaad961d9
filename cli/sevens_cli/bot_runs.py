"""What `arena` and `tournament` share: options, the progress bar, and how errors end a run."""

import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

import click

from sevens_cli.flags import Decorator, int_option
from sevens_engine.arena import Interrupted, JobLost
from sevens_engine.arena.faults import Faults, Thinking
from sevens_engine.arena.jobs import MAX_JOBS
from sevens_engine.arena.runner import MAX_MOVE_MS
from sevens_engine.errors import Malformed
from sevens_engine.text import printable
from sevens_service.cores import usable_cores

FAULT_AND_TIME_HEADINGS = ("Crashed", "Timed out", "Illegal", "Mean ms", "Max ms")


def _cores() -> int:
    return min(usable_cores(), 8)


jobs_option = int_option(
    "--jobs",
    1,
    MAX_JOBS,
    "How many processes play.",
    default=_cores,
    show_default="one a core, up to 8",
)
json_option = click.option(
    "--json", "as_json", is_flag=True, help="Print the results as one JSON object."
)
seed_option = click.option(
    "--seed", metavar="TEXT", show_default="random", help="Decides every deal and roll."
)


def move_ms_option(default: int | None) -> Decorator:
    help = "The milliseconds that a bot may take over a move."
    return int_option("--move-ms", 1, MAX_MOVE_MS, help, default=default)


def notice(text: str) -> None:
    """Say something on standard error, in place of the progress bar's line if there is one."""
    click.echo("\r\033[K" * sys.stderr.isatty() + printable(text), err=True)


@contextmanager
def progress_bar() -> Iterator[Callable[[int, int], None]]:
    """Yields a function of the games just played and of all the games to play.

    The bar appears at its first call, so that loading and compiling do not spoil the estimate.
    """
    with ExitStack() as stack:
        bar = None

        def advance(played: int, games: int) -> None:
            nonlocal bar
            bar = bar or stack.enter_context(
                click.progressbar(length=games, label="Playing", file=sys.stderr)
            )
            bar.update(played)

        yield advance


@contextmanager
def clear_errors() -> Iterator[None]:
    """Turn a run's errors into messages and exit codes."""
    try:
        yield
    except Malformed as error:
        raise click.UsageError(printable(str(error))) from None
    except BrokenPipeError:
        raise  # Click exits quietly when our output's reader has gone.
    except (JobLost, OSError) as error:
        raise click.ClickException(printable(str(error))) from None


def report_stop(stop: Interrupted, show: Callable[[Any], None]) -> None:
    """Say how far an interrupted run came and which bots were stuck, and show its results."""
    games = stop.report.games if stop.report else 0
    notice(f"Stopped after {games:,} game{'s' * (games != 1)}.")
    for bot, game, seconds in stop.stuck:
        what = f"one move of game {game}" if game else "loading"
        notice(f"{bot} was stuck: it had spent {seconds:.1f} s on {what}.")
    if stop.report:
        show(stop.report)


def fault_and_time_cells(faults: Faults, thinking: Thinking | None) -> list[str]:
    """A bot's cells under `FAULT_AND_TIME_HEADINGS`."""
    times = [f"{thinking.mean_ms:.2f}", f"{thinking.max_ms:.1f}"] if thinking else ["-", "-"]
    return [f"{faults.crashed:,}", f"{faults.timed_out:,}", f"{faults.illegal:,}", *times]
