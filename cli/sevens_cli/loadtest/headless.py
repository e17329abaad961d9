"""Running Locust inside `sevens loadtest`: alone, or as the master of local workers."""

import logging
import os
import signal
import subprocess
import sys
import time
from argparse import Namespace
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress

import gevent
import locust.runners
import msgspec
from locust.argument_parser import default_args_dict
from locust.env import Environment
from locust.stats import update_stats_history

from sevens_cli.loadtest.config import CannotRun, LoadConfig
from sevens_cli.loadtest.connection import NO_ANSWER, Connection, Failure
from sevens_cli.loadtest.node import OPTIONS, Node, SevensTable, node_of

WORKER_START_SECONDS = 120
CHART_POINTS = 600


class _Health(msgspec.Struct):
    status: str


class HeadlessRun:
    """One load test, from the readiness check to the last answer."""

    def __init__(self, config: LoadConfig, tables: int, seconds: float, workers: int) -> None:
        self._config, self._tables, self._seconds = config, tables, seconds
        self._worker_count = min(workers, tables)
        self._workers: list[subprocess.Popen[bytes]] = []
        self.interrupted = False
        options = default_args_dict() | {name: getattr(config, name) for name in OPTIONS}
        self._environment = Environment(
            user_classes=[SevensTable],
            host=config.url,
            locustfile="sevens loadtest",
            parsed_options=Namespace(**options),
        )

    def play(self, show_progress: Callable[[Node], None]) -> Node:
        """Play for the set time, or until Ctrl-C. Raises `CannotRun`."""
        logging.getLogger().setLevel(logging.ERROR)  # The report says what Locust would warn of.
        _allow_many_connections()
        with self._deferring_ctrl_c(), ExitStack() as stack:
            self._check_service()
            if self._worker_count > 1:
                stack.callback(self._end_workers)
                self._start_workers()
            else:
                self._environment.create_local_runner()
            node = node_of(self._environment)
            node.runner.start(self._tables, spawn_rate=self._tables)
            gevent.sleep(0)
            watcher = gevent.spawn(self._watch, node, show_progress)
            stack.callback(watcher.kill)
            self._finish(node)
        return node

    def _finish(self, node: Node) -> None:
        def must_hurry() -> bool:
            if any(worker.poll() is not None for worker in self._workers):
                lost = "A worker process ended, so its last counts are missing."
                node.counters.cut_short = node.counters.cut_short or lost
            return self.interrupted or bool(node.counters.cut_short)

        _wait_until(lambda: must_hurry() or node.seconds >= self._seconds)
        if not must_hurry():
            closing = gevent.spawn(node.close, hurry=False)
            _wait_until(lambda: closing.dead or must_hurry())
            closing.kill()
        node.close(hurry=True)
        node.runner.quit()

    def _watch(self, node: Node, show_progress: Callable[[Node], None]) -> None:
        charted = -self._seconds
        while node.is_running:
            if node.seconds - charted >= self._seconds / CHART_POINTS:
                charted = node.seconds
                update_stats_history(node.runner)
            gevent.sleep(1)
            show_progress(node)

    def _check_service(self) -> None:
        url, connection = self._config.url, Connection(self._config.url)

        def ask() -> Failure | None:
            try:
                connection.send("GET", "/readyz", _Health, self._config.timeout)
            except Failure as failure:
                return failure
            finally:
                connection.close()
            return None

        asking = gevent.spawn(ask)
        self._wait_to_start(asking.ready)
        if not (failure := asking.get()):
            return
        if failure.status == NO_ANSWER:
            raise CannotRun(f"Cannot reach {url}. {failure.detail}")
        if failure.is_outage:
            raise CannotRun(f"The service at {url} is not ready. {failure.detail}")
        raise CannotRun(
            f"{url} is not the root of a Sevens service: "
            f"its /readyz gave HTTP {failure.status}, and no health report."
        )

    def _start_workers(self) -> None:
        # A busy worker's heartbeat is late. A dead one is detected by polling its process.
        locust.runners.HEARTBEAT_LIVENESS = 60
        master = self._environment.create_master_runner("127.0.0.1", 0)
        command = [sys.executable, "-Pum", f"{__package__}.worker", str(master.server.port)]
        for _ in range(self._worker_count):
            self._workers.append(subprocess.Popen(command, stdin=subprocess.PIPE, stdout=2))
        give_up = time.monotonic() + WORKER_START_SECONDS

        def all_ready() -> bool:
            if time.monotonic() > give_up or any(w.poll() is not None for w in self._workers):
                raise CannotRun("A worker process did not start.")
            return len(master.clients.ready) == self._worker_count

        self._wait_to_start(all_ready)

    def _end_workers(self) -> None:
        for worker in self._workers:
            worker.kill()
            worker.wait()

    def _wait_to_start(self, condition: Callable[[], bool]) -> None:
        _wait_until(lambda: self.interrupted or condition())
        if self.interrupted:
            raise KeyboardInterrupt

    @contextmanager
    def _deferring_ctrl_c(self) -> Iterator[None]:
        """Make Ctrl-C set a flag. `KeyboardInterrupt` would stop some table in mid-request."""

        def note(*_: object) -> None:
            if self.interrupted:
                os._exit(130)  # The second one ends even a bot that never returns.
            self.interrupted = True

        before = signal.signal(signal.SIGINT, note)
        try:
            yield
        finally:
            signal.signal(signal.SIGINT, before)


def _wait_until(condition: Callable[[], bool]) -> None:
    while not condition():
        gevent.sleep(0.02)


def _allow_many_connections() -> None:
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        # macOS reports no hard limit, and then refuses more than its own.
        for wanted in (10_240, hard):
            with suppress(ValueError, OSError):
                resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, wanted), hard))
