"""Play through one fault after another, and the faults.

Each fault checks for itself that it took effect, with a request or a counter of its own. Which of
the players' requests meet it is a matter of timing.
"""

import asyncio
import itertools
import random
import time

import aiohttp
import httpx
import pytest
import uvloop

from sevens_service.storage.redis.scripts import COMMIT
from tests.faults.tables import Tables
from tests.harness.api import code
from tests.harness.processes import eventually


class Storm:
    """Tables for each way to play, while the faults come in seeded rounds."""

    def __init__(self, servers, seed, long=False):
        self._urls, self._seed = [server.url for server in servers], seed
        self._tables_a_way, self._batch_size = (3, 24) if long else (1, 3)
        self._is_over = False
        self._struck = 0
        self.tables = None

    def run(self, faults, count, least_moves, after_each=lambda: None):
        """Raises `AssertionError` if a move was lost or doubled, or a waiter was not woken."""
        started = time.monotonic()
        try:
            uvloop.run(self._run(faults, count, least_moves // count, after_each))
        finally:
            tables = self.tables
            print(
                f"\n{tables.moves.total()} moves, {dict(tables.moves)}, in"
                f" {len(tables.histories)} games through {self._struck} faults, in"
                f" {time.monotonic() - started:.0f} s. Failed requests: {dict(tables.failures)}."
                f" Slowest 503: {tables.slowest_503:.1f} s."
            )
        assert tables.moves.total() >= least_moves
        assert tables.moves.keys() == {"HTTP", "batch", "socket"}
        assert tables.slowest_503 < 5

    async def _run(self, *plan):
        async with aiohttp.ClientSession() as session:
            self.tables = Tables(session, self._urls, self._seed, self._batch_size)
            ways = Tables.WAYS * self._tables_a_way
            players = [self._keep_playing(getattr(self.tables, way)) for way in ways]
            await asyncio.gather(self._strike(*plan), *players)
            await self.tables.check()

    async def _keep_playing(self, play):
        while not self._is_over:
            await play()

    async def _strike(self, faults, count, moves_a_fault, after_each):
        chance = random.Random(self._seed)
        rounds = (fault for _ in itertools.count() for fault in chance.sample(faults, len(faults)))
        for fault in itertools.islice(rounds, count):
            # Let play get going again, so that each fault strikes moves under way.
            goal = max(self.tables.moves.total() + 200, (self._struck + 1) * moves_a_fault)
            while self.tables.moves.total() < goal:
                await asyncio.sleep(0.02)
            await asyncio.to_thread(fault)
            self._struck += 1
            after_each()
        self._is_over = True


def crash(server, api):
    server.kill()
    with pytest.raises(httpx.TransportError):
        api.get("/healthz")
    server.start()


def outage(api, begin, end, refusal, seconds=0):
    """Break the store until a write has been refused, and for at least so many seconds."""
    begin()
    until = time.monotonic() + seconds
    try:
        assert code(api.post("/v1/games")) == refusal
        time.sleep(max(0, until - time.monotonic()))
    finally:
        end()


def flush_scripts(*nodes):
    def misses():
        counts = [node.client.info("errorstats").get("errorstat_NOSCRIPT") for node in nodes]
        return sum(each["count"] for each in counts if each)

    before = misses()
    for node in nodes:
        node.client.script_flush()
    eventually(lambda: misses() > before)


def cut_connections(kind, *nodes):
    eventually(lambda: sum(node.client.client_kill_filter(_type=kind) for node in nodes))


def drop_replies(proxy, count):
    goal = proxy.dropped + count
    for _ in range(count):
        proxy.drop_reply_to(COMMIT)
    eventually(lambda: proxy.dropped >= goal)
