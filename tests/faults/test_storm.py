"""Many games through one fault after another, and then a check of every game's history."""

import itertools
import random
import sys
import threading
import time
from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial

import httpx
import pytest

from sevens_service.storage.redis.scripts import COMMIT
from tests.faults.tables import Tables
from tests.harness.api import Api, code
from tests.harness.disk import small_disk
from tests.harness.processes import Redis, Server, eventually
from tests.harness.proxy import Proxy


def storm(apis, faults, seed, least_faults, least_moves, after_each=lambda: None):
    """Play at six tables while the faults come in seeded rounds, each once in a round."""
    tables, chance, calm = Tables(apis, seed), random.Random(seed), threading.Event()

    def keep_playing(play):
        while not calm.is_set():
            play()

    ways = [tables.racing, tables.careless, tables.careless, tables.batched]
    with ThreadPoolExecutor(6) as pool:
        players = [
            pool.submit(keep_playing, way) for way in (*ways, tables.polled, tables.streamed)
        ]
        rounds = (fault for _ in itertools.count() for fault in chance.sample(faults, len(faults)))
        try:
            for count, fault in enumerate(rounds, start=1):
                # Let play get going again, so that each fault strikes moves under way.
                goal = tables.moves() + least_moves // least_faults
                while tables.moves() < goal and not any(player.done() for player in players):
                    time.sleep(0.02)
                fault()
                after_each()
                if count >= least_faults or any(player.done() for player in players):
                    break
        except AssertionError:
            # A player that has failed can be why a fault found no request to affect.
            for player in filter(Future.done, players):
                player.result()
            raise
        finally:
            calm.set()
    for player in players:
        player.result()
    for history in tables.histories:
        history.check()
    print(
        f"\n{tables.moves()} moves in {len(tables.histories)} games through {count} faults."
        f" Failed requests: {dict(tables.failures)}. Slowest 503: {tables.slowest_503:.1f} s."
    )
    assert tables.moves() >= least_moves
    assert tables.slowest_503 < 5
    return tables


# Each fault checks for itself that it took effect, with a request or a counter of its own.
# Which of the players' requests meet it is a matter of timing.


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


def flush_scripts(redis):
    def misses():
        return redis.client.info("errorstats").get("errorstat_NOSCRIPT", {"count": 0})["count"]

    before = misses()
    redis.client.script_flush()
    eventually(lambda: misses() > before)


def cut_subscriptions(redis):
    eventually(lambda: redis.client.client_kill_filter(_type="pubsub"))


def drop_replies(proxy, count):
    goal = proxy.dropped + count
    for _ in range(count):
        proxy.drop_reply_to(COMMIT)
    eventually(lambda: proxy.dropped >= goal)


def test_two_instances_on_redis_lose_nothing(pytestconfig):
    long = pytestconfig.option.long
    with (
        Redis(appendonly="yes", appendfsync="always") as redis,
        Proxy(redis.port) as proxy,
        Server(redis_url=f"redis://127.0.0.1:{proxy.port}") as one,
        Server(redis_url=f"redis://127.0.0.1:{proxy.port}") as two,
        Api(one.url) as first,
        Api(two.url) as second,
    ):

        def set_memory(limit):
            return lambda: redis.client.config_set("maxmemory", limit)

        faults = [
            partial(crash, one, first),
            partial(outage, first, redis.kill, redis.start, "storage_unavailable"),
            partial(outage, second, redis.freeze, redis.thaw, "storage_unavailable", 2.5),
            partial(outage, first, set_memory(1), set_memory(0), "storage_full", 0.5),
            partial(flush_scripts, redis),
            partial(cut_subscriptions, redis),
            partial(drop_replies, proxy, 20),
        ]
        # The second instance lives through the long run, so that a leak in it would show.
        if not long:
            faults.append(partial(crash, two, second))
        usage = []

        def note_usage():
            worker = two.worker()
            usage.append((worker.memory_info().rss / 2**20, worker.num_threads(), worker.num_fds()))

        size = (105, 105_000) if long else (16, 2400)
        tables = storm([first, second], faults, pytestconfig.option.seed, *size, note_usage)

    assert tables.failures.keys() <= {"no answer", "storage_unavailable", "storage_full"}
    if long:
        quarter = len(usage) // 4
        early, late = (
            [round(max(each), 1) for each in zip(*part, strict=True)]
            for part in (usage[quarter : 2 * quarter], usage[-quarter:])
        )
        print(f"MiB, threads and open files: {early} in the second quarter, {late} in the last.")
        assert all(after <= 1.1 * before + 5 for before, after in zip(early, late, strict=True))


def test_one_instance_on_sqlite_loses_nothing(pytestconfig):
    size = (20, 20_000) if pytestconfig.option.long else (4, 800)
    with small_disk() as disk, Server(data_dir=disk.folder) as server, Api(server.url) as api:

        def write_until_refused():
            # Writes go on until the write-ahead log, which is reused, has to grow.
            eventually(lambda: api.post("/v1/games").json().get("code") == "storage_full", 60)
            time.sleep(0.5)

        def fill_the_disk():
            disk.fill()
            write_until_refused()
            crash(server, api)
            write_until_refused()
            disk.empty()

        faults = [partial(crash, server, api), fill_the_disk]
        tables = storm([api], faults, pytestconfig.option.seed, *size)
    assert tables.failures.keys() <= {"no answer", "storage_full"}


SABOTEUR = """
from dataclasses import replace
from sevens_service.games.requests import GameRequest
apply = GameRequest.apply
GameRequest.apply = lambda request, *rest: apply(replace(request, expected_version=None), *rest)
"""


def test_the_storm_catches_a_broken_version_check(redis_server):
    broken = [sys.executable, "-c", f"{SABOTEUR}\nfrom sevens_cli import main\nmain()"]
    with (
        Server(program=broken, redis_url=redis_server.url) as server,
        Api(server.url) as api,
        pytest.raises(AssertionError, match=r"stale_version|one turn|was lost"),
    ):
        storm([api], [lambda: None], 7, 1, 300)
