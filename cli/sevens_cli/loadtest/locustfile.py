"""Sevens for the `locust` command, with its web view and its workers on other machines.

Each process that plays reads SEVENS_API_KEY and SEVENS_HEADERS.
"""

import json
import logging
import math
from contextlib import closing
from functools import cache, partial
from itertools import count
from typing import Any

import click
import gevent
from flask import Response, abort, request
from gevent.event import Event
from locust import User, events, task
from locust.argument_parser import LocustArgumentParser
from locust.env import Environment
from locust.runners import STATE_INIT, MasterRunner, WorkerRunner

from sevens_cli.loadtest.counters import Counters
from sevens_cli.loadtest.options import TABLE_OPTIONS, Options
from sevens_cli.loadtest.render import as_text
from sevens_cli.loadtest.report import report_of
from sevens_cli.loadtest.run import Workers


class SevensTable(User):
    """One Locust user is one table, which a worker process of Sevens plays."""

    numbers = count()

    @task
    def play_games(self) -> None:
        call, number = process_of(self.environment).workers.call, next(self.numbers)
        call("add_table", number)
        try:
            Event().wait()  # Locust stops a user by killing it.
        finally:
            call("remove_table", number)


class LocustProcess:
    """Locust's master, a worker, or both in one. It starts and stops its tables with the test."""

    def __init__(self, environment: Environment) -> None:
        assert environment.runner
        self._environment, self._runner = environment, environment.runner
        self._counters = Counters(Options())
        self.workers = Workers(Options(workers=0))
        """During a test, the one that plays this process's tables. A master has none."""
        self._playing: set[str] = set()
        """The processes that have yet to send their last counts."""

        hooks = environment.events
        hooks.test_start.add_listener(self._start)
        hooks.test_stopping.add_listener(lambda **_: self._close("finish"))
        hooks.quitting.add_listener(self._quit)
        self._runner.register_message("close", lambda msg, **_: self.workers.call(msg.data["how"]))
        self._runner.register_message("counts", self._add_counts)
        if isinstance(self._runner, WorkerRunner) and self._runner.worker_state != STATE_INIT:
            self._start()  # A worker connects before it listens, so a quick master may have begun.
        if (web_ui := environment.web_ui) and web_ui.app:
            columns = [{"key": "name", "title": "Figure"}, {"key": "value", "title": "Value"}]
            web_ui.template_args["extended_tabs"] = [{"key": "games", "title": "Games"}]
            web_ui.template_args["extended_tables"] = [{"key": "games", "structure": columns}]
            web_ui.app.after_request(self._fill_games_tab)
            # A bot is code to run, so only the command line may name one. Locust takes any option.
            web_ui.app.before_request(lambda: abort(403) if "bots" in request.form else None)

    def _start(self, **_: object) -> None:
        self._counters, flags = Counters(Options()), vars(self._environment.parsed_options)
        try:  # Locust's web view does not check what is typed into it.
            given = {each.name: each.type(flags[each.name], each) for each in TABLE_OPTIONS}
            given |= {"bots": flags["bots"] or Options().bots, "url": self._environment.host or ""}
            self._counters = Counters(Options(**given, seconds=math.inf))
        except click.UsageError as error:
            self._counters.failure = error.format_message()
            if not isinstance(self._runner, WorkerRunner):
                gevent.spawn_later(0.2, self._give_up)
            return
        if not isinstance(self._runner, MasterRunner):
            self.workers = Workers(self._counters.options)
            self.workers.call("start")
            self._playing.add("local")
            gevent.spawn(self._relay)

    def _relay(self) -> None:
        """Pass the tables' counts on, to Locust's statistics and to the process that reports."""
        with closing(self.workers):
            for message in self.workers:
                self._fire_requests(message)
                self._runner.send_message("counts", message)
        self._runner.send_message("counts", {})
        self._playing.discard("local")

    def _fire_requests(self, message: dict[str, Any]) -> None:
        counts = Counters(Options())
        counts.add(message)
        for route in counts.run["requests"]:
            method, path = route.split()
            fire = partial(self._environment.events.request.fire, request_type=method, name=path)
            for ms in counts.route_times[route].elements():
                fire(response_time=ms, response_length=0)
            for code in counts.route_errors[route].elements():
                fire(response_time=None, response_length=0, exception=code)

    def _add_counts(self, msg: Any, **_: object) -> None:
        """An empty message is its sender's last."""
        had_failed = self._counters.failure
        self._counters.add(msg.data)
        (self._playing.add if msg.data else self._playing.discard)(msg.node_id)
        if self._counters.failure and not had_failed:
            gevent.spawn(self._give_up)

    def _close(self, how: str) -> None:
        """Stop play, and return once the counts are complete."""
        if isinstance(self._runner, MasterRunner):
            self._runner.send_message("close", {"how": how})
        self.workers.call(how)
        with gevent.Timeout(2 * self._counters.options.timeout + 8, False):
            while self._playing:
                gevent.sleep(0.01)
        if self._playing:
            self._counters.add({"failure": "A worker did not send its last counts."})
            self._playing.clear()

    def _fill_games_tab(self, response: Response) -> Response:
        if request.path.endswith("/stats/requests") and response.is_json:
            totals, wins = self._counters.run["totals"], self._counters.run["wins"]
            figures = {"Games": totals["games"], "Moves": totals["moves"] + totals["setup_moves"]}
            figures |= {f"Wins of {bot}": won for bot, won in wins.items()}
            rows = [{"name": name, "value": f"{value:,}"} for name, value in figures.items()]
            extended = {"extended_stats": [{"key": "games", "data": rows}]}
            response.set_data(json.dumps(response.get_json() | extended))
        return response

    def _quit(self, environment: Any, **_: object) -> None:
        """Set the exit code by the verdict, and print the report after Locust's own."""
        self._close("hurry")
        if self._counters.workers or self._counters.failure:
            report = report_of(self._counters) | {"tables": self._runner.target_user_count}
            environment.events.quit.add_listener(lambda **_: click.echo(as_text(report), err=True))
            if not report["passed"]:
                environment.process_exit_code = environment.parsed_options.exit_code_on_error

    def _give_up(self) -> None:
        logging.error(self._counters.failure)
        if self._environment.web_ui:
            self._runner.stop()
        else:
            self._runner.quit()


def add_options(parser: LocustArgumentParser) -> None:
    # Locust would listen on every interface, and neither of its ports has authentication.
    parser.set_defaults(web_host="127.0.0.1", master_bind_host="127.0.0.1")
    for option in TABLE_OPTIONS:
        settings: dict[str, Any] = {"action": "append", "include_in_web_ui": False}
        if not option.multiple:
            choices = getattr(option.type, "choices", None)
            settings = {"type": type(option.default), "default": option.default, "choices": choices}
        parser.add_argument(*option.opts, dest=option.name, help=option.help, **settings)


process_of = cache(LocustProcess)
events.init_command_line_parser.add_listener(add_options)
events.init.add_listener(lambda environment, **_: process_of(environment))
