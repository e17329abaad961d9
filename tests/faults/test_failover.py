"""A primary that is demoted or dies, and a replica that is away."""

import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.harness.api import Api, code, events_in, ok
from tests.harness.cluster import Cluster
from tests.harness.processes import Redis, Server, eventually, free_port, refusal_to_start
from tests.harness.proxy import Proxy
from tests.harness.sentinel import PASSWORD, SENTINEL_PASSWORD, WatchedPair, is_in_step
from tests.harness.sockets import Socket

PASSING = {"auto_deal": True, "rules": {"voluntary_passes": 10}}


@pytest.fixture
def pair():
    with Redis() as primary, Redis(replicaof=("127.0.0.1", primary.port)) as replica:
        eventually(lambda: is_in_step(primary))
        yield primary, replica


def role_of(redis):
    return redis.client.info("replication")["role"]


def test_an_address_that_follows_the_primary_heals_with_old_connections_open(pair):
    old, new = pair
    with (
        Proxy(old.port) as endpoint,
        Server(redis_url=f"redis://127.0.0.1:{endpoint.port}") as server,
        Api(server.url) as api,
    ):

        def fail_over(primary, replica):
            eventually(lambda: is_in_step(primary))
            primary.client.execute_command("FAILOVER")
            eventually(lambda: role_of(replica) == "master")

        host = api.create(**PASSING)
        with host.stream(after=1) as stream:
            fail_over(old, new)
            assert code(api.get("/readyz")) == code(host.move("7D")) == "storage_unavailable"
            endpoint.upstream_port = new.port
            assert ok(host.move("7D"))["moves"] == ["7D"]

            # This time the first that it hears of the failover is the refusal of a move.
            fail_over(new, old)
            endpoint.upstream_port = old.port
            assert ok(host.move("pass"))["moves"] == ["7D", "pass"]
            ok(api.get("/readyz"))
            host.play_hand()
            assert list(events_in(stream)) == host.events()[1:]
        eventually(lambda: not new.client.client_list("pubsub"))


@pytest.mark.parametrize("fault", ["kill", "freeze"])
def test_the_node_in_a_clusters_url_may_die_before_a_worker_has_used_it(fault):
    with Cluster() as cluster, Server(redis_url=cluster.url) as server, Api(server.url) as api:
        getattr(cluster.nodes[0], fault)()
        eventually(lambda: role_of(cluster.nodes[3]) == "master", seconds=60)
        for _ in ("the first worker", "its replacement"):
            eventually(lambda: all(api.post("/v1/games").is_success for _ in range(30)))
            server.replace_worker()


def test_followers_leave_a_clusters_primary_that_has_become_a_replica(cluster):
    with Server(redis_url=cluster.url) as server, Api(server.url) as api:
        host = api.create(**PASSING)
        old = cluster.primary_of(host.id)
        [new] = [n for n in cluster.replicas() if n.client.info()["master_port"] == old.port]

        def is_followed_on(node):
            return node.client.execute_command("PUBSUB", "SHARDCHANNELS", f"*{host.id}*")

        with Socket(host) as socket:
            socket.hello()
            eventually(lambda: is_followed_on(old))
            cluster.hand_over_to(new)
            cluster.settle()
            assert socket.move("7D")["game"]["moves"] == ["7D"]
            # A replica passes notifications on, but not those that it misses while out of step.
            eventually(lambda: is_followed_on(new) and not is_followed_on(old))


@pytest.mark.parametrize("fault", ["planned", "kill"])
def test_sentinel_names_the_new_primary(fault):
    with (
        WatchedPair() as pair,
        Server(redis_url=pair.url) as one,
        Server(redis_url=pair.url) as two,
        Api(one.url) as api,
        Api(two.url) as other,
    ):
        host = api.create(**PASSING)
        with Socket(host.through(other)) as socket:
            socket.hello()
            ok(host.move("7D"))
            eventually(lambda: is_in_step(pair.primary))
            if fault == "kill":
                pair.primary.kill()
            else:  # The old primary goes on taking writes for some seconds, and must get none.
                pair.sentinel.client.sentinel_failover("games")
            # The instance that only listens finds it too, though nothing has refused it.
            eventually(lambda: pair.replica.client.pubsub_channels(f"*{host.id}*"), seconds=60)
            if fault == "planned":
                eventually(lambda: clients_of_database_1(pair.primary) == 0)
            eventually(lambda: host.move("pass", key="k").is_success)
            assert socket.view_at(3)["moves"] == ["7D", "pass"]

            pair.sentinel.kill()  # The primary that it last named still serves.
            assert host.play_hand()["status"] == "finished"
        assert "hunter2" not in one.output() + two.output()


def clients_of_database_1(redis):
    return sum(client["db"] == "1" for client in redis.client.client_list())


def test_a_sentinel_url_that_is_wrong_is_one_line(tmp_path):
    with WatchedPair() as pair:
        direct = f"redis://:{SENTINEL_PASSWORD}@127.0.0.1:{pair.sentinel.port}"
        for url, said in (
            (pair.url.replace("/games/", "/nothing/"), "no sentinel knows a primary named"),
            (pair.url.replace(SENTINEL_PASSWORD, "hunter2"), "sentinel_password"),
            (pair.url.replace(PASSWORD, "hunter2"), "invalid username-password pair"),
            (pair.url.replace(f":{pair.sentinel.port}", f":{free_port()}"), "no sentinel answers"),
            (direct, "use redis+sentinel://"),
        ):
            assert said in refusal_to_start(tmp_path, redis_url=url)


def test_with_the_replica_dead_writes_fail_in_a_second_and_reads_do_not_wait(pair):
    primary, replica = pair
    with Server(redis_url=primary.url, redis_wait_replicas=1) as server, Api(server.url) as api:
        hosts = [api.create(**PASSING) for _ in range(150)]
        replica.kill()

        def retry(host):
            return [host.move("7D", key="k") for _ in range(3)]

        with ThreadPoolExecutor(150) as pool:
            retries = pool.map(retry, hosts)
            for _ in range(10):
                eventually(lambda: primary.client.info("clients")["blocked_clients"])
                ok(hosts[0].get())
            assert {code(each) for tries in retries for each in tries} == {"storage_unavailable"}
        # By the server's own clock, since 150 threads make the test's a poor one.
        bucket = 'sevens_request_duration_seconds_bucket{le="%s",route="%s"}'
        assert api.metric(bucket % ("1.0", "getGame")) == 10
        assert api.metric('sevens_request_duration_seconds_sum{route="playCard"}') / 450 < 2
        assert api.metric(bucket % ("5.0", "playCard")) == 450

        replica.start()
        eventually(lambda: is_in_step(primary))
        assert ok(hosts[0].move("7D", key="k"))["moves"] == ["7D"]


def test_a_repeat_leaves_a_game_that_was_persisted_as_it_is(pair):
    primary, _ = pair
    with Server(redis_url=primary.url, redis_wait_replicas=1) as server, Api(server.url) as api:
        key = "the key that made this game"
        host = api.create(key, **PASSING)
        view = ok(host.move("7D", key="k"))
        names = primary.client.keys(f"*{host.id}*")
        assert all(map(primary.client.persist, names))
        assert ok(host.move("7D", key="k")) == view
        assert api.create(key, **PASSING).id == host.id
        time.sleep(0.01)
        assert host.view() == view
        assert [primary.client.ttl(name) for name in names] == [-1, -1, -1]
