"""`sevens loadtest`

Importing Locust patches the standard library for gevent, so only a run imports it.
"""

import json
import math
import os
import sys
from collections.abc import Callable
from contextlib import redirect_stdout
from dataclasses import asdict
from importlib import import_module
from pathlib import Path
from typing import Any

import click

from sevens_cli.loadtest.plan import (
    API_KEY_VARIABLE,
    HELP,
    RANGES,
    SCENARIOS,
    BadPlan,
    CannotRun,
    Plan,
    checked_api_key,
    flag,
)
from sevens_engine.bots import BUILT_IN

_DEFAULT = Plan()


class _Number(click.FloatRange):
    """A range that refuses `nan`, which no comparison would."""

    name = "number"

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        if not math.isfinite(number := super().convert(value, param, ctx)):
            self.fail(f"{value!r} is not a number.", param, ctx)
        return number


def _plan_option(name: str, choices: list[str] | None = None) -> Callable[[Any], Any]:
    return click.option(
        flag(name),
        type=click.Choice(choices) if choices else click.IntRange(*RANGES[name]),
        metavar=None if choices else "N",
        default=getattr(_DEFAULT, name),
        help=HELP[name],
    )


def _threshold(name: str, meaning: str) -> Callable[[Any], Any]:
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
@click.option(
    "--tables", type=click.IntRange(1, 100_000), metavar="N", default=10, help="Games at once."
)
@click.option(
    "--seconds",
    type=_Number(min=0, min_open=True),
    metavar="S",
    default=10,
    help="How long to start new games for.",
)
@_plan_option("scenario", list(SCENARIOS))
@click.option(
    "--bot", "bots", metavar="BOT", multiple=True, default=_DEFAULT.bots, help=HELP["bots"]
)
@_plan_option("server_bot", list(BUILT_IN))
@_plan_option("players")
@_plan_option("hands_to_win")
@_plan_option("batch_size")
@_plan_option("think_ms")
@_plan_option("timeout")
@click.option(
    "--workers",
    type=click.IntRange(1, 256),
    metavar="N",
    default=1,
    help="Processes that share the tables.",
)
@click.option(
    "--max-errors", type=click.IntRange(min=0), metavar="N", default=0, help="Fail with more."
)
@_threshold("--max-p50-ms", "Fail if the median latency is higher.")
@_threshold("--max-p99-ms", "Fail if the 99th percentile is higher.")
@_threshold("--min-moves-per-second", "Fail with fewer.")
@click.option(
    "--html",
    type=click.Path(dir_okay=False, writable=True, path_type=Path),
    help="Also write a report with charts.",
)
@click.option("--json", "as_json", is_flag=True, help="Print the report as one JSON object.")
@click.option("--quiet", is_flag=True, help="Show no progress.")
@click.option("--locustfile", is_flag=True, help="Print the locustfile's path, and exit.")
def loadtest(locustfile: bool, **options: Any) -> None:
    """Play whole games at a running service, and report how it bore them.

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
    try:
        passed = _load_test(**options)
    except BadPlan as error:
        raise click.UsageError(str(error)) from None
    except CannotRun as error:
        raise click.ClickException(str(error)) from None
    sys.exit(0 if passed else 1)


def _load_test(
    *,
    api_key: str,
    tables: int,
    seconds: float,
    workers: int,
    max_errors: int,
    max_p50_ms: float | None,
    max_p99_ms: float | None,
    min_moves_per_second: float | None,
    html: Path | None,
    as_json: bool,
    quiet: bool,
    **play: Any,
) -> bool:
    plan = Plan(**play)
    # As with the locustfile, the key reaches the tables by the environment, never in a message.
    os.environ[API_KEY_VARIABLE] = checked_api_key(api_key)
    if html and not html.absolute().parent.is_dir():
        raise BadPlan(f"--html: there is no folder {html.parent}.")
    _import_locust()

    from sevens_cli.loadtest import headless, layout, pages, progress, report

    thresholds = report.Thresholds(max_errors, max_p50_ms, max_p99_ms, min_moves_per_second)
    run, meter = headless.Run(plan, tables, seconds, workers), progress.Progress(seconds)
    with redirect_stdout(sys.stderr):  # What a bot prints must not spoil the report.
        _check_bots(plan)
        node = run.play(lambda node: None if quiet else meter.show(node))
    meter.clear()
    if node.tally.cut_short and not node.tally.games_started:
        raise CannotRun(node.tally.cut_short)

    found = report.report_of(node, tables, thresholds, run.interrupted)
    click.echo(json.dumps(asdict(found)) if as_json else layout.as_text(found))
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


def _check_bots(plan: Plan) -> None:
    from sevens_engine.arena import BadBot, load_bot

    try:
        for spec in plan.bots:
            load_bot(spec)
    except BadBot as error:
        raise BadPlan(str(error)) from None
