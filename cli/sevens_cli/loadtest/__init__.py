"""`sevens loadtest`"""

import json
import os
import sys
from importlib.util import find_spec
from pathlib import Path
from typing import Any, BinaryIO

import click

from sevens_cli.bot_runs import clear_errors, json_option
from sevens_cli.flags import OUTPUT_FILE
from sevens_cli.loadtest import options, render
from sevens_cli.loadtest.baseline import add_comparison, intervals, read_baseline
from sevens_cli.loadtest.report import report_of
from sevens_cli.loadtest.run import run_load_test

_BASELINE_HELP = "Fail if worse than this --json report."
_TOLERANCE_HELP = "How much worse than the baseline is allowed, besides noise.  [default: 10]"
_KEY_HELP = f"For a service that wants one.  [env var: {options.API_KEY_VARIABLE}]"


@click.command(context_settings={"show_default": True}, params=list(options.COMMAND_OPTIONS))
@click.option("--api-key", metavar="KEY", envvar=options.API_KEY_VARIABLE, help=_KEY_HELP)
@click.option("--header", metavar="'NAME: VALUE'", multiple=True, help="Add it to every request.")
@click.option("--baseline", type=click.File("rb"), metavar="FILE", help=_BASELINE_HELP)
@click.option("--tolerance", type=options.FiniteNumber(0), metavar="PERCENT", help=_TOLERANCE_HELP)
@click.option("--html", type=OUTPUT_FILE, help="Also write a report with charts.")
@json_option
@click.option("--quiet", is_flag=True, help="Show no progress.")
@click.option("--locustfile", is_flag=True, help="Print the locustfile's path, and exit.")
def loadtest(
    baseline: BinaryIO | None,
    tolerance: float | None,
    html: Path | None,
    as_json: bool,
    quiet: bool,
    locustfile: bool,
    **flags: Any,
) -> None:
    """Play whole games at a running service, and report how it performed.

    \b
    Examples:
      sevens loadtest --url http://127.0.0.1:8000 --tables 50 --seconds 30
      sevens loadtest --scenario seats --bot mybot.py:choose --bot heuristic
      sevens loadtest --rate 200 --seconds 30 --json --max-p99-ms 250
      sevens loadtest --rate 100:2000:100 --max-p99-ms 250 --html capacity.html
      sevens loadtest --seconds 30 --baseline yesterday.json --tolerance 15
      locust -f "$(sevens loadtest --locustfile)"     for Locust's web view

    Exits with 1 after errors, a missed threshold or a result worse than the baseline.
    docs/load-testing.md has the rest.
    """
    if locustfile:
        click.echo(Path(__file__).with_name("locustfile.py"))
        return
    os.environ[options.API_KEY_VARIABLE] = flags.pop("api_key") or ""
    lines = os.environ.get(options.HEADERS_VARIABLE, ""), *flags.pop("header")
    os.environ[options.HEADERS_VARIABLE] = "\n".join(lines)
    options.key_header(), options.extra_headers()  # A bad one is wrong usage.
    # Enough for the highest rate, even when a move takes 200 ms.
    flags["tables"] = flags["tables"] or min(max(10, int(max(flags["rate"] or [0]) / 5)), 2000)
    asked = options.Options(**flags | {"workers": min(flags["workers"], flags["tables"])})
    if html and not html.absolute().parent.is_dir():
        raise click.UsageError(f"--html: there is no folder {html.parent}.")
    if tolerance is not None and not baseline:
        raise click.UsageError("--tolerance needs --baseline.")
    earlier = read_baseline(baseline.read(), asked) if baseline else None
    if not find_spec("websockets"):
        install = 'In your checkout of Sevens, run: pip install ".[load]"'
        raise click.ClickException(f"Load testing needs the `load` extra. {install}")

    report = report_of(run_load_test(asked, quiet))
    report["intervals"] = intervals(report)
    if earlier:
        add_comparison(report, earlier, 10 if tolerance is None else tolerance)
    click.echo(json.dumps(report) if as_json else render.as_text(report))
    if html:
        with clear_errors():
            html.write_text(render.as_html(report), "utf-8", errors="replace")
    if report["interrupted"]:
        raise KeyboardInterrupt
    if as_json and report["failures"]:
        click.echo(f"Failed. {' '.join(report['failures'])}", err=True)
    sys.exit(0 if report["passed"] else 1)
