"""This process's part in a run, as Locust's master, one of its workers, or both in one."""

import os
import time
from argparse import Namespace
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import fields
from functools import cache
from typing import Any

import gevent
import locust.stats
from locust import User, constant, task
from locust.env import Environment
from locust.rpc import Message
from locust.runners import STATE_INIT, STATE_MISSING, MasterRunner, Runner, WorkerRunner

from sevens_cli.loadtest.config import API_KEY_VARIABLE, BadConfig, LoadConfig, checked_api_key
from sevens_cli.loadtest.counters import Counters
from sevens_cli.loadtest.run_state import GRACE_SECONDS, RunState
from sevens_cli.loadtest.scenarios import scenario_factory
from sevens_engine.arena import BadBot
from sevens_engine.arena.errors import describe

OPTIONS = [field.name for field in fields(LoadConfig) if field.name != "url"]
"""The config's part of Locust's options, which a master passes on to its workers."""

_CLOSE, _CLOSED = "sevens_close", "sevens_closed"


class SevensTable(User):
    """One Locust user is one table."""

    wait_time = constant(3600)

    @task
    def play_games(self) -> None:
        # Locust stops a user by killing it, even in mid-request, so play is in another greenlet.
        with node_of(self.environment).table():
            while True:
                self.wait()  # type: ignore[no-untyped-call]


class Node:
    """Starts and stops this process's tables with Locust's test, and keeps their counters."""

    def __init__(self, environment: Environment) -> None:
        assert environment.runner
        self.environment = environment
        self.runner: Runner = environment.runner
        self.config = LoadConfig()
        self.counters = Counters()
        self._state: RunState | None = None
        self._closed_workers: set[str] = set()
        self._started_at = self._stopped_at = 0.0

        # Locust's own buckets are whole milliseconds, and a move can take less than one.
        locust.stats.bucket_response_time = _three_significant_figures  # type: ignore[assignment]
        events = environment.events
        events.test_start.add_listener(self._start)
        events.test_stopping.add_listener(lambda **_: self.close(hurry=False))
        events.quitting.add_listener(lambda **_: self.close(hurry=True))
        events.reset_stats.add_listener(self._reset)
        events.spawning_complete.add_listener(self._on_ramped_up)
        events.worker_report.add_listener(
            lambda data, **_: self.counters.add(data.get("sevens", {}))
        )
        events.report_to_master.add_listener(
            lambda data, **_: data.update(sevens=self.counters.take())
        )
        self.runner.register_message(_CLOSE, self._on_close, concurrent=True)
        self.runner.register_message(_CLOSED, self._on_closed)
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

    @contextmanager
    def table(self) -> Iterator[None]:
        """Keep one more table playing, if the test started without an error."""
        if not self._state:
            yield
            return
        scenario = self._new_scenario()
        self._state.tables.spawn(scenario.play).link_exception(self._on_crash)
        try:
            yield
        finally:
            scenario.stop()

    def close(self, hurry: bool) -> None:
        """Stop play, and return once the counters are complete. Locust would lose the last few."""
        if not self.is_running:
            return
        if isinstance(self.runner, MasterRunner):
            self._close_workers(self.runner, hurry)
        elif self._state:
            self._state.close(hurry)
        if self.is_running:
            self._stopped_at = time.monotonic()
        if isinstance(self.runner, WorkerRunner):
            last_report: dict[str, Any] = {}
            self.environment.events.report_to_master.fire(
                client_id=self.runner.client_id, data=last_report
            )
            self.runner.send_message("stats", last_report)

    def _start(self, **_: object) -> None:
        self._reset()
        self._started_at = time.monotonic()
        self._state = None
        self._closed_workers.clear()
        try:
            self.config = _config_of(self.environment.host, self.environment.parsed_options)
            if not isinstance(self.runner, MasterRunner):
                api_key = checked_api_key(os.environ.get(API_KEY_VARIABLE, ""))
                self._state = RunState(self.environment, self.config, api_key, self.counters)
                self._new_scenario = scenario_factory(self._state)
        except (BadConfig, BadBot) as error:
            self.counters.cut_short = str(error)

    def _reset(self) -> None:
        self.counters.take()
        self._started_at = time.monotonic() if self.is_running else self._stopped_at

    def _close_workers(self, master: MasterRunner, hurry: bool) -> None:
        def still_playing() -> bool:
            return any(
                worker.state != STATE_MISSING and worker.id not in self._closed_workers
                for worker in master.clients.all
            )

        master.send_message(_CLOSE, {"hurry": hurry})
        with gevent.Timeout(3 + (GRACE_SECONDS if hurry else 2 * self.config.timeout + 5), False):
            while still_playing():
                gevent.sleep(0.01)
        if not hurry and (still_playing() or master.clients.missing):
            lost = "A worker did not send its last counts."
            self.counters.cut_short = self.counters.cut_short or lost

    def _on_ramped_up(self, **_: object) -> None:
        if self.environment.reset_stats:
            self._reset()

    def _on_close(self, msg: Message, **_: object) -> None:
        self.close(msg.data["hurry"])
        self.runner.send_message(_CLOSED)

    def _on_closed(self, msg: Message, **_: object) -> None:
        self._closed_workers.add(msg.node_id)

    def _on_crash(self, table: gevent.Greenlet) -> None:
        if self._state:
            self._state.abort(f"A table stopped with {describe(table.exception)}.")


@cache
def node_of(environment: Environment) -> Node:
    """The environment's one node. The first call must come just after the runner is made."""
    return Node(environment)


def _config_of(url: str | None, options: Namespace | None) -> LoadConfig:
    given = {name: value for name in OPTIONS if (value := getattr(options, name)) is not None}
    given["bots"] = tuple(given.get("bots", LoadConfig().bots))
    return LoadConfig(url or "", **given)


def _three_significant_figures(milliseconds: float) -> float:
    return float(f"{milliseconds:.3g}")
