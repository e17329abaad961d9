"""This process's part in a run, as Locust's master, one of its workers, or both in one."""

import time
from contextlib import ExitStack
from functools import cache
from typing import Any

import click
import gevent
import locust.stats
from gevent.event import Event
from locust import User, task
from locust.env import Environment
from locust.runners import STATE_INIT, STATE_MISSING, MasterRunner, Runner, WorkerRunner

from sevens_cli.loadtest.counters import Counters
from sevens_cli.loadtest.options import LOCUST_OPTIONS, Options
from sevens_cli.loadtest.run_state import GRACE_SECONDS, RunState
from sevens_cli.loadtest.scenarios import SCENARIO_CLASSES

_CLOSE = "sevens_close"


class SevensTable(User):
    """One Locust user is one table."""

    @task
    def play_games(self) -> None:
        # Locust stops a user by killing it, even in mid-request, so play is in another greenlet.
        with ExitStack() as stack:
            if state := node_of(self.environment).state:
                scenario = SCENARIO_CLASSES[state.options.scenario](state)
                state.tables.spawn(scenario.play).link_exception(state.abort_after_crash)
                stack.callback(setattr, scenario, "stopping", True)
            Event().wait()


class Node:
    """Starts and stops this process's tables with Locust's test, and keeps their counters."""

    def __init__(self, environment: Environment) -> None:
        assert environment.runner
        self.environment = environment
        self.runner: Runner = environment.runner
        self.options = Options()
        self.interrupted = False
        self.counters = Counters()
        self.state: RunState | None = None
        self._has_closed: dict[str, bool] = {}
        self._started_at = self._stopped_at = 0.0

        # Locust's own buckets are whole milliseconds, and a move can take less than one.
        locust.stats.bucket_response_time = _three_significant_figures  # type: ignore[assignment]
        events = environment.events
        events.test_start.add_listener(self._start)
        events.test_stopping.add_listener(lambda **_: self.close(hurry=False))
        events.quitting.add_listener(lambda **_: self.close(hurry=True))
        events.reset_stats.add_listener(self._reset)
        events.spawning_complete.add_listener(self._on_ramped_up)
        events.worker_report.add_listener(self._on_report)
        events.report_to_master.add_listener(self._add_to_report)
        self.runner.register_message(
            _CLOSE, lambda msg, **_: self.close(msg.data["hurry"]), concurrent=True
        )
        # A worker connects before it can listen for events, so a quick master may have begun.
        if isinstance(self.runner, WorkerRunner) and self.runner.worker_state != STATE_INIT:
            self._start()

    @property
    def is_running(self) -> bool:
        return self._started_at > self._stopped_at

    @property
    def seconds(self) -> float:
        """How long the latest test has run."""
        return (time.monotonic() if self.is_running else self._stopped_at) - self._started_at

    def close(self, hurry: bool) -> None:
        """Stop play, and return once the counters are complete. Locust would lose the last few."""
        if not self.is_running:
            return
        if isinstance(self.runner, MasterRunner):
            self._close_workers(self.runner, hurry)
        elif self.state:
            self.state.close(hurry)
        if self.is_running:
            self._stopped_at = time.monotonic()
        if isinstance(self.runner, WorkerRunner):
            self.runner._send_stats()

    def _start(self, **_: object) -> None:
        self._reset()
        self._started_at = time.monotonic()
        self.state = None
        self._has_closed.clear()
        flags = vars(self.environment.parsed_options)
        given = {each.name: flags[each.name] for each in LOCUST_OPTIONS}
        given["bots"] = given["bots"] or Options().bots
        try:
            self.options = Options(self.environment.host or "", **given)
            if not isinstance(self.runner, MasterRunner):
                self.state = RunState(self.environment, self.options, self.counters)
        except click.UsageError as error:
            self.counters.fail(error.message)

    def _reset(self) -> None:
        self.counters.take()
        self._started_at = time.monotonic() if self.is_running else self._stopped_at

    def _close_workers(self, master: MasterRunner, hurry: bool) -> None:
        def still_playing() -> bool:
            return any(
                worker.state != STATE_MISSING and not self._has_closed.get(worker.id)
                for worker in master.clients.all
            )

        master.send_message(_CLOSE, {"hurry": hurry})
        with gevent.Timeout(3 + (GRACE_SECONDS if hurry else 2 * self.options.timeout + 5), False):
            while still_playing():
                gevent.sleep(0.01)
        if not hurry and (still_playing() or master.clients.missing):
            self.counters.fail("A worker did not send its last counts.")

    def _on_ramped_up(self, **_: object) -> None:
        if self.environment.reset_stats:
            self._reset()

    def _add_to_report(self, data: dict[str, Any], **_: object) -> None:
        data.update(sevens=self.counters.take(), closed=bool(self.seconds) and not self.is_running)

    def _on_report(self, client_id: str, data: dict[str, Any], **_: object) -> None:
        self.counters.add(data.get("sevens", {}))
        self._has_closed[client_id] = data.get("closed", False)


@cache
def node_of(environment: Environment) -> Node:
    """The environment's one node. The first call must come just after the runner is made."""
    return Node(environment)


def _three_significant_figures(milliseconds: float) -> float:
    return float(f"{milliseconds:.3g}")
