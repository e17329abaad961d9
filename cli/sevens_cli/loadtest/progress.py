"""A line on standard error that says how a run is going."""

import shutil
import sys

import click

from sevens_cli.loadtest.node import Node

LOG_EVERY_SECONDS = 5


class Progress:
    """One line that redraws itself on a terminal, and a line every few seconds in a log."""

    def __init__(self, seconds: float) -> None:
        self._seconds = seconds
        self._redraws = sys.stderr.isatty()
        self._shown_at = 0.0
        self._moves_shown = 0

    def show(self, node: Node) -> None:
        counters, now = node.counters, node.seconds
        since = now - self._shown_at
        if not node.is_running or (
            self._shown_at and not self._redraws and since < LOG_EVERY_SECONDS
        ):
            return
        when = f"{now:.0f} of {self._seconds:g} s" if now < self._seconds else "Finishing"
        line = (
            f"{when}: {counters.games:,} games, {counters.moves:,} moves "
            f"({(counters.moves - self._moves_shown) / since:,.0f} a second), "
            f"{counters.errors.total():,} errors"
        )
        self._shown_at, self._moves_shown = now, counters.moves
        if self._redraws:
            click.echo(
                f"\r\x1b[K{line[: shutil.get_terminal_size().columns - 1]}", err=True, nl=False
            )
        else:
            click.echo(line, err=True)

    def clear(self) -> None:
        if self._redraws:
            click.echo("\r\x1b[K", err=True, nl=False)
