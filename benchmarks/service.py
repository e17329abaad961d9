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
from itertools import pairwise
from pathlib import Path
from statistics import mean, median

from benchmarks import apps, archive, live, neighbours, people, routes, season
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
from benchmarks.rig import TABLES, Rig, ratio, rig, row
from benchmarks.sockets import game_on_sockets
from tests.harness.processes import free_port

HERE = Path(__file__).parent


def peer(seconds: float) -> float:
    bench = ["bash", str(HERE / "peers/boardgame-io/bench.sh"), str(seconds)]
    printed = subprocess.check_output(
        bench, env=os.environ | {"PORT": str(free_port()), "TABLES": str(TABLES)}
    )
    return float(json.loads(printed.splitlines()[-1])["moves_per_cpu_second"])


def speed(seconds: float, rounds: int) -> None:
    """The machine's speed drifts, so each round is set against the peer's runs on either side."""
    with (
        rig() as ours,
        rig(workers=2) as two,
        rig(program=[sys.executable, HERE / "empty_route.py"]) as empty,
    ):
        contenders: dict[str, tuple[Rig, Play]] = {
            "four seats on sockets": (ours, game_on_sockets),
            "the same, two workers": (two, game_on_sockets),
            "the host, one a request": (ours, one_game),
            "the host, two workers": (two, one_game),
            "in batches of 100": (ours, hundred_games),
            "batches, with bulk creation": (ours, hundred_games_in_bulk),
            "an empty Flask route": (empty, empty_requests),
        }
        for each in (ours, two):
            drive(each.server.port, game_on_sockets, TABLES, 1)
        peers = [peer(seconds)]
        rates: dict[str, list[float]] = {name: [] for name in contenders}
        for _ in range(rounds):
            for name, (server, play) in contenders.items():
                rates[name].append(server.moves_per_cpu_second(play, TABLES, seconds))
            peers.append(peer(seconds))
        row("Moves a CPU-second, boardgame.io", f"{median(peers):,.0f}")
        around = [mean(pair) for pair in pairwise(peers)]
        for name, own in rates.items():
            against = ratio([rate / theirs for rate, theirs in zip(own, around, strict=True)])
            row(f"Moves a CPU-second, {name}", f"{median(own):,.0f}", against)

        before = ours.redis.cpu_seconds()
        moves = drive(ours.server.port, game_on_sockets, TABLES, seconds)
        spent = ours.redis.cpu_seconds() - before
        row("Redis's own CPU for a move on sockets", f"{1e6 * spent / moves:.0f} µs")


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
            return [await at_hand(hand, connection) for _ in range(3)]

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


OTHERS = live, apps, neighbours, people, routes, archive, season
PARTS = {
    part.__name__: part
    for part in (speed, memory, long_match, many_games, *(p for m in OTHERS for p in m.PARTS))
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=PARTS, nargs="+")
    parser.add_argument("--seconds", type=float, default=4, help="for each measurement")
    parser.add_argument("--rounds", type=int, default=9, help="the median is reported")
    options = parser.parse_args()
    _, most_files = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (min(most_files, 20_000), most_files))
    for name in options.only or PARTS:
        PARTS[name](options.seconds, options.rounds)


if __name__ == "__main__":
    main()
