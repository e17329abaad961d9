"""Runs a load test: starts its worker processes, sums their counts, and tells them when to stop."""

import math
import pickle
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

from click import ClickException, UsageError, echo

from sevens_cli.loadtest.counters import Counters
from sevens_cli.loadtest.options import Options
from sevens_cli.loadtest.report import judge_steps

LOADING_SECONDS, SILENT_SECONDS = 120, 10
"""How long to wait for a worker's first message, and past `--timeout`, for each later one."""
LOG_EVERY_SECONDS = 5


class Workers:
    """A run's worker processes. Iterating gives their messages of counts, until all have ended."""

    def __init__(self, options: Options) -> None:
        self._inbox = Queue[Any]()
        self._writing = Lock()
        self._patience = options.timeout + SILENT_SECONDS
        self._deadlines: dict[Popen[bytes], float] = {}
        """For each that is running: when it will be killed, unless it is heard from."""
        command = [sys.executable, "-Pum", "sevens_cli.loadtest.worker"]
        for number in range(options.workers):
            # In a session of its own, a worker leaves it to us to decide what a signal does.
            process = Popen(command, stdin=PIPE, stdout=PIPE, start_new_session=True)
            self._deadlines[process] = monotonic() + LOADING_SECONDS
            self._write(process, (options, range(number, options.tables or 0, options.workers)))
            Thread(target=self._read, args=[process], daemon=True).start()

    def __iter__(self) -> Iterator[dict[str, Any]]:
        while self._deadlines or not self._inbox.empty():
            with suppress(Empty):
                yield self._inbox.get(timeout=0.1)
            self.close(due_by=monotonic())

    def call(self, *command: object) -> None:
        """Call a method of each process's `Worker`, by its name and arguments."""
        for process in [*self._deadlines]:
            self._write(process, command)

    def close(self, due_by: float = math.inf) -> None:
        """Kill the processes, or only those whose deadlines are before this time."""
        for process, deadline in [*self._deadlines.items()]:
            if deadline < due_by:
                process.kill()
                process.wait()

    def _write(self, process: Any, message: object) -> None:
        with self._writing, suppress(OSError):  # `_read` reports a worker that has ended.
            process.stdin.write(pickle.dumps(message))
            process.stdin.flush()

    def _read(self, process: Any) -> None:
        try:
            while message := pickle.load(process.stdout):
                self._deadlines[process] = monotonic() + self._patience
                self._inbox.put(message)
        except (EOFError, pickle.UnpicklingError):
            self._inbox.put({"failure": "A worker process ended or hung, and counts are missing."})
        del self._deadlines[process]


def run_load_test(options: Options, quiet: bool) -> Counters:
    """Play for the set time, or until a signal. Raises `ClickException` if no game can start."""
    counters, second = Counters(options), 0
    totals = counters.run["totals"]

    def interrupt(number: int, _: object) -> None:
        if not totals["games_started"] or (counters.interrupted and number == signal.SIGINT):
            raise KeyboardInterrupt
        counters.interrupted = True

    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, interrupt)
    with closing(Workers(options)) as workers:
        call_once = cache(workers.call)
        for message in workers:
            if "is_wrong_usage" in message:
                raise UsageError(message["failure"])
            before = counters.loaded_seconds
            counters.add(message)
            if counters.interrupted or counters.failure:
                call_once("hurry")
            elif _has_broken_a_step(counters, before):
                call_once("finish")
            elif len(counters.workers) == options.workers:
                call_once("start")
            if not quiet and counters.longest("seconds") >= second + 1:
                second += 1
                _show_progress(counters, second)
    if counters.failure and not totals["games_started"]:
        raise ClickException(counters.failure)
    return counters


def _has_broken_a_step(counters: Counters, since: float) -> bool:
    """Whether a step of a climb has ended since then, and missed a threshold."""
    now = counters.loaded_seconds
    has_ended = any(since < step.end <= now for step in counters.options.steps)
    return has_ended and not all(step["passed"] for step in judge_steps(counters))


def _show_progress(counters: Counters, second: int) -> None:
    """A line each second on a terminal, and fewer in a log."""
    if sys.stderr.isatty() or second % LOG_EVERY_SECONDS == 1:
        totals, end = counters.run["totals"], counters.options.steps[-1].end
        when = "Finishing" if second > end else f"{second} of {end:g} s"
        counts = f"{totals['games']:,} games, {totals['errors']:,} errors"
        events, _ = counters.between(second - 1, second)
        echo(f"{when}: {counts}, {events['moves']:,} moves a second", err=True)
