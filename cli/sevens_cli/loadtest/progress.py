"""A line on standard error that says how a run is going."""

import shutil
import sys

import click
import gevent

from sevens_cli.loadtest.node import Node

LOG_EVERY_SECONDS = 5
ERASE_LINE = "\r\x1b[K"


def show_progress(node: Node, seconds: float) -> None:
    """Until it is killed, redraw one line on a terminal, or add one to a log every few seconds."""
    counters, redraws = node.counters, sys.stderr.isatty()
    shown_at, moves_shown = 0.0, 0
    try:
        gevent.sleep(1)
        while node.is_running:
            now = node.seconds
            when = f"{now:.0f} of {seconds:g} s" if now < seconds else "Finishing"
            line = (
                f"{when}: {counters.games:,} games, {counters.moves:,} moves "
                f"({(counters.moves - moves_shown) / (now - shown_at):,.0f} a second), "
                f"{counters.errors.total():,} errors"
            )
            shown_at, moves_shown = now, counters.moves
            if redraws:
                line = ERASE_LINE + line[: shutil.get_terminal_size().columns - 1]
            click.echo(line, err=True, nl=not redraws)
            gevent.sleep(1 if redraws else LOG_EVERY_SECONDS)
    finally:
        if redraws:
            click.echo(ERASE_LINE, err=True, nl=False)
