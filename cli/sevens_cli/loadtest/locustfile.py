"""Sevens for the `locust` command, with its web view and its workers on other machines.

    locust -f "$(sevens loadtest --locustfile)" --host http://127.0.0.1:8000

One user is one table. Each process that plays reads SEVENS_API_KEY and SEVENS_HEADERS.
"""

import json
import logging
import math
from contextlib import closing
from dataclasses import replace
from functools import cache, partial
from itertools import count
from time import perf_counter
from typing import Any

import click
import gevent
from flask import Response, abort, request
from gevent.event import Event
from locust import User, events, task
from locust.argument_parser import LocustArgumentParser
from locust.env import Environment
from locust.runners import STATE_INIT, MasterRunner, WorkerRunner
from locust.stats import console_logger
from locust.web import WebUI

from sevens_cli.loadtest import render
from sevens_cli.loadtest.counters import Counters
from sevens_cli.loadtest.options import LOCUST_OPTIONS, Options
from sevens_cli.loadtest.report import Report, Run, report_of
from sevens_cli.loadtest.run import Workers

__all__ = ["SevensTable"]


class SevensTable(User):
    """One Locust user is one table, which a worker process of Sevens plays."""

    numbers = count()

    @task
    def play_games(self) -> None:
        workers, number = process_of(self.environment).workers or Event().wait(), next(self.numbers)
        workers.call("add_table", number)
        try:
            Event().wait()  # Locust stops a user by killing it.
        finally:
            workers.call("remove_table", number)


class LocustProcess:
    """Locust's master, a worker, or both in one. It starts and stops its tables with the test."""

    def __init__(self, environment: Environment) -> None:
        assert environment.runner
        self._environment, self._runner = environment, environment.runner
        self._run = Run(Options())
        self.workers: Workers | None = None
        self._started_at, self._is_running = 0.0, False
        self._closed: set[str] = set()
        """The workers of Locust that have sent their last counts."""

        hooks = environment.events
        hooks.test_start.add_listener(self._start)
        hooks.test_stopping.add_listener(lambda **_: self._close("finish"))
        hooks.quitting.add_listener(lambda **_: self._close("hurry"))
        hooks.reset_stats.add_listener(self._reset)
        hooks.spawning_complete.add_listener(lambda **_: self._reset(environment.reset_stats))
        self._runner.register_message("close", lambda msg, **_: self._close(**msg.data), True)
        self._runner.register_message("counts", self._add_counts)
        if not isinstance(self._runner, WorkerRunner):
            hooks.quit.add_listener(self._print_report)
        elif self._runner.worker_state != STATE_INIT:
            self._start()  # A worker connects before it listens, so a quick master may have begun.

    def report(self, live: bool = False) -> Report:
        if self._is_running:
            self._run.seconds = perf_counter() - self._started_at
        self._run.options = replace(self._run.options, tables=self._runner.target_user_count)
        return report_of(self._run, live)

    def _start(self, **_: object) -> None:
        self._run, self.workers = Run(Options()), None
        self._started_at, self._is_running, self._closed = perf_counter(), True, set()
        flags = vars(self._environment.parsed_options)
        given = {each.name: flags[each.name] for each in LOCUST_OPTIONS}
        given |= {"bots": flags["bots"] or Options().bots, "url": self._environment.host or ""}
        try:
            self._run = Run(Options(**given, seconds=math.inf))
        except click.UsageError as error:
            self._run.counters.fail(error.message)
            if not isinstance(self._runner, WorkerRunner):
                gevent.spawn_later(0.2, self._give_up)
            return
        if not isinstance(self._runner, MasterRunner):
            self.workers = Workers(self._run.options)
            self.workers.call("start")
            gevent.spawn(self._relay, self.workers)

    def _relay(self, workers: Workers) -> None:
        """Pass the tables' counts on, to Locust's statistics and to the process that reports."""
        with closing(workers):
            while not workers.are_done:
                counts = Counters(self._run.options)
                try:
                    workers.receive(counts)
                except click.ClickException as error:
                    counts.fail(error.message)
                for route in counts.run["requests"]:
                    self._fire_requests(route, counts)
                self._runner.send_message(
                    "counts", {"counts": counts.take(), "last": workers.are_done}
                )

    def _fire_requests(self, route: str, counts: Counters) -> None:
        (method, path), requests = route.split(), counts.run["requests"][route]
        fire = partial(self._environment.events.request.fire, request_type=method, name=path)
        size = counts.run["bytes"][route] // requests
        timed = [(ms, None) for ms in counts.routes[route].elements()]
        failed = [(None, code) for code in counts.run[f"errors of {route}"].elements()]
        for ms, code in [*timed, *failed, *[(None, None)] * (requests - len(timed) - len(failed))]:
            fire(response_time=ms, response_length=size, exception=code)

    def _add_counts(self, msg: Any, **_: object) -> None:
        was_cut_short = self._run.counters.cut_short
        self._run.counters.add(*msg.data["counts"])
        if msg.data["last"]:
            self._closed.add(msg.node_id)
        if self._run.counters.cut_short and not was_cut_short:
            gevent.spawn(self._give_up)

    def _close(self, command: str) -> None:
        """Stop play, and return once the counts are complete."""
        if not self._is_running:
            return
        self._run.loaded_seconds = perf_counter() - self._started_at
        if isinstance(self._runner, MasterRunner):
            self._runner.send_message("close", {"command": command})
        elif self.workers:
            self.workers.call(command)
        with gevent.Timeout(5 if command == "hurry" else 2 * self._run.options.timeout + 8, False):
            while self._is_playing():
                gevent.sleep(0.01)
        if self._is_playing():
            self._run.counters.fail("A worker did not send its last counts.")
        self._run.seconds, self._is_running = perf_counter() - self._started_at, False

    def _is_playing(self) -> bool:
        if isinstance(self._runner, MasterRunner):
            return not self._run.counters.cut_short and bool(
                self._runner.clients.keys() - self._closed
            )
        return bool(self.workers and not self.workers.are_done)

    def _reset(self, wanted: bool = True) -> None:
        if wanted:
            self._run.counters.take()
            self._started_at = perf_counter()

    def _print_report(self, **_: object) -> None:
        if self._started_at:
            console_logger.info("%s\n", render.as_text(self.report()))

    def _give_up(self) -> None:
        logging.error(self._run.counters.cut_short)
        if self._environment.web_ui:
            self._runner.stop()
        else:
            self._environment.process_exit_code = 1
            self._runner.quit()


