"""A cluster that is short of a shard, has only one, or is migrating a slot."""

from uuid import uuid4

import pytest

from tests.harness.api import Api, code, events_in, first_legal, ok, parked
from tests.harness.cluster import Cluster, ask, name_of, one_node_cluster
from tests.harness.processes import Redis, Server, eventually, free_port


def test_it_is_ready_while_any_shard_is():
    with (
        Cluster(replicas=False, cluster_require_full_coverage="no") as cluster,
        Server(redis_url=cluster.url) as server,
        Api(server.url) as api,
    ):
        hosts = [api.create(auto_deal=True) for _ in range(30)]
        host_on = {cluster.primary_of(host.id): host for host in hosts}
        for node in cluster.nodes:
            node.freeze()
            ok(api.get("/readyz"))
            node.thaw()
        down, *others = cluster.nodes
        down.kill()
        eventually(lambda: b"master,fail " in ask(others[0], "NODES"))
        assert code(host_on[down].move("7D")) == "storage_unavailable"
        for node in others:
            ok(api.get("/readyz"))
            ok(host_on[node].move("7D"))
        for node in others:
            node.kill()
        assert code(api.get("/readyz")) == "storage_unavailable"


@pytest.mark.parametrize("joins", ["just before the start", "after the start"])
def test_the_replica_of_a_clusters_only_shard_is_found_after_a_failover(joins):
    def join():
        ask(replica, "MEET", "127.0.0.1", primary.port, primary.options["cluster_port"])
        eventually(lambda: name_of(primary) in ask(replica, "NODES"))
        ask(replica, "REPLICATE", name_of(primary))
        eventually(lambda: b"slave" in ask(primary, "NODES"))

    def searches():
        return primary.client.info("commandstats")["cmdstat_cluster|slots"]["calls"]

    with (
        one_node_cluster() as primary,
        Redis(cluster_enabled="yes", cluster_port=free_port()) as replica,
    ):
        if joins == "just before the start":
            join()
        url = f"redis+cluster://127.0.0.1:{primary.port}"
        with Server(redis_url=url) as server, Api(server.url) as api:
            host = api.create(auto_deal=True)
            if joins == "after the start":
                join()
                before = searches()
                eventually(lambda: searches() > before)
            eventually(lambda: replica.client.dbsize() >= 3)
            primary.kill()
            ask(replica, "FAILOVER", "TAKEOVER")
            eventually(lambda: host.move("7D", key="k").is_success)
            ok(api.get("/readyz"))


@pytest.fixture(scope="module")
def apis(cluster):
    with (
        Server(redis_url=cluster.url) as one,
        Server(redis_url=cluster.url) as two,
        Api(one.url) as api,
        Api(two.url) as other,
    ):
        yield api, other


@pytest.mark.parametrize("with_key", [False, True], ids=["no key", "its first key"])
@pytest.mark.parametrize("step", [0, 1], ids=["before its keys move", "after its keys move"])
def test_a_game_with_no_event_and_no_key_is_played_while_its_slot_migrates(
    cluster, apis, step, with_key
):
    host = apis[0].create()
    spectator = host.spectator().through(apis[1])

    def play():
        waiting = parked(apis[1], lambda: spectator.view(wait=30, after=0))
        view = ok(host.deal(key=with_key and "deal"))
        assert waiting.result(10)["version"] == 1
        ok(host.through(apis[1]).move(first_legal(view), key=with_key and "move"))
        assert [event["type"] for event in host.events()] == ["dealt", "played"]

    steps = iter([play, lambda: None][:: 1 - 2 * step])
    with spectator.stream() as stream:
        cluster.move_slot(host.id, lambda: next(steps)())
        host.play_hand()
        assert list(events_in(stream)) == host.events()


def test_a_game_is_deleted_and_created_while_its_slot_migrates(cluster, apis):
    host = apis[0].create(key := str(uuid4()))

    def replace():
        assert apis[0].create(key).delete().status_code == 204
        assert code(host.get()) == "game_not_found"
        assert ok(apis[0].create(key).deal())["id"] == host.id

    cluster.move_slot(host.id, replace)
    assert len(host.spectator().events()) == 1


def test_a_new_servers_start_restarts_no_clock_on_any_shard():
    with (
        Cluster(replicas=False) as cluster,
        Server(redis_url=cluster.url) as server,
        Api(server.url) as api,
    ):
        hosts = [api.create(auto_deal=True, turn_seconds=1) for _ in range(12)]
        eventually(lambda: all(len(host.events()) > 1 for host in hosts))
        assert {host.events()[1]["type"] for host in hosts} == {"played"}


def test_a_timer_is_set_while_the_slots_of_its_empty_queue_migrate():
    with Cluster(replicas=False) as cluster, Server(redis_url=cluster.url) as server:
        for shard in range(8):
            cluster.begin_migration(f"timers:{shard}")
        with Api(server.url) as api:
            host = api.create(auto_deal=True, turn_seconds=1)
            eventually(lambda: api.metric("sevens_moves_total"))
            assert host.events()[1]["timed_out"]
