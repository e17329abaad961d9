"""Running Locust inside `sevens loadtest`: alone, or as the master of local workers."""

import logging
import os
import signal
import subprocess
import sys
from argparse import Namespace
from collections.abc import Callable
from contextlib import ExitStack, closing, suppress
from dataclasses import asdict

import gevent
import locust.runners
import msgspec
from locust.argument_parser import default_args_dict
from locust.env import Environment
from locust.stats import stats_history

from sevens_cli.loadtest.bots import load_bots
from sevens_cli.loadtest.connection import NO_ANSWER, Connection, Failure
from sevens_cli.loadtest.node import Node, SevensTable, node_of
from sevens_cli.loadtest.options import CannotRun, Options
from sevens_cli.loadtest.progress import show_progress

WORKER_START_SECONDS = 120


class _Health(msgspec.Struct):
    status: str


def run(options: Options, quiet: bool) -> Node:
    """Play for the set time, or until Ctrl-C. Raises `CannotRun` if no game can start."""
    logging.getLogger().setLevel(logging.ERROR)  # The report says what Locust would warn of.
    _allow_many_connections()
    load_bots(options)
    _check_service(options)
    environment = Environment(
        user_classes=[SevensTable],
        host=options.url,
        locustfile="sevens loadtest",
        parsed_options=Namespace(**default_args_dict() | asdict(options)),
    )
    with ExitStack() as stack:
        if (worker_count := min(options.workers, options.tables)) > 1:
            _start_workers(environment, worker_count, stack)
        else:
            environment.create_local_runner()
        node = node_of(environment)
        before = signal.signal(signal.SIGINT, lambda *_: _interrupt(node))
        stack.callback(signal.signal, signal.SIGINT, before)
        node.runner.start(options.tables, spawn_rate=options.tables)
        gevent.sleep(0)
        stack.callback(gevent.spawn(stats_history, node.runner).kill)
        if not quiet:
            stack.callback(gevent.spawn(show_progress, node, options.seconds).kill)
        _play(node, options.seconds)
    if node.counters.cut_short and not node.counters.games_started:
        raise CannotRun(node.counters.cut_short)
    return node


def _play(node: Node, seconds: float) -> None:
    def must_hurry() -> bool:
        return node.interrupted or bool(node.counters.cut_short)

    _wait_until(lambda: must_hurry() or node.seconds >= seconds)
    if not must_hurry():
        last_games = gevent.spawn(node.close, hurry=False)
        _wait_until(lambda: last_games.dead or must_hurry())
        last_games.kill()
    node.close(hurry=True)
    node.runner.quit()


def _interrupt(node: Node) -> None:
    """Set a flag, since `KeyboardInterrupt` would stop some table in mid-request."""
    if node.interrupted:
        os._exit(130)  # The second Ctrl-C ends even a bot that never returns.
    node.interrupted = True


def _check_service(options: Options) -> None:
    url = options.url
    try:
        with closing(Connection(url)) as connection:
            connection.send("GET /readyz", _Health, options.timeout)
    except Failure as failure:
        if failure.status == NO_ANSWER:
            raise CannotRun(f"Cannot reach {url}. {failure.detail}") from None
        if failure.is_outage:
            raise CannotRun(f"The service at {url} is not ready. {failure.detail}") from None
        raise CannotRun(
            f"{url} is not the root of a Sevens service: "
            f"its /readyz gave HTTP {failure.status}, and no health report."
        ) from None


def _start_workers(environment: Environment, count: int, stack: ExitStack) -> None:
    """Start worker processes, which end with the stack. The run fails if one ends sooner."""
    # A busy worker's heartbeat is late. A dead one is detected by waiting for its process.
    locust.runners.HEARTBEAT_LIVENESS = 60
    master = environment.create_master_runner("127.0.0.1", 0)
    node = node_of(environment)

    def watch(worker: subprocess.Popen[bytes]) -> None:
        worker.wait()
        if node.is_running or not node.seconds:
            node.counters.fail("A worker process ended, so its last counts are missing.")

    command = [sys.executable, "-Pum", f"{__package__}.worker", str(master.server.port)]
    for _ in range(count):
        worker = stack.enter_context(subprocess.Popen(command, stdin=subprocess.PIPE, stdout=2))
        stack.callback(worker.kill)
        gevent.spawn(watch, worker)
    with gevent.Timeout(WORKER_START_SECONDS, False):
        _wait_until(lambda: node.counters.cut_short or len(master.clients.ready) == count)
    if len(master.clients.ready) < count:
        raise CannotRun("A worker process did not start.")


def _wait_until(condition: Callable[[], object]) -> None:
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
