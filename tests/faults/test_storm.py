"""Many games through one fault after another, and then a check of every game's history."""

import random
import sys
import time
from contextlib import contextmanager
from functools import partial

import pytest

from tests.faults.storm import Storm, crash, cut_connections, drop_replies, flush_scripts, outage
from tests.harness.api import Api
from tests.harness.cluster import Cluster
from tests.harness.disk import small_disk
from tests.harness.processes import Redis, Server, eventually
from tests.harness.proxy import Proxy

LONG = 300, 300_000
"""Faults, and moves."""


@contextmanager
def two_instances(**settings):
    with Server(**settings) as one, Server(**settings) as two, Api(one.url) as api:
        yield one, two, api


def run_watching_for_leaks(storm, faults, survivor):
    """The long run. One instance lives through it all, so that a leak in it would show."""
    usage = []

    def note_usage():
        worker = survivor.worker()
        usage.append((worker.memory_info().rss / 2**20, worker.num_threads(), worker.num_fds()))
        print(f"Fault {len(usage)}: {storm.tables.moves.total()} moves", flush=True)

    storm.run(faults, *LONG, note_usage)
    quarter = len(usage) // 4
    early, late = (
        [round(max(each), 1) for each in zip(*part, strict=True)]
        for part in (usage[quarter : 2 * quarter], usage[-quarter:])
    )
    print(f"MiB, threads and open files: {early} in the second quarter, {late} in the last.")
    assert all(after <= 1.1 * before + 5 for before, after in zip(early, late, strict=True))


def test_two_instances_on_redis_lose_nothing(pytestconfig):
    with (
        Redis(appendonly="yes", appendfsync="always") as redis,
        Proxy(redis.port) as proxy,
        two_instances(redis_url=f"redis://127.0.0.1:{proxy.port}") as (one, two, api),
    ):

        def set_memory(limit):
            return lambda: redis.client.config_set("maxmemory", limit)

        faults = [
            partial(crash, one, api),
            partial(outage, api, redis.kill, redis.start, "storage_unavailable"),
            partial(outage, api, redis.freeze, redis.thaw, "storage_unavailable", 2.5),
            partial(outage, api, set_memory(1), set_memory(0), "storage_full", 0.5),
            partial(flush_scripts, redis),
            partial(cut_connections, "pubsub", redis),
            partial(cut_connections, "normal", redis),
            partial(drop_replies, proxy, 20),
        ]
        storm = Storm([one, two], pytestconfig.option.seed, pytestconfig.option.long)
        if pytestconfig.option.long:
            run_watching_for_leaks(storm, faults, two)
        else:
            storm.run(faults, 8, 2400)


def test_two_instances_on_a_cluster_in_failover_lose_nothing(pytestconfig):
    chance = random.Random(pytestconfig.option.seed)
    with (
        Cluster() as cluster,
        Server(redis_url=cluster.url, redis_wait_replicas=1) as one,
        Server(redis_url=cluster.url) as two,
        Api(one.url) as api,
    ):
        storm = Storm([one, two], pytestconfig.option.seed, pytestconfig.option.long)

        def move_the_slots_in_play():
            for history in storm.tables.histories[-6:]:
                cluster.move_slot(history.host.id, lambda: time.sleep(0.02))

        faults = [
            partial(crash, one, api),
            lambda: cluster.kill_and_fail_over(chance.choice(cluster.primaries())),
            lambda: cluster.hand_over_to(chance.choice(cluster.replicas())),
            lambda: chance.choice(cluster.replicas()).restart(),
            move_the_slots_in_play,
            partial(flush_scripts, *cluster.nodes),
            partial(cut_connections, "pubsub", *cluster.nodes),
            partial(cut_connections, "normal", *cluster.nodes),
        ]
        # A second failure in a shard that is still recovering is more than one replica covers.
        faults = [lambda fault=fault: (cluster.settle(), fault()) for fault in faults]
        if pytestconfig.option.long:
            run_watching_for_leaks(storm, faults, two)
        else:
            storm.run(faults, 8, 2400)
    assert storm.tables.failures.keys() == {"no answer", "storage_unavailable"}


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
        storm = Storm([server], pytestconfig.option.seed, pytestconfig.option.long)
        storm.run(faults, *size)
    assert storm.tables.failures.keys() <= {"no answer", "storage_full"}


SABOTEUR = """
from msgspec.structs import replace
from sevens_service.games.requests import GameRequest
apply = GameRequest.apply
GameRequest.apply = lambda request, *rest: apply(replace(request, expected_version=None), *rest)
"""


def test_the_storm_catches_a_broken_version_check(redis_server):
    broken = [sys.executable, "-c", f"{SABOTEUR}\nfrom sevens_cli import main\nmain()"]
    with (
        Server(program=broken, redis_url=redis_server.url) as server,
        pytest.raises(AssertionError, match=r"stale_version|one turn|was lost"),
    ):
        Storm([server], 7).run([lambda: None], 1, 300)
