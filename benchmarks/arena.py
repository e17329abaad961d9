"""Measure the arena and the built-in bots. Needs the `fast` and `dev` extras, and gcc."""

import json
import os
import platform
import resource
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path
from statistics import mean, median, quantiles
from tempfile import TemporaryDirectory
from time import process_time

import click
import psutil

from sevens_engine import HouseRules, Match, bots
from sevens_engine.arena import run
from sevens_engine.bots.solver import MAX_POSITIONS, Solver
from sevens_engine.cards import PACK, names, parse_cards

LIMIT = Path(__file__).parent / "peers" / "limit.c"
HARD_HAND = parse_cards(
    "2C 3C 6C 7C 8C 9C 10C KC AD 6D 7D 8D JD KD 3H 5H 6H 7H 8H QH KH AS 5S 6S 7S QS".split()  # noqa: SIM905
)
"""Found by swapping cards whenever that made the search longer. It all but reaches the cap."""


@click.group(help=__doc__)
def main() -> None:
    click.echo(f"{processor()}, {os.cpu_count()} cores, Python {platform.python_version()}\n")


@main.command()
@click.option("--games", default=3_000_000, show_default=True, help="In each compiled round.")
@click.option("--rounds", default=5, show_default=True)
def speed(games: int, rounds: int) -> None:
    """Games a second, beside a C program that does nothing else. Medians of alternating rounds."""
    with TemporaryDirectory() as folder:
        limit = Path(folder) / "limit"
        try:
            subprocess.run(["gcc", "-O2", "-march=native", "-o", limit, LIMIT], check=True)
        except (OSError, subprocess.CalledProcessError) as error:
            raise click.ClickException(f"limit.c needs gcc and x86-64 with BMI2: {error}") from None
        for players in (2, 4, 6):
            pairs = [
                (limit_pace(limit, players, games), pace(["random"] * players, games))
                for _ in range(rounds)
            ]
            theirs, ours = map(median, zip(*pairs, strict=True))
            ratio = median(ours / theirs for theirs, ours in pairs)
            show(f"{players} random", f"{ours:,.0f}/s, limit.c {theirs:,.0f}/s: {ratio:.2f}x")

    def seconds(jobs: int) -> float:
        return run(["random"] * 4, games, seed=1, jobs=jobs, compiled=True).seconds

    busy = psutil.cpu_percent(interval=1)
    gains = [seconds(1) / seconds(2) for _ in range(rounds)]
    show(
        "two jobs to one, by the clock",
        f"{median(gains):.2f}x ({min(gains):.2f} to {max(gains):.2f}), machine {busy:.0f}% busy",
    )

    click.echo()
    for table, compiled_games, plain_games in (
        (["random"] * 4, games, 20_000),
        (["heuristic"] * 4, games // 2, 10_000),
        (["expert", *["heuristic"] * 3], 50_000, 1_000),
        (["expert", "heuristic"], 1_000, 300),
    ):
        fast, plain = pace(table, compiled_games), pace(table, plain_games, compiled=False)
        show(f"{table[0]} at {len(table)}", f"compiled {fast:,.0f}/s, plain {plain:,.0f}/s")

    click.echo()
    for length in (games // 30, games * 10):
        show(f"peak memory, {length:,} games", f"{peak_megabytes(length):.0f} MB")


@main.command()
@click.option("--games", default=600_000, show_default=True, help="A fiftieth for two players.")
@click.option("--seed", default="strength", show_default=True)
@click.option("--jobs", default=os.cpu_count(), show_default=True)
@click.option("--voluntary-passes", default=0, show_default=True)
def strength(games: int, seed: str, jobs: int, voluntary_passes: int) -> None:
    """One bot's win rate against copies of another, with its 95% interval."""
    rules = HouseRules(voluntary_passes=voluntary_passes)
    for bot, opponent in (("heuristic", "random"), ("expert", "random"), ("expert", "heuristic")):
        for players in range(2, 7):
            table = [bot, *[opponent] * (players - 1)]
            length = max(1, games // 50) if players == 2 else games
            result = run(table, length, seed=seed, jobs=jobs, rules=rules).results[0]
            show(
                f"{bot} v {players - 1} {opponent}",
                f"{result.win_rate:.2%} ({result.low:.2%} to {result.high:.2%})",
            )


@main.command()
@click.option("--matches", default=10, show_default=True, help="At each table size.")
@click.option("--deals", default=2_000, show_default=True, help="For the size of the search.")
def expert(matches: int, deals: int) -> None:
    """What `expert` costs in plain Python, called as the service calls it. All CPU time."""
    for players in range(2, 7):
        decisions: list[float] = []
        rules = HouseRules(hands_to_win=10)
        costs = [
            play_out(Match.new(players, rules=rules, seed=f"cost-{number}"), decisions.append)
            for number in range(matches)
        ]
        show(
            f"{players} experts, first to 10",
            f"at worst {max(costs):.2f} s; a choice takes {1000 * mean(decisions):.2f} ms, "
            f"and {1000 * quantiles(decisions, n=100)[-1]:.2f} ms at the 99th percentile",
        )

    hard = Match.new(2, seed="hard")
    hard.deal([names(HARD_HAND), names(PACK ^ HARD_HAND)])
    show("a deal built to be hard", f"{play_out(hard):.2f} s")

    sizes = sorted(positions_searched(f"size-{number}") for number in range(deals))
    show(
        f"positions a hand, {deals:,} deals",
        f"median {median(sizes):,.0f}, 99th percentile {sizes[deals * 99 // 100]:,}, "
        f"most {sizes[-1]:,}, cap {MAX_POSITIONS:,}",
    )


def play_out(match: Match, note_choice: Callable[[float], None] = lambda seconds: None) -> float:
    """Finish a match between experts, and return its cost. A forced move is not a choice."""
    started = process_time()
    while match.status != "finished":
        if match.turn is None:
            match.deal()
        has_choice, asked = len(match.legal_moves()) > 1, process_time()
        move = bots.choose("expert", match)
        if has_choice:
            note_choice(process_time() - asked)
        match.apply(move)
    return process_time() - started


def positions_searched(seed: str) -> int:
    match = Match.new(2, seed=seed)
    play_out(match)
    hand = match.finished_hands[0]
    dealt = hand.as_dealt()
    solver = Solver((dealt[hand.opener], dealt[1 - hand.opener]))
    solver.winning_card(hand.history)
    return solver.positions


def pace(table: list[str], games: int, compiled: bool = True) -> float:
    """Games a second of CPU time, on one core, once compiled."""
    run(table, 1, seed=0, compiled=compiled)
    started = process_time()
    run(table, games, seed=1, compiled=compiled)
    return games / (process_time() - started)


def limit_pace(limit: Path, players: int, games: int) -> float:
    def used() -> float:
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return usage.ru_utime + usage.ru_stime

    started = used()
    printed = subprocess.check_output([limit, str(players), str(games), "1"])
    return float(json.loads(printed)["games"]) / (used() - started)


def peak_megabytes(games: int) -> float:
    """Of a new process that plays this many games. Linux alone reports it so."""
    code = (
        "from sevens_engine.arena import run\n"
        f"run(['random'] * 4, {games}, compiled=True)\n"
        "print(open('/proc/self/status').read().split('VmHWM:')[1].split()[0])"
    )
    return int(subprocess.check_output([sys.executable, "-c", code])) / 1024


def processor() -> str:
    info = Path("/proc/cpuinfo")
    lines = info.read_text().splitlines() if info.exists() else []
    models = (line.partition(": ")[2] for line in lines if line.startswith("model name"))
    return next(models, platform.machine())


def show(what: str, figures: str) -> None:
    click.echo(f"{what:<36}{figures}")


if __name__ == "__main__":
    main()
