"""What waiters cost."""

import asyncio
import time

import uvloop

from benchmarks.driver import Connection, Table, one_game
from benchmarks.rig import Rig, rig, row
from benchmarks.sockets import Socket

WAITERS = 15_000
AT_ONCE = 100


async def new_tables(ours: Rig, count: int) -> list[Table]:
    async def create(share: int) -> list[Table]:
        connection = await Connection.open(ours.server.port)
        tables = [await Table.create(connection) for _ in range(share)]
        connection.close()
        return tables

    shares = await asyncio.gather(*(create(count // AT_ONCE) for _ in range(AT_ONCE)))
    return [table for share in shares for table in share]


async def park(ours: Rig, kind: str, tables: list[Table]) -> list[Connection]:
    """A long poll, a stream or a socket for each table, all being held when this returns."""

    async def open_one(table: Table) -> Connection:
        if kind == "socket":
            socket = await Socket.hello(ours.server.port, table.view["id"])
            await socket.receive_view()
            return socket
        connection = await Connection.open(ours.server.port)
        if kind == "stream":
            connection.send("GET", f"{table.path}/stream")
            await connection.receive_until(b"retry: 1000")
        else:
            connection.send("GET", f"{table.path}?wait=30&after=0")
        return connection

    parked: list[Connection] = []
    for start in range(0, len(tables), AT_ONCE):
        parked += await asyncio.gather(*map(open_one, tables[start : start + AT_ONCE]))
    control = await Connection.open(ours.server.port)
    async with asyncio.timeout(25):
        while True:
            control.send("GET", "/metrics")
            if f"\nsevens_waiters {len(tables)}.0".encode() in await control.receive():
                return parked
            await asyncio.sleep(0.2)


def waiters(seconds: float, rounds: int) -> None:
    """Each waiter has a game of its own, which is the most costly way to hold them."""

    async def time_for_a_move(ours: Rig) -> float:
        connection, started, moves = await Connection.open(ours.server.port), time.monotonic(), 0
        while time.monotonic() < started + 1:
            moves += await one_game(connection)
        connection.close()
        return (time.monotonic() - started) / moves

    async def measure(ours: Rig, kind: str) -> None:
        tables = await new_tables(ours, WAITERS)
        idle = await time_for_a_move(ours)
        memory_before, cpu_before = ours.server.worker().memory_info().rss, ours.cpu_seconds()
        parked = await park(ours, kind, tables)
        cpu = (ours.cpu_seconds() - cpu_before) / WAITERS
        crowded = await time_for_a_move(ours)
        size = (ours.server.worker().memory_info().rss - memory_before) / WAITERS
        remark = f"{1e6 * cpu:.0f} µs to open; a move beside them takes {crowded / idle:.2f}x"
        row(f"Memory for each of {len(parked):,} {kind}s", f"{size / 1000:.0f} kB", remark)

    for kind in ("long poll", "stream", "socket"):
        with rig() as ours:
            uvloop.run(measure(ours, kind))


PARTS = (waiters,)
