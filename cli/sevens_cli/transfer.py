"""`sevens export` and `sevens import`"""

import asyncio
import os
import stat
import sys
import tempfile
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO, cast

import click

from sevens_cli.flags import store_options
from sevens_cli.text import counted
from sevens_engine.text import printable
from sevens_service.runtime.tuning import tune_interpreter
from sevens_service.transfer.tally import Tally

PROGRESS_SECONDS = 0.2
LOGGED_PROGRESS_SECONDS = 10
"""Where standard error is no terminal, each report takes a line."""


@click.command("export")
@click.argument("file", type=click.Path(dir_okay=False, allow_dash=True, path_type=Path))
@store_options
def export_command(file: Path, **flags: str | None) -> None:
    """Write every game, result and erasure to FILE.

    It finds the store and the archive as `sevens serve` does, and the service may be running. The
    file holds every hand and every token, so only its owner can read it. - is standard output.

    \b
    Examples:
      sevens export backup.jsonl
      sevens export backup.jsonl --redis-url redis://localhost:6379
      (umask 077; sevens export - | gzip > backup.jsonl.gz)
    """
    from sevens_service.settings import Settings
    from sevens_service.transfer.exporting import export_to

    with _reported("Exported", file) as tally, _output(file) as output:
        asyncio.run(export_to(output, Settings.load(flags), tally))


@click.command("import")
@click.argument("file", type=click.File("rb"))
@store_options
def import_command(file: BinaryIO, **flags: str | None) -> None:
    """Add the games, results and erasures in FILE, which `sevens export` wrote.

    It finds the store and the archive as `sevens serve` does. It is safe to repeat: it never
    replaces a game with an earlier version, or brings back an erased user. - is standard input.

    \b
    Examples:
      sevens import backup.jsonl
      sevens export - | sevens import - --redis-url redis://localhost:6379
    """
    from sevens_service.settings import Settings
    from sevens_service.transfer.importing import import_from

    with _reported("Imported", file.name) as tally:
        asyncio.run(import_from(file, Settings.load(flags), tally))


@contextmanager
def _reported(verb: str, file: Path | str) -> Iterator[Tally]:
    """Show progress on standard error, and then the counts, or why it stopped."""
    from sevens_service.settings import StartupError
    from sevens_service.transfer.lines import TransferError

    tune_interpreter()
    tally = Tally()
    try:
        with _progress(tally):
            yield tally
    except (TransferError, StartupError) as error:
        kept = f" Before that, it imported {_done(tally)}." * (verb == "Imported")
        message = f"{error}{kept if tally.games or tally.results else ''}"
        raise click.ClickException(printable(message)) from None
    except OSError as error:
        raise click.ClickException(printable(f"Cannot use {file}: {error.strerror}.")) from None
    finally:
        for warning in tally.warnings:
            click.echo(f"Warning: {warning}", err=True)
    summary = f"{verb} {_done(tally)}."
    if tally.games_present or tally.results_present:
        present = _games_and_results(tally.games_present, tally.results_present)
        summary += f" Already there: {present}."
    if tally.games_expired:
        summary += f" Expired since the export: {counted(tally.games_expired, 'game')}."
    click.echo(summary, err=True)


@contextmanager
def _progress(tally: Tally) -> Iterator[None]:
    is_over, is_terminal = threading.Event(), sys.stderr.isatty()
    clear = "\r\033[K" * is_terminal

    def show() -> None:
        while not is_over.wait(PROGRESS_SECONDS if is_terminal else LOGGED_PROGRESS_SECONDS):
            games = tally.games + tally.games_present + tally.games_expired
            counts = _games_and_results(games, tally.results + tally.results_present)
            click.echo(f"{clear}So far: {counts}", err=True, nl=not is_terminal)

    (thread := threading.Thread(target=show)).start()
    try:
        yield
    finally:
        is_over.set()
        thread.join()
        click.echo(clear, err=True, nl=False)


def _done(tally: Tally) -> str:
    games, results = counted(tally.games, "game"), counted(tally.results, "result")
    return f"{games}, {results} and {counted(tally.erasures, 'erasure')}"


def _games_and_results(games: int, results: int) -> str:
    return f"{counted(games, 'game')} and {counted(results, 'result')}"


@contextmanager
def _output(path: Path) -> Iterator[BinaryIO]:
    """A file takes its name only once it is whole, so a failure leaves the last backup as it is."""
    from sevens_service.transfer.lines import HEADER_BYTES, format_of

    if str(path) == "-" or (path.exists() and not path.is_file()):  # Such as a named pipe.
        with click.open_file(path, "wb") as stream:
            with suppress(OSError):  # A shell's > makes a file that others can read.
                if stat.S_ISREG(os.fstat(stream.fileno()).st_mode):
                    os.chmod(stream.fileno(), 0o600)  # noqa: PTH101
            yield cast(BinaryIO, stream)
            stream.flush()
        return
    if (path := path.resolve()).exists():
        with path.open("rb") as old:
            if (line := old.readline(HEADER_BYTES)) and not format_of(line):
                raise click.ClickException(f"{path} is not an export, so it is not replaced.")
    descriptor, partial = tempfile.mkstemp(".part", f"{path.name}.", path.parent)
    try:
        with os.fdopen(descriptor, "wb") as file:
            yield file
            file.flush()
            os.fsync(descriptor)
        Path(partial).replace(path)
    finally:
        Path(partial).unlink(missing_ok=True)
