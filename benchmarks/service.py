"""The service beside boardgame.io and an empty Flask route, in one run. Linux, with two cores.

What is measured runs on core 0, Redis included, and whatever drives it runs on core 1.
"""

import argparse
import asyncio
import json
import os
import resource
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from statistics import median
from typing import Any, NamedTuple

from benchmarks.driver import (
    Connection,
    Play,
    Table,
    drive,
    empty_requests,
    hundred_games,
    hundred_games_in_bulk,
    one_game,
)
from tests.harness.processes import Redis, Server, free_port

HERE = Path(__file__).parent
TABLES = 8
"""Connections at once: as many as the tables that the peer's driver plays at."""


class Rig(NamedTuple):
    """A server and its Redis."""

    server: Any
    redis: Any

    def cpu_seconds(self) -> float:
        return float(self.server.cpu_seconds() + self.redis.cpu_seconds())

    def moves_a_cpu_second(self, play: Play, connections: int, seconds: float) -> float:
        before = self.cpu_seconds()
        return drive(self.server.port, play, connections, seconds) / (self.cpu_seconds() - before)


@contextmanager
def rig(**settings: Any) -> Iterator[Rig]:
    """The service with its default settings, logs and metrics included."""
    with ExitStack() as programs:
        os.sched_setaffinity(0, {0})
        redis = programs.enter_context(Redis())
        server = programs.enter_context(Server(redis_url=redis.url, **settings))
        os.sched_setaffinity(0, {1})
        yield Rig(server, redis)


def row(measure: str, figure: str, remark: str = "") -> None:
    print(f"{measure:<52}{figure:>10}  {remark}", flush=True)


def peer(seconds: float) -> float:
    bench = ["bash", str(HERE / "peers/boardgame-io/bench.sh"), str(seconds)]
    printed = subprocess.check_output(bench, env=os.environ | {"PORT": str(free_port())})
    return float(json.loads(printed.splitlines()[-1])["moves_per_cpu_second"])


def speed(seconds: float, rounds: int) -> None:
    """Rounds take turns, so that a busy moment on the machine falls on all alike."""
    with rig() as ours, rig(program=[sys.executable, HERE / "empty_route.py"]) as empty:
        contenders: dict[str, Callable[[], float]] = {
            "boardgame.io": lambda: peer(seconds),
            "one a request": lambda: ours.moves_a_cpu_second(one_game, TABLES, seconds),
            "in batches of 100": lambda: ours.moves_a_cpu_second(hundred_games, TABLES, seconds),
            "batches, bulk creation": lambda: ours.moves_a_cpu_second(
                hundred_games_in_bulk, TABLES, seconds
            ),
            "an empty Flask route": lambda: empty.moves_a_cpu_second(
                empty_requests, TABLES, seconds
            ),
        }
        drive(ours.server.port, one_game, TABLES, 1)
        results = [[measure() for measure in contenders.values()] for _ in range(rounds)]
        for place, name in enumerate(contenders):
            ratios = sorted(result[place] / result[0] for result in results)
            spread = f"{median(ratios):.2f}x the peer ({ratios[0]:.2f} to {ratios[-1]:.2f})"
            rate = median(result[place] for result in results)
            row(f"Moves a CPU-second, {name}", f"{rate:,.0f}", spread if place else "")

        before = ours.redis.cpu_seconds()
        moves = drive(ours.server.port, one_game, TABLES, seconds)
        spent = ours.redis.cpu_seconds() - before
        row("Redis's own CPU for a move, one a request", f"{1e6 * spent / moves:.0f} µs")


def memory(seconds: float, rounds: int) -> None:
    with rig() as ours:

        def usage() -> tuple[int, int]:
            games = sum(1 for _ in ours.redis.client.scan_iter("sevens:{*}", count=1000))
            used = ours.redis.client.info("memory")
            return games, used["used_memory"] - used["mem_clients_normal"]

        drive(ours.server.port, one_game, TABLES, 2)
        games_before, bytes_before = usage()
        drive(ours.server.port, one_game, TABLES, seconds * rounds)
        games, used = usage()
        each = (used - bytes_before) / (games - games_before)
        row("Redis memory for a finished game, keys remembered", f"{each:,.0f} B")


