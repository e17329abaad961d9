"""Measure users' own bots, in the arena and in a tournament. Needs the `dev` extra, and git."""

import os
import resource
import subprocess
import sys
from collections.abc import Iterator
from contextlib import ExitStack, chdir, contextmanager, suppress
from pathlib import Path
from statistics import mean, median
from tempfile import TemporaryDirectory
from time import perf_counter, sleep

import click
import psutil
from arena import processor, show

from sevens_engine import tournament as tournaments

ROOT = Path(__file__).parents[1]
RELEASE = "95a317c"
BOT = """
def choose(view):
    mine = [card[-1] for card in view["seats"][view["you"]]["cards"]]
    return max(view["legal_moves"]["cards"], key=lambda card: mine.count(card[-1]), default="pass")
"""
TIMER = """
import sys, time
from sevens_engine.arena import run
for line in sys.stdin:
    started = time.process_time()
    seed, games, *table = line.split()
    report = run(table, int(games), seed=seed, compiled=False)
    print(time.process_time() - started, report.mean_turns, flush=True)
"""


@click.group(help=__doc__)
def main() -> None:
    click.echo(f"{processor()}, {os.cpu_count()} cores, Python {sys.version.split()[0]}\n")


@main.command()
@click.option("--games", default=500, show_default=True, help="In each round.")
@click.option("--rounds", default=9, show_default=True)
def own_bot(games: int, rounds: int) -> None:
    """Games a CPU-second, beside release 0.1.0. Medians of alternating rounds of the same games."""
    with folder_of_bots(1) as folder, ExitStack() as stack:
        archive = subprocess.check_output(["git", "archive", RELEASE, "engine"], cwd=ROOT)
        subprocess.run(["tar", "x"], input=archive, check=True)
        timers = [
            stack.enter_context(
                subprocess.Popen(
                    [sys.executable, "-c", TIMER],
                    stdin=subprocess.PIPE,
                    stdout=subprocess.PIPE,
                    text=True,
                    env=os.environ | {"PYTHONPATH": str(source / "engine")},
                )
            )
            for source in (folder, ROOT)
        ]

        def paces(table: list[str], seed: int) -> list[float]:
            answers = []
            for timer in timers:
                assert timer.stdin
                assert timer.stdout
                print(seed, games, *table, file=timer.stdin, flush=True)
                answers.append(timer.stdout.readline().split())
            assert answers[0][1] == answers[1][1], "The two played different games."
            return [games / float(seconds) for seconds, _ in answers]

        mine, built_in = "bot0.py:choose", "sevens_engine.bots:heuristic"
        for label, table in {
            "a simple bot, 3 heuristic": [mine, *["heuristic"] * 3],
            "a simple bot, 3 random": [mine, *["random"] * 3],
            "heuristic by its view, 3 heuristic": [built_in, *["heuristic"] * 3],
            "4 simple bots": [mine] * 4,
        }.items():
            pairs = [paces(table, seed) for seed in range(rounds)]
            released, ours = map(median, zip(*pairs, strict=True))
            ratio = median(ours / released for released, ours in pairs)
            show(label, f"{ours:,.0f}/s, released {released:,.0f}/s: {ratio:.2f}x")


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
