"""Sevens for the `locust` command, with its web view and its workers on other machines.

    locust -f "$(sevens loadtest --locustfile)" --host http://127.0.0.1:8000

One user is one table. Each process that plays reads SEVENS_API_KEY and SEVENS_HEADERS.
"""

import json
import logging
from dataclasses import replace
from typing import Any

import gevent
from flask import Response, abort, request
from locust import events
from locust.argument_parser import LocustArgumentParser
from locust.env import Environment
from locust.runners import WorkerRunner
from locust.stats import console_logger
from locust.web import WebUI

from sevens_cli.loadtest import render
from sevens_cli.loadtest.node import Node, SevensTable, node_of
from sevens_cli.loadtest.options import LOCUST_OPTIONS
from sevens_cli.loadtest.report import Report, report_of

__all__ = ["SevensTable"]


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
    node = node_of(environment)
    if isinstance(node.runner, WorkerRunner):
        return

    def print_report(**_: object) -> None:
        if node.seconds:
            console_logger.info("%s\n", render.as_text(current_report(node)))

    environment.events.quit.add_listener(print_report)
    gevent.spawn(stop_when_cut_short, node)
    if environment.web_ui:
        extend_web_view(environment.web_ui, node)


def current_report(node: Node, live: bool = False) -> Report:
    return report_of(node, replace(node.options, tables=node.runner.target_user_count), live)


def extend_web_view(web_ui: WebUI, node: Node) -> None:
    """Show the live totals and wins in a tab of their own."""
    columns = [{"key": "name", "title": "Figure"}, {"key": "value", "title": "Value"}]
    web_ui.template_args["extended_tabs"] = [{"key": "games", "title": "Games"}]
    web_ui.template_args["extended_tables"] = [{"key": "games", "structure": columns}]
    assert web_ui.app
    web_ui.app.before_request(refuse_bots)

    @web_ui.app.after_request
    def add_figures(response: Response) -> Response:
        if request.path.endswith("/stats/requests") and response.is_json:
            figures = render.as_figures(current_report(node, live=True))
            rows = [{"name": name, "value": value} for name, value in figures]
            extended = {"extended_stats": [{"key": "games", "data": rows}]}
            response.set_data(json.dumps(response.get_json() | extended))
        return response


def refuse_bots() -> None:
    """A bot is code to run, so only the command line may name one. Locust takes any option."""
    if "bots" in request.form:
        abort(403)


def stop_when_cut_short(node: Node) -> None:
    while True:
        gevent.sleep(0.2)
        if node.is_running and node.counters.cut_short:
            logging.error(node.counters.cut_short)
            if node.environment.web_ui:
                node.runner.stop()
            else:
                node.environment.process_exit_code = 1
                node.runner.quit()


events.init_command_line_parser.add_listener(add_options)
events.init.add_listener(prepare)
