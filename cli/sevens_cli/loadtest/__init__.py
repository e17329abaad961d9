"""`sevens loadtest`

Importing Locust patches the standard library for gevent, so only a run imports it.
"""

import json
import math
import os
import sys
from contextlib import redirect_stdout
from dataclasses import asdict
from importlib import import_module
from pathlib import Path
from typing import Any

import click

from sevens_cli.flags import OUTPUT_FILE, Decorator, flag, int_option
from sevens_cli.loadtest.config import (
    API_KEY_VARIABLE,
    CHOICES,
    HELP,
    RANGES,
    BadConfig,
    CannotRun,
    LoadConfig,
    Thresholds,
    checked_api_key,
)

_DEFAULT = LoadConfig()


class _Number(click.FloatRange):
    """A range that refuses `nan`, which no comparison would."""

    name = "number"

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        if not math.isfinite(number := super().convert(value, param, ctx)):
            self.fail(f"{value!r} is not a number.", param, ctx)
        return number


def _config_option(name: str) -> Decorator:
    shared = {"help": HELP[name], "default": getattr(_DEFAULT, name)}
    if name in CHOICES:
        return click.option(flag(name), type=click.Choice(CHOICES[name]), **shared)
    return int_option(flag(name), *RANGES[name], **shared)


def _threshold(name: str, meaning: str) -> Decorator:
    return click.option(name, type=_Number(min=0), metavar="N", help=meaning)


@click.command(context_settings={"show_default": True})
@click.option(
    "--url",
    metavar="URL",
    default=_DEFAULT.url,
    envvar="SEVENS_URL",
    show_envvar=True,
    help="The service.",
)
@click.option(
    "--api-key",
    metavar="KEY",
    default="",
    envvar=API_KEY_VARIABLE,
    show_default=False,
    show_envvar=True,
    help="For a service that wants one.",
)
@int_option("--tables", 1, 100_000, "Games at once.", default=10)
@click.option(
    "--seconds",
    type=_Number(min=0, min_open=True),
    metavar="S",
    default=10,
    help="How long to start new games for.",
)
@_config_option("scenario")
@click.option(
    "--bot", "bots", metavar="BOT", multiple=True, default=_DEFAULT.bots, help=HELP["bots"]
)
@_config_option("server_bot")
@_config_option("players")
@_config_option("hands_to_win")
@_config_option("batch_size")
@_config_option("think_ms")
@_config_option("timeout")
@int_option("--workers", 1, 256, "Processes that share the tables.", default=1)
@int_option("--max-errors", 0, None, "Fail with more.", default=0)
@_threshold("--max-p50-ms", "Fail if the median latency is higher.")
@_threshold("--max-p99-ms", "Fail if the 99th percentile is higher.")
@_threshold("--min-moves-per-second", "Fail with fewer.")
@click.option("--html", type=OUTPUT_FILE, help="Also write a report with charts.")
@click.option("--json", "as_json", is_flag=True, help="Print the report as one JSON object.")
@click.option("--quiet", is_flag=True, help="Show no progress.")
@click.option("--locustfile", is_flag=True, help="Print the locustfile's path, and exit.")
def loadtest(locustfile: bool, **options: Any) -> None:
    """Play whole games at a running service, and report how it performed.

    \b
    Scenarios:
      host         a request a move, with the host token
      seats        a waiting remote bot in each seat
      server-bots  one remote seat against the server's bots
      batch        many tables' moves in one request

    \b
    Examples:
      sevens loadtest --url http://127.0.0.1:8000 --tables 50 --seconds 30
      sevens loadtest --scenario seats --bot mybot.py:choose --bot heuristic
      sevens loadtest --scenario batch --tables 400 --json --max-p99-ms 500
      locust -f "$(sevens loadtest --locustfile)"     for Locust's web view

    Exits with 1 after errors or a missed threshold. docs/load-testing.md has the rest.
    """
    if locustfile:
        click.echo(Path(__file__).with_name("locustfile.py"))
        return
    sys.exit(0 if _load_test(**options) else 1)


def _load_test(
    *,
    api_key: str,
    tables: int,
    seconds: float,
    workers: int,
    html: Path | None,
    as_json: bool,
    quiet: bool,
    **options: Any,
) -> bool:
    thresholds = Thresholds(*(options.pop(name) for name in Thresholds._fields))
    config = LoadConfig(**options)
    # As with the locustfile, the key reaches the tables by the environment, never in a message.
    os.environ[API_KEY_VARIABLE] = checked_api_key(api_key)
    if html and not html.absolute().parent.is_dir():
        raise BadConfig(f"--html: there is no folder {html.parent}.")
    _import_locust()

    from sevens_cli.loadtest import headless, pages, progress, render, report

    run, meter = headless.HeadlessRun(config, tables, seconds, workers), progress.Progress(seconds)
    with redirect_stdout(sys.stderr):  # What a bot prints must not spoil the report.
        _check_bots(config)
        node = run.play(lambda node: None if quiet else meter.show(node))
    meter.clear()
    if node.counters.cut_short and not node.counters.games_started:
        raise CannotRun(node.counters.cut_short)

    found = report.report_of(node, tables, thresholds, run.interrupted)
    click.echo(json.dumps(asdict(found)) if as_json else render.as_text(found))
    if html:
        try:
            html.write_text(pages.as_html(found, node.environment), "utf-8", errors="replace")
        except OSError as error:
            raise CannotRun(f"Cannot write {html}: {error.strerror}.") from None
    if run.interrupted:
        raise KeyboardInterrupt
    if as_json and found.failures:
        click.echo(f"Failed. {' '.join(found.failures)}", err=True)
    return found.passed


def _import_locust() -> None:
    try:
        import_module("locust")
    except ModuleNotFoundError:
        raise CannotRun(
            "Load testing needs the `load` extra. In your checkout of Sevens, run: "
            'pip install ".[load]"'
        ) from None


def _check_bots(config: LoadConfig) -> None:
    from sevens_engine.arena import BadBot, load_bot

    try:
        for spec in config.bots:
            load_bot(spec)
    except BadBot as error:
        raise BadConfig(str(error)) from None
