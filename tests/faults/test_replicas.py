"""With no setting, a write waits for the replicas that are linked, and no longer than it must."""

import time
from concurrent.futures import ThreadPoolExecutor
from threading import Event

import pytest

from tests.harness.api import Api, first_legal, ok
from tests.harness.processes import Redis, Server, eventually
from tests.harness.proxy import Proxy
from tests.harness.sentinel import WatchedPair, is_in_step


def waits_for(primary, write):
    """How many replicas a write waits for, by the commands that Redis sees."""
    with primary.client.monitor() as monitor:
        write()
        primary.client.echo("done")
        commands = iter(lambda: monitor.next_command()["command"], "ECHO done")
        return max((int(each.split()[1]) for each in commands if each[:5] == "WAIT "), default=0)


@pytest.mark.parametrize(("setting", "survives"), [("", True), ("0", False)])
def test_an_acknowledged_move_survives_a_failover_to_a_distant_replica(setting, survives):
    with (
        Redis() as primary,
        Proxy(primary.port) as link,
        Proxy(primary.port) as endpoint,
        Server(
            redis_url=f"redis://127.0.0.1:{endpoint.port}", redis_wait_replicas=setting
        ) as server,
        Api(server.url) as api,
    ):
        host = api.create(auto_deal=True)
        with Redis(replicaof=("127.0.0.1", link.port)) as replica:  # It joins after the start.
            eventually(lambda: is_in_step(primary))
            eventually(lambda: bool(waits_for(primary, api.create)) == survives)
            link.delay = 0.1 if survives else 60
            ok(host.move("7D"))
            replica.client.replicaof("NO", "ONE")
            primary.kill()
            endpoint.upstream_port = replica.port
            assert host.view()["moves"] == ["7D"] * survives
            assert host.play_hand()["status"] == "finished"


@pytest.mark.parametrize(("fault", "repair"), [("kill", "start"), ("freeze", "thaw")])
def test_a_replica_that_is_gone_or_stuck_is_left_behind_until_it_catches_up(fault, repair):
    with (
        Redis() as primary,
        Redis(replicaof=("127.0.0.1", primary.port)),
        Redis(replicaof=("127.0.0.1", primary.port)) as failing,
        Server(redis_url=primary.url) as server,
        Api(server.url) as api,
    ):
        eventually(lambda: waits_for(primary, api.create) == 2)
        getattr(failing, fault)()
        api.create()
        for _ in range(4):
            time.sleep(0.11)  # So that the replicas are counted again.
            assert waits_for(primary, api.create) <= 1
        eventually(lambda: waits_for(primary, api.create) == 1)
        getattr(failing, repair)()
        eventually(lambda: waits_for(primary, api.create) == 2)


def test_no_acknowledged_move_is_lost_while_sentinel_leaves_the_old_primary_writable():
    with WatchedPair() as pair, Server(redis_url=pair.url) as server, Api(server.url) as api:
        acknowledged, is_over = {}, Event()

        def play():
            while not is_over.wait(0.02):
                if (made := api.post("/v1/games", json={"auto_deal": True})).is_success:
                    acknowledged[host := api.host_of(made.json())] = 1
                    if host.move(first_legal(made.json()["game"])).is_success:
                        acknowledged[host] = 2

        with ThreadPoolExecutor(1) as pool:
            playing = pool.submit(play)
            try:
                eventually(lambda: acknowledged)
                pair.sentinel.client.sentinel_failover("games")
                eventually(
                    lambda: "cmdstat_evalsha" in pair.replica.client.info("commandstats"), 60
                )
            finally:
                is_over.set()
            playing.result()
        assert all(host.view()["version"] >= version for host, version in acknowledged.items())
