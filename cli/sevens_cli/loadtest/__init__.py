"""`sevens loadtest`

Importing Locust patches the standard library for gevent, so only a run imports it.
"""

import json
import os
import sys
from contextlib import redirect_stdout
from importlib import import_module
from pathlib import Path
from typing import Any

import click

from sevens_cli.flags import OUTPUT_FILE
from sevens_cli.loadtest import access
from sevens_cli.loadtest.options import COMMAND_OPTIONS, LOCUSTFILE, Options

_KEY_HELP = f"For a service that wants one.  [env var: {access.API_KEY_VARIABLE}]"


@click.command(context_settings={"show_default": True}, params=list(COMMAND_OPTIONS))
@click.option("--api-key", metavar="KEY", envvar=access.API_KEY_VARIABLE, help=_KEY_HELP)
@click.option("--header", metavar="'NAME: VALUE'", multiple=True, help="Add it to every request.")
@click.option("--html", type=OUTPUT_FILE, help="Also write a report with charts.")
@click.option("--json", "as_json", is_flag=True, help="Print the report as one JSON object.")
@click.option("--quiet", is_flag=True, help="Show no progress.")
@click.option("--locustfile", is_flag=True, help="Print the locustfile's path, and exit.")
def loadtest(html: Path | None, as_json: bool, quiet: bool, locustfile: bool, **flags: Any) -> None:
    """Play whole games at a running service, and report how it performed.

    \b
    Examples:
      sevens loadtest --url http://127.0.0.1:8000 --tables 50 --seconds 30
      sevens loadtest --scenario seats --bot mybot.py:choose --bot heuristic
      sevens loadtest --rate 200 --seconds 30 --json --max-p99-ms 250
      sevens loadtest --rate 100:2000:100 --max-p99-ms 250 --html capacity.html
      locust -f "$(sevens loadtest --locustfile)"     for Locust's web view

    Exits with 1 after errors or a missed threshold. docs/load-testing.md has the rest.
    """
    if locustfile:
        click.echo(LOCUSTFILE)
        return
    os.environ[access.API_KEY_VARIABLE] = flags.pop("api_key") or ""
    headers = os.environ.get(access.HEADERS_VARIABLE, ""), *flags.pop("header")
    os.environ[access.HEADERS_VARIABLE] = "\n".join(headers)
    access.api_key(), access.extra_headers()  # A bad one is wrong usage, with or without Locust.
    # Enough for the highest rate, even when a move takes 200 ms.
    flags["tables"] = flags["tables"] or min(max(10, int(max(flags["rate"] or [0]) / 5)), 2000)
    options = Options(**flags | {"workers": min(flags["workers"], flags["tables"])})
    if html and not html.absolute().parent.is_dir():
        raise click.UsageError(f"--html: there is no folder {html.parent}.")
    try:
        import_module("locust")
    except ModuleNotFoundError:
        install = 'In your checkout of Sevens, run: pip install ".[load]"'
        raise click.ClickException(f"Load testing needs the `load` extra. {install}") from None

    from sevens_cli.loadtest import headless, render
    from sevens_cli.loadtest.report import report_of

    with redirect_stdout(sys.stderr):  # What a bot prints must not spoil the report.
        node = headless.run(options, quiet)
    report = report_of(node, options)
    click.echo(json.dumps(report) if as_json else render.as_text(report))
    if html:
        try:
            html.write_text(render.as_html(report), "utf-8", errors="replace")
        except OSError as error:
            raise click.ClickException(f"Cannot write {html}: {error.strerror}.") from None
    if report["interrupted"]:
        raise KeyboardInterrupt
    if as_json and report["failures"]:
        click.echo(f"Failed. {' '.join(report['failures'])}", err=True)
    sys.exit(0 if report["passed"] else 1)
