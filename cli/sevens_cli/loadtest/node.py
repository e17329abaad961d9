"""This process's part in a run, as Locust's master, one of its workers, or both in one."""

import math
from functools import cache
from time import perf_counter
from typing import Any

import click
import gevent
import locust.runners
import locust.stats
from gevent.event import Event
from locust import User, task
from locust.env import Environment
from locust.runners import STATE_INIT, STATE_MISSING, MasterRunner, WorkerRunner

from sevens_cli.loadtest.batches import MoveBatcher
from sevens_cli.loadtest.counters import Counters, rounded
from sevens_cli.loadtest.options import LOCUST_OPTIONS, Options
from sevens_cli.loadtest.pacing import Pacer, Schedule
from sevens_cli.loadtest.run_state import GRACE_SECONDS, RunState
from sevens_cli.loadtest.scenarios import Scenario
from sevens_engine.arena.errors import describe

_CLOSE = "sevens_close"

# Locust's own buckets are whole milliseconds, and a move can take less than one.
locust.stats.bucket_response_time = rounded  # type: ignore[assignment]
locust.runners.WORKER_REPORT_INTERVAL = 0.5


class SevensTable(User):
    """One Locust user is one table."""

    @task
    def play_games(self) -> None:
        node_of(self.environment).keep_table_playing()


class Node:
    """Starts and stops this process's tables with Locust's test, and keeps their counters."""

    def __init__(self, environment: Environment) -> None:
        assert environment.runner
        self.environment, self.runner = environment, environment.runner
        self.options, self.interrupted = Options(), False
        self.counters = Counters(self.options)
        self.state: RunState | None = None
        self.schedule: Schedule | None = None
        self.closed_after = 0.0
        """`elapsed` when play began to stop."""
        self._workers: dict[str, dict[str, Any]] = {}
        """Each worker's latest report."""
        self._started_at = self._stopped_at = 0.0

        events = environment.events
        events.test_start.add_listener(self._start)
        events.test_stopping.add_listener(lambda **_: self.close(hurry=False))
        events.quitting.add_listener(lambda **_: self.close(hurry=True))
        events.reset_stats.add_listener(self._reset)
        events.spawning_complete.add_listener(lambda **_: self._reset(environment.reset_stats))
        events.worker_report.add_listener(self._on_report)
        events.report_to_master.add_listener(self._add_to_report)
        self.runner.register_message(_CLOSE, lambda msg, **_: self.close(**msg.data), True)
        # A worker connects before it can listen for events, so a quick master may have begun.
        if isinstance(self.runner, WorkerRunner) and self.runner.worker_state != STATE_INIT:
            self._start()

    @property
    def is_running(self) -> bool:
        return self._started_at > self._stopped_at

    @property
    def seconds(self) -> float:
        """How long the latest test has run."""
        return (perf_counter() if self.is_running else self._stopped_at) - self._started_at

    @property
    def elapsed(self) -> float:
        """How far the run has come. With `--rate`, that is by the clock of the last worker."""
        if not self.options.rate:
            return self.seconds
        clocks = [report.get("elapsed", 0.0) for report in self._workers.values()]
        own = perf_counter() - self.counters.started_at
        # A clock never starts if no game can be created.
        return float(max(min(clocks, default=own), self.seconds - self.options.timeout - 2))

    def keep_table_playing(self) -> None:
        """Play one more table, unless the test could not start, until Locust stops this user."""
        state = self.state or Event().wait()
        # Locust stops a user by killing it, even in mid-request, so play is in another greenlet.
        pacer = Pacer(state, self.schedule)
        table = state.tables.spawn(Scenario(state, pacer, self._batcher).play)
        table.link_exception(lambda _: state.abort(f"A table raised {describe(table.exception)}."))
        try:
            Event().wait()
        finally:
            pacer.stopping = True

    def close(self, hurry: bool) -> None:
        """Stop play, and return once the counters are complete. Locust would lose the last few."""
        if not self.is_running:
            return
        self.closed_after = self.closed_after or self.elapsed
        if self.schedule:
            self.schedule.close(hurry)
        if isinstance(self.runner, MasterRunner):
            self._close_workers(self.runner, hurry)
        elif self.state:
            self.state.close(hurry)
        if self.is_running:
            self._stopped_at = perf_counter()
        if isinstance(self.runner, WorkerRunner):
            self.runner._send_stats()

    def _start(self, **_: object) -> None:
        self.counters, self._started_at = Counters(self.options), perf_counter()
        self.state, self.closed_after = None, 0
        self._workers.clear()
        flags = vars(self.environment.parsed_options)
        # `sevens loadtest` passes all its options as one. `locust` has flags, and no set end.
        given = flags.get("sevens") or {
            **{each.name: flags[each.name] for each in LOCUST_OPTIONS},
            "url": self.environment.host or "",
            "seconds": math.inf,
            "bots": flags["bots"] or Options().bots,
        }
        try:
            self.options = Options(**given)
            self.counters = Counters(self.options)
            if not isinstance(self.runner, MasterRunner):
                self.state = RunState(self.environment, self.options, self.counters)
                self._batcher = MoveBatcher(self.state)
                if self.options.rate:
                    self.schedule = Schedule(self.state, getattr(self.runner, "worker_index", 0))
        except click.UsageError as error:
            self.counters.fail(error.message)

    def _reset(self, wanted: bool = True) -> None:
        if wanted:
            self.counters.take()
            self.counters.started_at = perf_counter()
            self._started_at = perf_counter() if self.is_running else self._stopped_at

    def _close_workers(self, master: MasterRunner, hurry: bool) -> None:
        def still_playing() -> bool:
            present = (worker.id for worker in master.clients.all if worker.state != STATE_MISSING)
            return not all(self._workers.get(worker, {}).get("closed") for worker in present)

        master.send_message(_CLOSE, {"hurry": hurry})
        with gevent.Timeout(3 + (GRACE_SECONDS if hurry else 2 * self.options.timeout + 5), False):
            while still_playing():
                gevent.sleep(0.01)
        if not hurry and (still_playing() or master.clients.missing):
            self.counters.fail("A worker did not send its last counts.")

    def _add_to_report(self, data: dict[str, Any], **_: object) -> None:
        closed = bool(self.seconds) and not self.is_running
        data.update(counters=self.counters.take(), closed=closed, elapsed=self.elapsed)

    def _on_report(self, client_id: str, data: dict[str, Any], **_: object) -> None:
        if "counters" in data:  # A worker's first report comes before it has a node.
            self.counters.add(*data["counters"])
        self._workers[client_id] = data


@cache
def node_of(environment: Environment) -> Node:
    """The environment's one node. The first call must come just after the runner is made."""
    return Node(environment)
