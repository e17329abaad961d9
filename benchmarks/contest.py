"""Measure users' own bots, in the arena and in a tournament. Needs the `dev` extra."""

import os
import resource
import subprocess
import sys
from collections.abc import Iterator
from contextlib import chdir, contextmanager, suppress
from pathlib import Path
from statistics import mean, median
from tempfile import TemporaryDirectory
from time import perf_counter, sleep

import click
import psutil
from arena import pace, processor, show

from sevens_engine import tournament as tournaments

BOT = """
def choose(view):
    mine = [card[-1] for card in view["seats"][view["you"]]["cards"]]
    return max(view["legal_moves"]["cards"], key=lambda card: mine.count(card[-1]), default="pass")
"""


@click.group(help=__doc__)
def main() -> None:
    click.echo(f"{processor()}, {os.cpu_count()} cores, Python {sys.version.split()[0]}\n")


@main.command()
@click.option("--games", default=500, show_default=True, help="In each round.")
@click.option("--rounds", default=9, show_default=True)
def own_bot(games: int, rounds: int) -> None:
    """Games a CPU-second with bots that take a view. Medians of alternating rounds."""
    mine, built_in = "bot0.py:choose", "sevens_engine.bots:heuristic"
    tables = {
        "a simple bot, 3 heuristic": [mine, *["heuristic"] * 3],
        "a simple bot, 3 random": [mine, *["random"] * 3],
        "heuristic by its view, 3 heuristic": [built_in, *["heuristic"] * 3],
        "4 simple bots": [mine] * 4,
    }
    with folder_of_bots(1):
        paces = [[pace(table, games, False) for table in tables.values()] for _ in range(rounds)]
    for label, rates in zip(tables, zip(*paces, strict=True), strict=True):
        show(label, f"{median(rates):,.0f}/s")


@main.command()
@click.option("--bots", default=30, show_default=True)
@click.option("--deals", default=200, show_default=True)
@click.option("--jobs", default=2, show_default=True)
def tournament(bots: int, deals: int, jobs: int) -> None:
    """`sevens tournament` from start to exit, and its peak memory at a tenth and all the deals."""
    with folder_of_bots(bots):
        for length in (max(deals // 10, 1), deals):
            command = [sys.executable, "-m", "sevens_cli", "tournament", "bot*.py:choose"]
            command += [f"--deals={length}", f"--jobs={jobs}", "--seed=1", f"--out=of-{length}"]
            started, used, peak = perf_counter(), cpu_seconds(), 0.0
            with psutil.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE) as run:
                while run.poll() is None:
                    peak = max(peak, megabytes(run))
                    sleep(0.5)
                assert run.returncode == 0, run.stderr.read().decode()
            clock, cpu = perf_counter() - started, cpu_seconds() - used
            show(
                f"{bots} bots, {length} deals", f"{clock:.0f} s, {cpu:.0f} s of CPU, {peak:.0f} MB"
            )


@main.command()
@click.option("--rounds", default=100, show_default=True)
@click.option("--deals", default=30, show_default=True)
def coverage(rounds: int, deals: int) -> None:
    """How often the interval holds the true rating, 1500, in real games between eight equals."""
    for bot in ("heuristic", "random"):
        covered = []
        for seed in range(rounds):
            with TemporaryDirectory() as folder:
                results = tournaments.run([bot] * 8, folder, deals=deals, seed=seed)
            covered += [row.low <= 1500 <= row.high for row in results.standings]
        show(f"8 {bot}, {deals} deals", f"{mean(covered):.1%} of {len(covered):,} intervals")


@contextmanager
def folder_of_bots(count: int) -> Iterator[Path]:
    """Work in a temporary folder that has `bot0.py` and on."""
    with TemporaryDirectory() as folder, chdir(folder):
        for number in range(count):
            Path(f"bot{number}.py").write_text(BOT)
        yield Path(folder)


def cpu_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def megabytes(process: psutil.Process) -> float:
    """Of a process and its descendants, with shared pages counted once. Linux alone reports it."""
    with suppress(psutil.Error):
        family = [process, *process.children(recursive=True)]
        return sum(each.memory_full_info().pss for each in family) / 1e6
    return 0


if __name__ == "__main__":
    main()
