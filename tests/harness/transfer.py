"""`sevens export` and `sevens import`, run in the test's own process."""

import asyncio
import os
from concurrent.futures import ThreadPoolExecutor

from click.testing import CliRunner

from sevens_cli import main
from sevens_service.settings import Settings
from sevens_service.transfer.importing import import_from
from sevens_service.transfer.tally import Tally
from tests.harness.processes import clean_environment


def _on_a_thread(function, *arguments, **options):
    """This thread may be running a browser's event loop."""
    with ThreadPoolExecutor(1) as thread:
        return thread.submit(function, *arguments, **options).result()


def transfer(command, file, settings, *, exit_code=0):
    """What the command says. Settings are as a `Server` takes them."""
    assert settings.keys() & {"redis_url", "data_dir"}, "the default store is the user's own"
    environment = dict.fromkeys(os.environ) | clean_environment(**settings)
    options = {"env": environment, "catch_exceptions": False}
    done = _on_a_thread(CliRunner().invoke, main, [command, str(file)], **options)
    assert (done.exit_code, done.stdout) == (exit_code, ""), done.stderr
    return done.stderr.strip()


def import_at(now, path, settings):
    """Import as if at another time, in milliseconds. Returns the tally."""
    with path.open("rb") as file:
        tally = Tally()
        _on_a_thread(asyncio.run, import_from(file, Settings(**settings), tally, lambda: now))
    return tally
