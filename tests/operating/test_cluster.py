"""A real cluster of three primaries with replicas, through two instances."""

from contextlib import ExitStack

import pytest

from tests.harness.api import Api, batch_entry, code, events_in, first_legal, ok, parked
from tests.harness.play import play_while_followed
from tests.harness.processes import Server, eventually, free_port
from tests.harness.sockets import Socket


@pytest.fixture(scope="module")
def apis(cluster):
    with ExitStack() as stack:
        settings = {"redis_url": cluster.url, "redis_wait_replicas": 1}
        servers = [stack.enter_context(Server(**settings)) for _ in range(2)]
        yield [stack.enter_context(Api(server.url)) for server in servers]


def test_a_batch_spans_the_shards(cluster, apis):
    hosts = [apis[0].create(auto_deal=True) for _ in range(40)]
    assert len({cluster.primary_of(host.id) for host in hosts}) == 3
    moves = [batch_entry(host, "7D", 1) for host in hosts]
    results = ok(apis[1].post("/v1/moves", json={"moves": moves}))["results"]
    assert [(each["game"]["id"], each["error"]) for each in results] == [
        (h.id, None) for h in hosts
    ]
    hosts[0].play_hand()
    assert ok(hosts[0].rematch())["game"]["status"] == "playing"
    assert hosts[1].delete().status_code == 204


def test_a_notification_stays_on_its_games_shard(cluster, apis):
    host = apis[0].create()
    waiting = parked(apis[1], lambda: host.through(apis[1]).view(wait=30, after=0))

    def subscribed():
        asked = ("PUBSUB", "SHARDCHANNELS", f"*{host.id}*")
        return [node for node in cluster.nodes if node.client.execute_command(*asked)]

    assert eventually(subscribed) == [cluster.primary_of(host.id)]
    ok(host.deal())
    assert waiting.result(10)["version"] == 1
    assert not any(node.client.pubsub_channels(f"*{host.id}*") for node in cluster.nodes)


def test_any_one_of_several_seeds_will_do(cluster):
    url = f"redis+cluster://127.0.0.1:{free_port()},127.0.0.1:{cluster.nodes[4].port}"
    with Server(redis_url=url) as server, Api(server.url) as api:
        play_while_followed(api)


def test_the_rate_limit_is_shared(cluster):
    settings = {"redis_url": cluster.url, "rate_limit": "1/hour"}
    with Server(**settings) as one, Server(**settings) as two, Api(one.url) as a, Api(two.url) as b:
        a.create()
        assert code(b.post("/v1/games")) == "rate_limited"


def test_play_waits_streams_and_sockets_go_on_while_a_slot_moves(cluster, apis):
    host = apis[0].create(key="a key for a game that moves", auto_deal=True)
    spectator = host.spectator().through(apis[1])

    def move_and_hear_of_it():
        view = host.view()
        waiting = parked(apis[1], lambda: spectator.view(wait=30, after=view["version"]))
        ok(host.move(first_legal(view), key=str(view["version"])))
        return waiting

    with spectator.stream() as stream, Socket(host.through(apis[1])) as socket:
        socket.hello()
        for _ in range(3):
            source, waits = cluster.primary_of(host.id), []
            cluster.move_slot(host.id, lambda: waits.append(move_and_hear_of_it()))  # noqa: B023
            assert cluster.primary_of(host.id) is not source
            waits.append(move_and_hear_of_it())
            assert all(wait.result(10) for wait in waits)
            view = socket.view_at(host.view()["version"])
            assert socket.move(first_legal(view))["game"]["version"] == view["version"] + 1
        host.play_hand()
        assert list(events_in(stream)) == host.events()


def test_no_acknowledged_move_is_lost_when_a_primary_is_killed(cluster, apis):
    hosts = [apis[0].create(auto_deal=True) for _ in range(12)]
    victim = cluster.primary_of(hosts[0].id)
    acknowledged = {host.id: [] for host in hosts}
    views = {host.id: host.view() for host in hosts}

    def move(host, api):
        view = views[host.id]
        move, version = first_legal(view), view["version"]
        answer = host.through(api).move(move, key=str(version), expected_version=version)
        if answer.is_success:
            views[host.id] = answer.json()
            acknowledged[host.id].append(move)
        else:
            assert code(answer) == "storage_unavailable"
        return answer.is_success

    with hosts[0].spectator().through(apis[1]).stream() as stream:
        for turn in range(10):
            if turn == 5:
                victim.kill()
                assert not move(hosts[0], apis[0])
                # The promoted replica takes no writes that need a replica until it has one.
                eventually(lambda: len(cluster.primaries()) == 3, seconds=60)
                victim.start()
            for host in hosts:
                eventually(lambda: move(host, apis[turn % 2]), seconds=60)  # noqa: B023
        assert {host.id: host.view()["moves"] for host in hosts} == acknowledged
        cluster.settle()
        hosts[0].play_hand()
        assert list(events_in(stream)) == hosts[0].events()
