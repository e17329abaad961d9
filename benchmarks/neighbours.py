"""Whether one caller, inside every limit, can hold up another app that is playing."""

import asyncio
import socket
import struct
import time
from collections.abc import Awaitable, Callable
from concurrent.futures import ProcessPoolExecutor
from contextlib import suppress
from datetime import datetime
from multiprocessing import get_context
from typing import Any

import msgspec
import uvloop

from benchmarks.driver import Connection, Json, Table
from benchmarks.rig import Rig, rig, row
from benchmarks.sockets import Socket

APPS = "[noisy]\nkeys = ['noisy']\n[quiet]\nkeys = ['quiet']\n"
FIFTY_HANDS = {"rules": {"hands_to_play": 50, "leftover_points": "pips"}, "auto_deal": True}
LONG_MATCH = FIFTY_HANDS | {"seats": [{"bot": "random"}] * 4}
EXPERTS = FIFTY_HANDS | {"seats": [{"bot": "expert"}] * 2}

Noise = Callable[[Rig], Awaitable[Any]]
"""One round of a caller's work. It is repeated while the other app plays."""


async def connect(ours: Rig, api_key: str = "noisy") -> Socket:
    connection = await Socket.open(ours.server.port)
    connection.api_key = api_key
    return connection


async def at_once(
    ours: Rig, copies: int, method: str, path: str, body: Json | None = None, token: str = ""
) -> None:
    """Send copies of a request on connections that are already open, and read every answer."""
    callers = [await connect(ours, "noisy" if body else "") for _ in range(copies)]
    try:
        for caller in callers:
            caller.send(method, path, body, token)
        await asyncio.gather(*(caller.receive() for caller in callers))
    finally:
        for caller in callers:
            Connection.close(caller)


async def flood_a_socket(ours: Rig, frame: bytes) -> None:
    caller = await connect(ours)
    await caller.upgrade(f"{(await Table.create(caller)).path}/socket")
    caller.send_message({"type": "hello"})
    try:
        await asyncio.gather(caller.keep_sending(frame * 1000), caller.keep_reading())
    finally:
        Connection.close(caller)


async def invalid_messages(ours: Rig) -> None:
    await flood_a_socket(ours, struct.pack("!BBI", 0x81, 0x80 | 2, 0) + b"{}")


async def pings(ours: Rig) -> None:
    await flood_a_socket(ours, struct.pack("!BBI", 0x89, 0x80, 0))


async def pipelined_requests(ours: Rig) -> None:
    caller = await connect(ours)
    requests = b"GET /v1/games/x HTTP/1.1\r\nHost: x\r\n\r\n" * 1000
    await asyncio.gather(caller.keep_sending(requests), caller.keep_reading())


async def expert_matches(ours: Rig) -> None:
    await at_once(ours, 300, "POST", "/v1/games", EXPERTS)


async def expert_matches_and_hanging_up(ours: Rig) -> None:
    with suppress(TimeoutError):
        await asyncio.wait_for(expert_matches(ours), 1)


async def of_a_long_match(ours: Rig, method: str, route: str, body: Json | None = None) -> None:
    table = await Table.create(await connect(ours), **LONG_MATCH)
    await at_once(ours, 200, method, table.path + route, body, table.token if body else "")


async def records(ours: Rig) -> None:
    await of_a_long_match(ours, "GET", "/record")


async def pages_of_events(ours: Rig) -> None:
    await of_a_long_match(ours, "GET", "/events?limit=1000")


async def forks(ours: Rig) -> None:
    await of_a_long_match(ours, "POST", "/fork", {"at_version": None})


async def bulk_creations(ours: Rig) -> None:
    games = [{"seats": [{"bot": "heuristic"}] * 4, "auto_deal": True}] * 500
    await at_once(ours, 2, "POST", "/v1/bulk/games", {"games": games})


async def bulk_records_and_lists(ours: Rig) -> None:
    games = [LONG_MATCH | {"rules": {"hands_to_win": 2}}] * 200
    created = await (await connect(ours)).post("/v1/bulk/games", {"games": games})
    ids = [each["game"]["id"] for each in created["results"]]
    await at_once(ours, 5, "POST", "/v1/bulk/records", {"game_ids": ids})
    callers = [await connect(ours) for _ in range(50)]
    for caller in callers:
        caller.send("GET", "/v1/games?limit=200")
    await asyncio.gather(*(caller.receive() for caller in callers))


async def spectators(ours: Rig) -> None:
    host = await connect(ours)
    table = await Table.create(host, auto_deal=True)
    watchers = [await connect(ours) for _ in range(2000)]
    for watcher in watchers:
        watcher.send("GET", f"{table.path}/stream")
        await watcher.receive_until(b"retry:")
    await table.play_hand(host)
    for watcher in watchers:
        Connection.close(watcher)


NOISES: list[Noise] = [
    invalid_messages,
    pings,
    pipelined_requests,
    expert_matches,
    expert_matches_and_hanging_up,
    records,
    pages_of_events,
    forks,
    bulk_creations,
    bulk_records_and_lists,
    spectators,
]


