"""Sevens for the `locust` command, with its web view and its workers on other machines.

    locust -f "$(sevens loadtest --locustfile)" --host http://127.0.0.1:8000

One user is one table. Each process that plays reads an API key from SEVENS_API_KEY.
"""

import logging
from typing import Any

import gevent
from flask import abort, request
from locust import events
from locust.argument_parser import LocustArgumentParser
from locust.env import Environment
from locust.runners import WorkerRunner
from locust.stats import console_logger

from sevens_cli.flags import flag
from sevens_cli.loadtest import render
from sevens_cli.loadtest.config import CHOICES, HELP, LoadConfig, Thresholds
from sevens_cli.loadtest.node import OPTIONS, Node, SevensTable, node_of
from sevens_cli.loadtest.pages import add_games_tab
from sevens_cli.loadtest.report import LoadReport, report_of

__all__ = ["SevensTable"]


def add_options(parser: LocustArgumentParser) -> None:
    # Locust would listen on every interface, and neither of its ports has authentication.
    parser.set_defaults(web_host="127.0.0.1", master_bind_host="127.0.0.1")
    parser.add_argument(
        "--bot", dest="bots", action="append", help=HELP["bots"], include_in_web_ui=False
    )
    for name in OPTIONS:
        if name != "bots":
            default = getattr(LoadConfig(), name)
            parser.add_argument(
                flag(name),
                type=type(default),
                default=default,
                choices=CHOICES.get(name),
                help=HELP[name],
            )


def prepare(environment: Environment, **_: object) -> None:
    node = node_of(environment)
    if isinstance(node.runner, WorkerRunner):
        return
    options: Any = environment.parsed_options

    def report() -> LoadReport:
        return report_of(node, node.runner.target_user_count, Thresholds())

    def print_report(**_: object) -> None:
        if node.seconds:
            console_logger.info("%s\n", render.as_text(report()))

    environment.events.quit.add_listener(print_report)
    gevent.spawn(stop_when_cut_short, node, options.headless)
    if environment.web_ui and environment.web_ui.app:
        add_games_tab(environment.web_ui, report)
        environment.web_ui.app.before_request(refuse_bots)


def refuse_bots() -> None:
    """A bot is code to run, so only the command line may name one. Locust takes any option."""
    if "bots" in request.form:
        abort(403)


def stop_when_cut_short(node: Node, headless: bool) -> None:
    while True:
        gevent.sleep(0.2)
        if node.is_running and node.counters.cut_short:
            logging.error(node.counters.cut_short)
            if headless:
                node.environment.process_exit_code = 1
                node.runner.quit()
            else:
                node.runner.stop()


events.init_command_line_parser.add_listener(add_options)
events.init.add_listener(prepare)
