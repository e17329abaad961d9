"""Running `sevens loadtest` and `locust`, and reading what the service counted meanwhile."""

import json
import shlex
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

from click.testing import CliRunner

from sevens_cli.loadtest import loadtest
from tests.harness.api import Api
from tests.harness.processes import SEVENS, clean_environment, eventually

LOADTEST = [*SEVENS, "loadtest"]
SAMPLE = Path(__file__).with_name("samples") / "report-0.2.0.json"
"""What release 0.2.0 wrote for `--tables=10 --warmup=1 --seconds=5`."""


@contextmanager
def running(command, cwd=None, **settings):
    with subprocess.Popen(
        list(map(str, command)),
        env=clean_environment(**settings),
        cwd=cwd,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        start_new_session=True,
    ) as process:
        try:
            yield process
        finally:
            process.kill()


def finish(process):
    stdout, stderr = process.communicate(timeout=90)
    assert "Traceback" not in stderr, stderr
    return subprocess.CompletedProcess(process.args, process.returncode, stdout, stderr)


def start(url, options="", **how):
    """A short run at two tables, unless the options say otherwise."""
    return running(
        [*LOADTEST, "--url", url, "--tables=2", "--seconds=0.3", *shlex.split(options)], **how
    )


def run(url, options="", **how):
    with start(url, options, **how) as process:
        return finish(process)


def report(url, options="", exit_code=0, **how):
    done = run(url, f"--json {options}", **how)
    assert done.returncode == exit_code, done.stdout + done.stderr
    return json.loads(done.stdout)


def played(found):
    """A report's moves, less those with which the first games were created."""
    return found["moves"] - found["setup_moves"]


def locust(options, cwd):
    locustfile = CliRunner().invoke(loadtest, ["--locustfile"]).output.strip()
    return running([sys.executable, "-m", "locust", "-f", locustfile, *options.split()], cwd)


class Counters:
    """What the service has counted since this was made."""

    def __init__(self, service):
        self._url = service.url
        self._before = self._read()

    def _read(self):
        with Api(self._url) as api:
            return api.metric("sevens_games_finished_total"), api.metric("sevens_moves_total")

    def games_and_moves(self):
        return tuple(now - then for now, then in zip(self._read(), self._before, strict=True))

    def wait_for_play(self):
        eventually(lambda: self.games_and_moves()[1] > 200, seconds=60)
