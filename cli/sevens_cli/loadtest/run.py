"""Runs a load test: starts its worker processes, sums their counts, and tells them when to stop."""

import pickle
import shutil
import signal
import subprocess
import sys
from contextlib import closing, suppress
from math import inf
from queue import Empty, Queue
from threading import Lock, Thread
from time import monotonic
from typing import Any

from click import ClickException, echo

from sevens_cli.loadtest.counters import Counters
from sevens_cli.loadtest.options import Options
from sevens_cli.loadtest.report import Run
from sevens_cli.loadtest.verdict import Timeline, judge_steps

SILENT_SECONDS, SILENT_SECONDS_AFTER_SIGNAL = 120, 10
"""How long to wait for word from a worker, which may be loading a large bot."""
LOG_EVERY_SECONDS = 5
ERASE_LINE = "\r\x1b[K"


class Workers:
    """A run's worker processes. Each is in the phase `opening`, then `ready`, then `done`."""

    def __init__(self, options: Options) -> None:
        self._inbox, self._writing, count = Queue[Any](), Lock(), options.workers
        self.phases, self.clocks = ["opening"] * count, [0.0] * count
        self._heard_at = [monotonic()] * count
        command, pipe = [sys.executable, "-Pum", "sevens_cli.loadtest.worker"], subprocess.PIPE
        # In a session of its own, a worker leaves it to us to decide what a signal does.
        self._processes: list[Any] = [
            subprocess.Popen(command, stdin=pipe, stdout=pipe, start_new_session=True)
            for _ in range(count)
        ]
        for number, process in enumerate(self._processes):
            _write(process, (options, range(number, options.tables or 0, count)))
            Thread(target=self._read, args=[number], daemon=True).start()

    @property
    def are_done(self) -> bool:
        return set(self.phases) == {"done"}

    def call(self, method: str, *arguments: object) -> None:
        """Call a method of each process's `Worker`."""
        with self._writing:
            for process in self._processes:
                _write(process, (method, *arguments))

    def receive(self, counters: Counters, patience: float = SILENT_SECONDS) -> None:
        """Add a worker's next counts to these. Raises a worker's error."""
        with suppress(Empty):
            number, message = self._inbox.get(timeout=0.1)
            self._heard_at[number] = monotonic() if message else -inf
            if isinstance(message, ClickException):
                raise message
            if message:
                self.phases[number], self.clocks[number], counts = message
                counters.add(*counts)
        for number, heard_at in enumerate(self._heard_at):
            if self.phases[number] != "done" and monotonic() - heard_at > patience:
                self.phases[number] = "done"
                counters.fail("A worker process ended or hung, so its last counts are missing.")

    def close(self) -> None:
        for process in self._processes:
            process.kill()
            process.wait()

    def _read(self, number: int) -> None:
        with suppress(EOFError, pickle.UnpicklingError):
            while True:
                self._inbox.put((number, pickle.load(self._processes[number].stdout)))
        self._inbox.put((number, None))


def _write(process: Any, message: object) -> None:
    with suppress(OSError):  # `receive` reports a worker that has ended.
        process.stdin.write(pickle.dumps(message))
        process.stdin.flush()


def run_load_test(options: Options, quiet: bool) -> Run:
    """Play for the set time, or until a signal. Raises `ClickException` if no game can start."""
    run, sent = Run(options), None
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda number, _: _interrupt(run, number))
    with closing(Workers(options)) as workers, closing(_Progress(run)) as progress:
        while not workers.are_done:
            patience = SILENT_SECONDS_AFTER_SIGNAL if run.interrupted else SILENT_SECONDS
            workers.receive(run.counters, patience)
            run.seconds = max(workers.clocks)
            if (command := _command(run, workers, sent)) != sent and command:
                workers.call(sent := command)
            if not quiet:
                progress.update()
    if run.counters.cut_short and not run.counters.run["totals"]["games_started"]:
        raise ClickException(run.counters.cut_short)
    return run


def _command(run: Run, workers: Workers, sent: str | None) -> str | None:
    """What the workers should have been told by now. The clock starts when all are ready."""
    if run.interrupted or run.counters.cut_short:
        return "hurry"
    if sent != "start":
        return sent or (None if "opening" in workers.phases else "start")
    before, run.loaded_seconds = run.loaded_seconds, min(workers.clocks)
    if any(before < step.end <= run.loaded_seconds for step in run.options.steps):
        steps = judge_steps(Timeline(run.counters), run.options, run.loaded_seconds)
        return "start" if all(step["passed"] for step in steps) else "finish"
    return "start"


def _interrupt(run: Run, number: int) -> None:
    if run.interrupted and number == signal.SIGINT:
        raise KeyboardInterrupt  # The second Ctrl-C waits for nothing.
    run.interrupted = True


class _Progress:
    """Redraws one line on a terminal, or adds one to a log every few seconds."""

    def __init__(self, run: Run) -> None:
        self._run, self._redraws = run, sys.stderr.isatty()
        self._due, self._last_seconds, self._last_moves = 1, 0.0, 0

    def close(self) -> None:
        echo(ERASE_LINE if self._redraws and self._last_seconds else "", err=True, nl=False)

    def update(self) -> None:
        run, end = self._run, self._run.options.steps[-1].end
        if run.seconds < self._due:
            return
        totals, errors = run.counters.run["totals"], run.counters.run["errors"].total()
        moves = totals["moves"] - totals["setup_moves"]
        when = "Finishing" if run.seconds > end else f"{run.seconds:.0f} of {end:g} s"
        rate = f"{(moves - self._last_moves) / (run.seconds - self._last_seconds):,.0f} a second"
        line = f"{when}: {totals['games']:,} games, {moves:,} moves ({rate}), {errors:,} errors"
        self._last_seconds, self._last_moves = run.seconds, moves
        self._due = int(run.seconds) + (1 if self._redraws else LOG_EVERY_SECONDS)
        if self._redraws:
            line = ERASE_LINE + line[: shutil.get_terminal_size().columns - 1]
        echo(line, err=True, nl=not self._redraws)
