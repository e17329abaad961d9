"""What presence and quick match cost."""

import asyncio
import time
from contextlib import ExitStack
from functools import partial
from statistics import median

import uvloop

from benchmarks.driver import Connection
from benchmarks.rig import TABLES, Rig, ratio, rig, row
from benchmarks.sockets import Socket, game_on_sockets
from tests.harness.processes import Server

SEATS = 15_000
IDLE_SECONDS = 40
"""Twice the time between a socket's pings."""


def connected_seats(seconds: float, rounds: int) -> None:
    """Every seat of many games with presence has a socket, which only answers pings."""

    async def seat_a_hundred(ours: Rig, host: Connection) -> list[Socket]:
        games = [{"absence_seconds": 60, "auto_deal": True}] * 25
        created = (await host.post("/v1/bulk/games", {"games": games}))["results"]
        seats = [(each["game"]["id"], token) for each in created for token in each["seat_tokens"]]
        return await asyncio.gather(*(Socket.hello(ours.server.port, *seat) for seat in seats))

    async def measure(ours: Rig) -> None:
        host, listening = await Connection.open(ours.server.port), []
        for _ in range(SEATS // 100):
            sockets = await seat_a_hundred(ours, host)
            listening += [asyncio.create_task(socket.keep_listening()) for socket in sockets]
        await asyncio.sleep(6)
        cpu, commands = ours.server.cpu_seconds(), ours.redis_commands()
        await asyncio.sleep(IDLE_SECONDS)
        share = (ours.server.cpu_seconds() - cpu) / IDLE_SECONDS
        rate = (ours.redis_commands() - commands) / IDLE_SECONDS
        if any(task.done() for task in listening):
            raise RuntimeError("A socket was closed.")
        remark = f"{rate:.1f} Redis commands a second"
        row(f"A worker's share of a core for {SEATS:,} connected seats", f"{share:.1%}", remark)

    with rig() as ours:
        uvloop.run(measure(ours))


def presence_moves(seconds: float, rounds: int) -> None:
    """In a match, the cost of arriving and leaving is spread over more moves than in one hand."""
    for name, rules in (("first to 5", {"hands_to_win": 5}), ("one hand", {})):
        plain = partial(game_on_sockets, rules=rules)
        present = partial(plain, absence_seconds=60)
        with rig() as without, rig() as with_presence:
            ratios = []
            for _ in range(rounds):
                before = with_presence.cpu_seconds()
                moves = with_presence.drive(present, TABLES, seconds)
                started = time.monotonic()
                base = without.moves_per_cpu_second(plain, TABLES, seconds)
                time.sleep(max(0, started + 6 - time.monotonic()))  # Until the seats have left.
                ratios.append(base * (with_presence.cpu_seconds() - before) / moves)
        row(f"A move with presence, against a plain one: {name}", "", ratio(ratios))


def quick_match(seconds: float, rounds: int) -> None:
    """Callers all ask at once, half of them at each of two instances."""

    async def burst(servers: list[Server], callers: int, queue: str) -> None:
        connections = [await Connection.open(servers[n % 2].port) for n in range(callers)]
        await asyncio.gather(*(c.post("/v1/quick-match", {"queue": queue}) for c in connections))
        for connection in connections:
            connection.close()

    with ExitStack() as rigs:
        ours = rigs.enter_context(rig())
        servers = [ours.server, rigs.enter_context(rig(redis_url=ours.redis.url)).server]
        for callers in (60, 600, 6000):
            costs = []
            for number in range(min(rounds, 3)):
                before = ours.cpu_seconds() + servers[1].cpu_seconds()
                uvloop.run(burst(servers, callers, f"{callers} {number}"))
                costs.append((ours.cpu_seconds() + servers[1].cpu_seconds() - before) / callers)
            name = f"CPU for each of {callers:,} callers of quick match at once"
            row(name, f"{1000 * median(costs):.1f} ms")


PARTS = connected_seats, presence_moves, quick_match
