"""Runs a load test: starts its worker processes, sums their counts, and tells them when to stop."""

import pickle
import shutil
import signal
import sys
from collections.abc import Iterator
from contextlib import closing, suppress
from functools import cache
from queue import Empty, Queue
from subprocess import PIPE, Popen
from threading import Lock, Thread
from time import monotonic
from typing import Any

from click import ClickException, echo

from sevens_cli.loadtest.counters import Counters
from sevens_cli.loadtest.options import Options
from sevens_cli.loadtest.report import judge_steps

SILENT_SECONDS, SILENT_SECONDS_AFTER_SIGNAL = 120, 10
"""How long to wait for word from a worker, which may be loading a large bot."""
LOG_EVERY_SECONDS = 5
ERASE_LINE = "\r\x1b[K"


class Workers:
    """A run's worker processes. Iterating gives their messages of counts, until all have ended."""

    def __init__(self, options: Options) -> None:
        self._inbox, self._writing, count = Queue[Any](), Lock(), options.workers
        self.patience = SILENT_SECONDS
        command = [sys.executable, "-Pum", "sevens_cli.loadtest.worker"]
        # In a session of its own, a worker leaves it to us to decide what a signal does.
        self._processes: list[Any] = [
            Popen(command, stdin=PIPE, stdout=PIPE, start_new_session=True) for _ in range(count)
        ]
        self._heard_at = dict.fromkeys(self._processes, monotonic())
        for number, process in enumerate(self._processes):
            self._write(process, (options, range(number, options.tables or 0, count)))
            Thread(target=self._read, args=[process], daemon=True).start()

    def __iter__(self) -> Iterator[dict[str, Any]]:
        while self._heard_at or not self._inbox.empty():
            with suppress(Empty):
                yield self._inbox.get(timeout=0.1)
            for process, heard_at in [*self._heard_at.items()]:
                if monotonic() - heard_at > self.patience:
                    process.kill()

    def call(self, method: str, *arguments: object) -> None:
        """Call a method of each process's `Worker`."""
        for process in self._processes:
            self._write(process, (method, *arguments))

    def close(self) -> None:
        for process in self._processes:
            process.kill()
            process.wait()

    def _write(self, process: Any, message: object) -> None:
        with self._writing, suppress(OSError):  # `_read` reports a worker that has ended.
            process.stdin.write(pickle.dumps(message))
            process.stdin.flush()

    def _read(self, process: Any) -> None:
        try:
            while message := pickle.load(process.stdout):
                self._heard_at[process] = monotonic()
                self._inbox.put(message)
        except (EOFError, pickle.UnpicklingError):
            self._inbox.put({"failure": "A worker process ended or hung, and counts are missing."})
        del self._heard_at[process]


def run_load_test(options: Options, quiet: bool) -> Counters:
    """Play for the set time, or until a signal. Raises `ClickException` if no game can start."""
    counters, workers, second = Counters(options), Workers(options), 0

    def interrupt(number: int, _: object) -> None:
        if counters.interrupted and number == signal.SIGINT:
            raise KeyboardInterrupt  # The second Ctrl-C waits for nothing.
        counters.interrupted, workers.patience = True, SILENT_SECONDS_AFTER_SIGNAL

    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, interrupt)
    with closing(workers):
        call_once = cache(workers.call)
        for message in workers:
            if "error" in message:
                raise message["error"]
            before = counters.loaded_seconds
            counters.add(message)
            if counters.interrupted or counters.failure:
                call_once("hurry")
            elif _has_broken_a_step(counters, before):
                call_once("finish")
            elif len(counters.workers) == options.workers:
                call_once("start")
            if not quiet and counters.longest("seconds") >= second + 1:
                _show_progress(counters, second := second + 1)
    echo(ERASE_LINE * (second and sys.stderr.isatty()), err=True, nl=False)
    if counters.failure and not counters.run["totals"]["games_started"]:
        raise KeyboardInterrupt if counters.interrupted else ClickException(counters.failure)
    return counters


def _has_broken_a_step(counters: Counters, since: float) -> bool:
    """Whether a step of a climb has ended since then, and missed a threshold."""
    now = counters.loaded_seconds
    has_ended = any(since < step.end <= now for step in counters.options.steps)
    return has_ended and not all(step["passed"] for step in judge_steps(counters))


def _show_progress(counters: Counters, second: int) -> None:
    """Redraw one line on a terminal, or add one to a log every few seconds."""
    totals, end = counters.run["totals"], counters.options.steps[-1].end
    when = "Finishing" if second > end else f"{second} of {end:g} s"
    rate = counters.between(second - 1, second)[0]["moves"]
    moves = f"{totals['moves'] - totals['setup_moves']:,} moves ({rate:,} a second)"
    line = f"{when}: {totals['games']:,} games, {moves}, {counters.run['errors'].total():,} errors"
    if sys.stderr.isatty():
        echo(ERASE_LINE + line[: shutil.get_terminal_size().columns - 1], err=True, nl=False)
    elif second % LOG_EVERY_SECONDS == 1:
        echo(line, err=True)
