"""Running Locust inside `sevens loadtest`: alone, or as the master of local workers."""

import logging
import os
import shutil
import signal
import subprocess
import sys
from argparse import Namespace
from collections.abc import Callable
from contextlib import ExitStack, closing, suppress
from dataclasses import asdict

import gevent
import locust.runners
from click import ClickException, echo
from locust.argument_parser import default_args_dict
from locust.env import Environment

from sevens_cli.loadtest.access import proxy_for
from sevens_cli.loadtest.bots import load_bots
from sevens_cli.loadtest.connection import NO_ANSWER, Connection, Failure
from sevens_cli.loadtest.node import Node, SevensTable, node_of
from sevens_cli.loadtest.options import LOCUSTFILE, Options
from sevens_cli.loadtest.verdict import Timeline, judge_steps
from sevens_engine.arena.hosting.child import parent_death_signal

WORKER_START_SECONDS = 120
LOG_EVERY_SECONDS = 5
ERASE_LINE = "\r\x1b[K"


def run(options: Options, quiet: bool) -> Node:
    """Play for the set time, or until a signal. Raises `ClickException` if no game can start."""
    logging.getLogger().setLevel(logging.ERROR)  # The report says what Locust would warn of.
    _allow_many_connections()
    load_bots(options)
    _check_service(options)
    flags = Namespace(**default_args_dict(), sevens=asdict(options))
    environment = Environment(user_classes=[SevensTable], parsed_options=flags)
    with ExitStack() as stack:
        if options.workers > 1:
            _start_workers(environment, options.workers, stack)
        else:
            environment.create_local_runner()
        node = node_of(environment)
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, lambda number, _: _interrupt(node, number))
        node.runner.start(options.tables, spawn_rate=options.tables)
        gevent.sleep(0)
        if not quiet:
            stack.callback(gevent.spawn(_show_progress, node, options.steps[-1].end).kill)
        _play(node, options)
    if node.counters.cut_short and not node.counters.run["totals"]["games_started"]:
        raise ClickException(node.counters.cut_short)
    return node


def _play(node: Node, options: Options) -> None:
    def must_hurry() -> bool:
        return node.interrupted or bool(node.counters.cut_short)

    for step in options.steps:
        _wait_until(lambda: must_hurry() or node.elapsed >= step.end)  # noqa: B023
        judged = judge_steps(Timeline(node.counters), options, step.end)
        if must_hurry() or not all(each["passed"] for each in judged):
            break
    if not must_hurry():
        last_games = gevent.spawn(node.close, hurry=False)
        _wait_until(lambda: last_games.dead or must_hurry())
        last_games.kill()
    node.close(hurry=True)
    node.runner.quit()


def _show_progress(node: Node, end: float) -> None:
    """Until it is killed, redraw one line on a terminal, or add one to a log every few seconds."""
    redraws, shown_at, moves_shown = sys.stderr.isatty(), 0.0, 0
    try:
        gevent.sleep(1)
        while node.is_running:
            totals, errors = node.counters.run["totals"], node.counters.run["errors"].total()
            now, moves = node.seconds, totals["moves"]
            when = "Finishing" if node.closed_after else f"{now:.0f} of {end:g} s"
            rate = f"{(moves - moves_shown) / (now - shown_at):,.0f} a second"
            line = f"{when}: {totals['games']:,} games, {moves:,} moves ({rate}), {errors:,} errors"
            shown_at, moves_shown = now, moves
            if redraws:
                line = ERASE_LINE + line[: shutil.get_terminal_size().columns - 1]
            echo(line, err=True, nl=not redraws)
            gevent.sleep(1 if redraws else LOG_EVERY_SECONDS)
    finally:
        echo(ERASE_LINE if redraws else "", err=True, nl=False)


def _interrupt(node: Node, number: int) -> None:
    """Set a flag, since `KeyboardInterrupt` would stop some table in mid-request."""
    if node.interrupted and number == signal.SIGINT:
        os._exit(130)  # The second Ctrl-C ends even a bot that never returns.
    node.interrupted = True


def _check_service(options: Options) -> None:
    url, via = options.url, " through the proxy" if proxy_for(options.url) else ""
    try:
        with closing(Connection(url)) as connection:
            connection.send("GET /readyz", dict[str, object], options.timeout)
    except Failure as failure:
        if failure.status == NO_ANSWER:
            raise ClickException(f"Cannot reach {url}{via}. {failure.detail}") from None
        if failure.is_outage:
            raise ClickException(f"The service at {url} is not ready. {failure.detail}") from None
        found = f"its /readyz gave HTTP {failure.status}, and no health report"
        raise ClickException(f"{url} is not the root of a Sevens service: {found}.") from None


def _start_workers(environment: Environment, count: int, stack: ExitStack) -> None:
    """Start worker processes, which end with the stack. The run fails if one ends sooner."""
    locust.runners.HEARTBEAT_LIVENESS = 60  # A busy worker's heartbeat is late.
    master = environment.create_master_runner("127.0.0.1", 0)
    node = node_of(environment)

    def watch(worker: subprocess.Popen[bytes]) -> None:
        worker.wait()
        if node.is_running or not node.seconds:
            node.counters.fail("A worker process ended, so its last counts are missing.")

    command = [sys.executable, "-Pum", "locust", "-f", LOCUSTFILE, "--worker", "--loglevel=ERROR"]
    command += ["--master-host=127.0.0.1", f"--master-port={master.server.port}"]
    on_start = parent_death_signal(signal.SIGKILL) if os.name == "posix" else None
    for _ in range(count):
        # In a session of its own, a worker leaves it to us to decide what a signal does.
        worker = subprocess.Popen(command, stdout=2, start_new_session=True, preexec_fn=on_start)
        stack.callback(worker.wait)
        stack.callback(worker.kill)
        gevent.spawn(watch, worker)
    with gevent.Timeout(WORKER_START_SECONDS, False):
        _wait_until(lambda: node.counters.cut_short or len(master.clients.ready) == count)
    if len(master.clients.ready) < count:
        raise ClickException("A worker process did not start.")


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