process_of = cache(LocustProcess)


def add_options(parser: LocustArgumentParser) -> None:
    # Locust would listen on every interface, and neither of its ports has authentication.
    parser.set_defaults(web_host="127.0.0.1", master_bind_host="127.0.0.1")
    for option in LOCUST_OPTIONS:
        settings: dict[str, Any] = {"action": "append", "include_in_web_ui": False}
        if not option.multiple:
            choices = getattr(option.type, "choices", None)
            settings = {"type": type(option.default), "default": option.default, "choices": choices}
        parser.add_argument(*option.opts, dest=option.name, help=option.help, **settings)


def prepare(environment: Environment, **_: object) -> None:
    process = process_of(environment)
    if environment.web_ui:
        extend_web_view(environment.web_ui, process)


def extend_web_view(web_ui: WebUI, process: LocustProcess) -> None:
    """Show the live totals and wins in a tab of their own."""
    columns = [{"key": "name", "title": "Figure"}, {"key": "value", "title": "Value"}]
    web_ui.template_args["extended_tabs"] = [{"key": "games", "title": "Games"}]
    web_ui.template_args["extended_tables"] = [{"key": "games", "structure": columns}]
    assert web_ui.app
    web_ui.app.before_request(refuse_bots)

    @web_ui.app.after_request
    def add_figures(response: Response) -> Response:
        if request.path.endswith("/stats/requests") and response.is_json:
            figures = render.as_figures(process.report(live=True))
            rows = [{"name": name, "value": value} for name, value in figures]
            extended = {"extended_stats": [{"key": "games", "data": rows}]}
            response.set_data(json.dumps(response.get_json() | extended))
        return response


def refuse_bots() -> None:
    """A bot is code to run, so only the command line may name one. Locust takes any option."""
    if "bots" in request.form:
        abort(403)


events.init_command_line_parser.add_listener(add_options)
events.init.add_listener(prepare)