def slowest_move(port: int, seconds: float, options: Json) -> float:
    """The other app plays. It has a process, so the noisy caller's own work is not in its times."""

    async def play() -> float:
        player, slowest, stop = await Connection.open(port), 0.0, time.monotonic() + seconds
        while time.monotonic() < stop:
            player.api_key = "quiet"
            table = await Table.create(player, auto_deal=True, **options)
            player.api_key = ""
            while table.view["status"] == "playing" and time.monotonic() < stop:
                await asyncio.sleep(0.02)
                started = time.monotonic()
                await table.move(player)
                slowest = max(slowest, time.monotonic() - started)
        return slowest

    return uvloop.run(play())


def neighbours(seconds: float, rounds: int) -> None:
    async def measure(ours: Rig, noise: Noise) -> list[float]:
        async def keep_going() -> None:
            while True:
                await noise(ours)

        noisy = asyncio.create_task(keep_going())
        plays = [
            asyncio.wrap_future(players.submit(slowest_move, ours.server.port, seconds, options))
            for options in ({}, {"seats": [{}, {"bot": "expert"}]})
        ]
        slowest = await asyncio.gather(*plays)
        if noisy.done():
            noisy.result()
        noisy.cancel()
        return slowest

    players = ProcessPoolExecutor(2, get_context("spawn"))
    for store, noises in (("Redis", NOISES), ("SQLite", [bulk_creations, records])):
        for noise in noises:
            with rig(apps=APPS, **({"redis_url": ""} if store == "SQLite" else {})) as ours:
                plain, against_expert = uvloop.run(measure(ours, noise))
            name = f"Slowest move beside {noise.__name__.replace('_', ' ')}, {store}"
            row(name, f"{1000 * plain:.0f} ms", f"against expert {1000 * against_expert:.0f} ms")


def timers(seconds: float, rounds: int) -> None:
    """One app has 5,000 unwatched games on a 2 s clock, and another has one on a 1 s clock."""

    async def moves_so_far(caller: Connection) -> float:
        caller.send("GET", "/metrics")
        return float((await caller.receive()).partition(b"\nsevens_moves_total ")[2].split()[0])

    async def measure(ours: Rig) -> None:
        noisy, quiet = await connect(ours), await connect(ours, "quiet")
        game = {"auto_deal": True, "turn_seconds": 2, "rules": {"hands_to_win": 10}}
        for _ in range(10):
            await noisy.post("/v1/bulk/games", {"games": [game] * 500})
        await asyncio.sleep(2)
        table = await Table.create(quiet, auto_deal=True, turn_seconds=1)
        key = f"sevens:{{{table.view['id']}}}:log"
        first = datetime.fromisoformat(table.view["turn_deadline"]).timestamp()
        moves, cpu, lateness = await moves_so_far(noisy), ours.cpu_seconds(), 0.0
        for turn in range(int(2 * seconds)):
            while ours.redis.client.llen(key) < turn + 2:  # A request would run the timer itself.
                await asyncio.sleep(0.01)
            lateness = max(lateness, time.time() - first - turn)
        rate = (await moves_so_far(noisy) - moves) / (ours.cpu_seconds() - cpu)
        row("Time-outs a CPU-second", f"{rate:,.0f}", f"the other app's were {lateness:.2f} s late")

    with rig(apps=APPS) as ours:
        uvloop.run(measure(ours))


def unread(seconds: float, rounds: int) -> None:
    """300 callers follow a long match from its start, and read nothing."""
    hello = msgspec.json.encode({"type": "hello", "after": 0})
    upgrade = (
        "Upgrade: websocket\r\nConnection: Upgrade\r\nSec-WebSocket-Version: 13\r\n"
        "Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n"
    )
    kinds = {
        "stream": ("", b""),
        "socket": (upgrade, struct.pack("!BBI", 0x81, 0x80 | len(hello), 0) + hello),
        "record": ("", b""),
        "events?limit=1000": ("", b""),
    }

    async def create(ours: Rig) -> Table:
        return await Table.create(await connect(ours), **LONG_MATCH)

    for route, (headers, message) in kinds.items():
        with rig(apps=APPS) as ours:
            head = f"GET {uvloop.run(create(ours)).path}/{route} HTTP/1.1\r\nHost: x\r\n{headers}"
            before, callers = ours.server.worker().memory_info().rss, []
            for _ in range(300):
                callers.append(caller := socket.socket())
                caller.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 2048)
                caller.setsockopt(socket.IPPROTO_TCP, socket.TCP_MAXSEG, 536)
                caller.connect(("127.0.0.1", ours.server.port))
                caller.sendall(f"{head}\r\n".encode() + message)
            cpu = -1.0
            while ours.cpu_seconds() > cpu + 0.02:
                cpu = ours.cpu_seconds()
                time.sleep(0.5)
            size = (ours.server.worker().memory_info().rss - before) / len(callers)
            for caller in callers:
                caller.close()
        row(f"Memory for a caller who does not read its {route}", f"{size / 1000:.0f} kB")


def idle(seconds: float, rounds: int) -> None:
    hooked = APPS + f"webhook_url = 'http://127.0.0.1:9'\nwebhook_secrets = ['whsec_{'A' * 32}']"
    with rig(apps=hooked) as ours:
        time.sleep(2)
        before = ours.redis_commands()
        time.sleep(30)
        sent = ours.redis_commands() - before - 1
    row("Redis commands a second from an idle worker", f"{sent / 30:.1f}")


PARTS = neighbours, timers, unread, idle