def long_match(seconds: float, rounds: int) -> None:
    async def at_hand(number: int, connection: Connection) -> Table:
        table = await Table.create(connection, rules={"hands_to_win": 10})
        while table.view["hand_number"] < number:
            await table.play_hand(connection)
            if table.view["status"] == "finished":
                return await at_hand(number, connection)
            await table.deal(connection)
        return table

    async def cpu_for_a_move(hand: int, ours: Rig) -> float:
        connections = [await Connection.open(ours.server.port) for _ in range(TABLES)]

        async def prepare(connection: Connection) -> list[Table]:
            return [await at_hand(hand, connection) for _ in range(6)]

        tables = await asyncio.gather(*map(prepare, connections))

        async def play(connection: Connection, its_tables: list[Table]) -> int:
            return sum([await table.play_hand(connection) for table in its_tables])

        before = ours.cpu_seconds()
        moves = sum(await asyncio.gather(*map(play, connections, tables)))
        for connection in connections:
            connection.close()
        return (ours.cpu_seconds() - before) / moves

    with rig() as ours:
        ratios = [
            asyncio.run(cpu_for_a_move(15, ours)) / asyncio.run(cpu_for_a_move(1, ours))
            for _ in range(rounds)
        ]
    row("A move in the 15th hand, against one in the first", f"{median(ratios):.2f}x")


def many_games(seconds: float, rounds: int) -> None:
    def fill(ours: Rig, games: int) -> None:
        """With copies of one finished game."""
        drive(ours.server.port, one_game, 1, 0)
        keys = ours.redis.client.keys("sevens:{*")
        with ours.redis.client.pipeline(transaction=False) as pipeline:
            for number in range(games):
                for key in keys:
                    pipeline.copy(key, b"sevens:{%022d}%b" % (number, key.partition(b"}")[2]))
                if number % 1000 == 999:
                    pipeline.execute()

    def moves_a_second(ours: Rig) -> float:
        started = time.monotonic()
        return drive(ours.server.port, one_game, TABLES, seconds) / (time.monotonic() - started)

    with rig() as few, rig() as many:
        fill(few, 10_000)
        fill(many, 100_000)
        ratios = [moves_a_second(many) / moves_a_second(few) for _ in range(rounds)]
    row("Moves a second, 100,000 games stored against 10,000", f"{median(ratios):.2f}x")


def waiters(seconds: float, rounds: int) -> None:
    count = 2000

    async def time_for_a_move(ours: Rig) -> float:
        connection, started, moves = await Connection.open(ours.server.port), time.monotonic(), 0
        while time.monotonic() < started + min(seconds, 5):
            moves += await one_game(connection)
        connection.close()
        return (time.monotonic() - started) / moves

    async def measure(ours: Rig) -> tuple[float, float, float, float]:
        idle = await time_for_a_move(ours)
        control = await Connection.open(ours.server.port)
        tables = [await Table.create(control) for _ in range(count)]
        memory_before, cpu_before = ours.server.worker().memory_info().rss, ours.cpu_seconds()
        parked = [await Connection.open(ours.server.port) for _ in tables]
        for connection, table in zip(parked, tables, strict=True):
            connection.send("GET", f"{table.path}?wait=30&after=0")
        while len(ours.redis.client.pubsub_channels()) < count:
            await asyncio.sleep(0.2)
        await asyncio.sleep(1)
        parking = ours.cpu_seconds() - cpu_before
        grown = ours.server.worker().memory_info().rss - memory_before
        crowded = await time_for_a_move(ours)
        cpu_before = ours.cpu_seconds()
        for connection, table in zip(parked, tables, strict=True):
            await table.deal(control)
            await connection.receive()
            connection.close()
        control.close()
        return (
            crowded / idle,
            grown / count,
            parking / count,
            (ours.cpu_seconds() - cpu_before) / count,
        )

    results = []
    for _ in range(rounds):
        with rig() as ours:
            results.append(asyncio.run(measure(ours)))
    slowdown, size, parking, waking = map(median, zip(*results, strict=True))
    row("A move's time beside 2,000 waiters, against idle", f"{slowdown:.2f}x")
    row("A worker's memory for a waiter", f"{size / 1000:.0f} kB")
    row("CPU to park a waiter, on a new thread", f"{1e6 * parking:.0f} µs")
    row("CPU for a deal and the waiter that it wakes", f"{1e6 * waking:.0f} µs")


PARTS = {part.__name__: part for part in (speed, memory, long_match, many_games, waiters)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=PARTS)
    parser.add_argument("--seconds", type=float, default=6, help="for each measurement")
    parser.add_argument("--rounds", type=int, default=5, help="the median is reported")
    options = parser.parse_args()
    _, most_files = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (min(most_files, 10_000), most_files))
    for name in [options.only] if options.only else PARTS:
        PARTS[name](options.seconds, options.rounds)


if __name__ == "__main__":
    main()
