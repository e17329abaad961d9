"""Many games through one fault after another, and then a check of every game's history."""

import itertools
import random
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from sevens_service.storage.redis.scripts import COMMIT
from tests.faults.tables import Tables
from tests.harness.api import Api
from tests.harness.disk import small_disk
from tests.harness.processes import Redis, Server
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


def for_a_while(seconds, begin, end):
    def fault():
        begin()
        time.sleep(seconds)
        end()

    return fault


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
            one.restart,
            redis.restart,
            for_a_while(2.5, redis.freeze, redis.thaw),
            for_a_while(0.5, set_memory(1), set_memory(0)),
            redis.client.script_flush,
            lambda: redis.client.client_kill_filter(_type="pubsub"),
            lambda: [proxy.drop_reply_to(COMMIT) for _ in range(20)],
        ]
        # The second instance lives through the long run, so that a leak in it would show.
        if not long:
            faults.append(two.restart)
        usage = []

        def note_usage():
            worker = two.worker()
            usage.append((worker.memory_info().rss / 2**20, worker.num_threads(), worker.num_fds()))

        size = (105, 105_000) if long else (16, 2400)
        tables = storm([first, second], faults, pytestconfig.option.seed, *size, note_usage)

    assert proxy.dropped >= 20
    assert tables.failures.keys() == {"no answer", "storage_unavailable", "storage_full"}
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

        def fill_the_disk():
            # Writes go on until the write-ahead log, which is reused, has to grow.
            disk.fill()
            time.sleep(1)
            server.restart()
            time.sleep(1)
            disk.empty()

        tables = storm([api], [server.restart, fill_the_disk], pytestconfig.option.seed, *size)
    assert "no answer" in tables.failures


SABOTEUR = """
from dataclasses import replace
import sevens_service.games.repository as repository
apply = repository._apply
repository._apply = lambda request, *rest: apply(replace(request, expected_version=None), *rest)
"""


def test_the_storm_catches_a_broken_version_check(redis_server):
    broken = [sys.executable, "-c", f"{SABOTEUR}\nfrom sevens_cli import main\nmain()"]
    with (
        Server(program=broken, redis_url=redis_server.url) as server,
        Api(server.url) as api,
        pytest.raises(AssertionError, match=r"stale_version|one turn|was lost"),
    ):
        storm([api], [lambda: None], 7, 1, 300)
