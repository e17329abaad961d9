"""One fault at a time, and what a caller must see during it and after."""

import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from sevens_service.storage.redis.scripts import COMMIT
from tests.harness.api import Api, batch_entry, code, events_in, ok, parked
from tests.harness.disk import small_disk
from tests.harness.in_process import FakeClock, in_process
from tests.harness.processes import Redis, Server, eventually, refusal_to_start
from tests.harness.proxy import Proxy
from tests.harness.sockets import Socket


@pytest.fixture
def redis():
    with Redis(appendonly="yes", appendfsync="always") as redis:
        yield redis


@pytest.fixture
def proxy(redis):
    with Proxy(redis.port) as proxy:
        yield proxy


@pytest.fixture
def api(proxy):
    with Server(redis_url=f"redis://127.0.0.1:{proxy.port}") as server, Api(server.url) as api:
        yield api


@pytest.fixture
def host(api):
    """Of a game in which a pass made twice would be legal twice."""
    host = api.create(auto_deal=True, rules={"voluntary_passes": 10})
    ok(host.move("7D"))
    return host


@pytest.mark.parametrize(("fault", "repair"), [("kill", "start"), ("freeze", "thaw")])
def test_while_redis_is_away_every_request_is_told_within_5_seconds(
    redis, api, host, fault, repair
):
    def refused(send):
        started = time.monotonic()
        response = send()
        return code(response), response.headers["Retry-After"], time.monotonic() - started < 5

    other = api.create(auto_deal=True)  # A refused write may still arrive, and must not be ours.
    requests = [
        host.get,
        lambda: host.get(wait=30, after=9),
        lambda: host.get("/stream"),
        lambda: host.move("pass", key="k"),
        lambda: api.post("/v1/games"),
        lambda: api.post("/v1/moves", json={"moves": [batch_entry(other, "7D", 1)]}),
        lambda: api.get("/readyz"),
    ]
    with host.stream(after=2) as stream, ThreadPoolExecutor(70) as pool:
        waiting = parked(api, lambda: host.get(wait=30, after=2))
        getattr(redis, fault)()
        answers = pool.map(refused, requests * 10)
        ok(api.get("/healthz"))
        assert set(answers) == {("storage_unavailable", "1", True)}
        assert code(waiting.result(15)) == "storage_unavailable"

        getattr(redis, repair)()
        ok(api.get("/readyz"))
        assert ok(host.move("pass", key="k"))["moves"] == ["7D", "pass"]
        assert next(events_in(stream))["type"] == "passed"


def test_an_event_source_is_told_to_retry_where_others_get_a_503(redis):
    with Server(redis_url=redis.url, max_waiters=0) as server, Api(server.url) as api:
        host = api.create()
        for refusal in ("too_many_waiters", "storage_unavailable"):
            assert code(host.get("/stream")) == refusal
            with host.stream({"Accept": "text/event-stream"}) as stream:
                assert (stream.status_code, stream.read()) == (200, b"retry: 1000\n\n")
            redis.kill()


def test_a_socket_outlasts_an_outage_and_a_new_one_is_told_to_try_later(redis, host):
    with Socket(host) as socket:
        socket.hello(after=2)
        redis.kill()
        assert socket.move("pass", key="k")["error"]["code"] == "storage_unavailable"
        with Socket(host) as late:
            late.send(type="hello")
            assert late.ending() == ("storage_unavailable", 1013)
        redis.start()
        assert socket.move("pass", key="k")["game"]["moves"] == ["7D", "pass"]


@pytest.mark.parametrize("moves_since", [0, 1])
def test_a_store_that_goes_back_to_an_earlier_version_closes_sockets_with_1012(
    redis, proxy, api, host, moves_since
):
    """Even if other moves have brought the game to the same version again."""
    redis.client.save()
    with Socket(host) as socket, host.stream(after=3) as stream:
        socket.hello()
        assert socket.move("pass")["game"]["version"] == 3
        with Redis(dir=redis.folder, appendonly="no") as restored:
            with in_process(FakeClock(), redis_url=restored.url) as elsewhere:
                for _ in range(moves_since):
                    ok(host.through(elsewhere).change_seat(0, new_token=True))
            proxy.upstream_port = restored.port
            redis.kill()
            assert socket.ending() == (None, 1012)
            assert list(events_in(stream)) == []
            with Socket(host) as again:
                assert again.hello()["game"]["moves"] == ["7D"]


def fail_to_save(redis):
    (redis.folder / "dump.rdb").mkdir()  # So that no snapshot can take its place.
    redis.client.config_set("save", "3600 1")
    redis.client.bgsave()
    eventually(lambda: redis.client.info("persistence")["rdb_last_bgsave_status"] == "err")
    return lambda: redis.client.config_set("save", "")


def lack_replicas(redis):
    redis.client.config_set("min-replicas-to-write", 1)
    return lambda: redis.client.config_set("min-replicas-to-write", 0)


@pytest.mark.parametrize("fault", [fail_to_save, lack_replicas])
def test_a_redis_that_refuses_writes_is_not_ready(tmp_path, redis, api, host, fault):
    repair = fault(redis)
    assert code(api.get("/readyz")) == code(host.move("pass")) == "storage_unavailable"
    assert host.view()["moves"] == ["7D"]
    cure = "its disk" if fault is fail_to_save else "min-replicas-to-write"
    assert cure in refusal_to_start(tmp_path, redis_url=redis.url)
    repair()
    ok(api.get("/readyz"))
    ok(host.move("pass"))


def test_a_rate_counter_that_was_persisted_still_ends_its_window(redis):
    with Server(redis_url=redis.url, rate_limit="1/hour") as server, Api(server.url) as api:
        api.create()
        [counter] = redis.client.keys("sevens:rate:3600:*")
        assert redis.client.persist(counter)
        assert code(api.post("/v1/games")) == "rate_limited"
        assert 0 < redis.client.ttl(counter) <= 3600


def test_two_servers_on_one_sqlite_folder_wake_each_others_waiters(tmp_path):
    with (
        Server(data_dir=tmp_path) as one,
        Server(data_dir=tmp_path) as two,
        Api(one.url) as api,
        Api(two.url) as other,
    ):
        host = api.create()
        there = host.through(other)
        with there.stream() as stream, Socket(there) as socket:
            socket.hello()
            waiting = parked(other, lambda: there.view(wait=30, after=0))
            ok(host.deal())
            assert waiting.result(2)["version"] == socket.receive(2)["game"]["version"] == 1
            assert next(events_in(stream))["type"] == "dealt"
            host.delete()
            assert socket.ending() == ("game_not_found", 4404)


def test_flushed_scripts_are_sent_again(redis, host):
    redis.client.script_flush()
    assert ok(host.move("pass", key="k"))["moves"] == ["7D", "pass"]


@pytest.mark.parametrize("fault", ["cut", "restart"])
def test_a_move_made_while_the_subscription_is_down_still_wakes(redis, api, host, fault):
    waiting = parked(api, lambda: host.view(wait=30, after=2))
    eventually(lambda: redis.client.pubsub_channels(f"*{host.id}*"))
    if fault == "cut":
        assert redis.client.client_kill_filter(_type="pubsub") == 1
    else:
        redis.restart()
    ok(host.move("pass"))
    assert waiting.result(10)["version"] == 3


@pytest.mark.parametrize("key", [None, "k"])
def test_a_commit_whose_reply_is_lost_applies_once(proxy, host, key):
    proxy.drop_reply_to(COMMIT)
    assert ok(host.move("pass", key=key))["moves"] == host.view()["moves"] == ["7D", "pass"]
    assert proxy.dropped == 1


def test_a_lost_reply_that_another_write_overtakes_is_not_tried_again(proxy, host):
    proxy.drop_reply_to(COMMIT, meanwhile=lambda: ok(host.change_seat(0, name="North")))
    assert code(host.move("pass")) == "storage_unavailable"
    assert host.view()["moves"] == ["7D", "pass"]


def test_a_batch_whose_reply_is_lost_applies_once_and_says_which_move_is_in_doubt(proxy, api):
    hosts = [api.create(auto_deal=True) for _ in range(3)]
    proxy.drop_reply_to(COMMIT, meanwhile=lambda: ok(hosts[1].change_seat(0, name="North")))
    moves = [batch_entry(host, "7D", 1) for host in hosts]
    results = ok(api.post("/v1/moves", json={"moves": moves}))["results"]
    errors = [result["error"] and result["error"]["code"] for result in results]
    assert (errors, proxy.dropped) == ([None, "storage_unavailable", None], 1)
    assert [host.view()["moves"] for host in hosts] == [["7D"]] * 3


def test_a_full_redis_refuses_writes_and_serves_reads(redis, api, host):
    timed, doomed = api.create(auto_deal=True, turn_seconds=1), api.create()
    redis.client.config_set("maxmemory", 1)
    before, keys = timed.view(), redis.client.dbsize()
    for refused in (api.post("/v1/games"), host.move("pass", key="k")):
        assert (code(refused), refused.headers["Retry-After"]) == ("storage_full", "5")
    assert redis.client.dbsize() == keys
    assert len(host.events()) == 2
    assert timed.view(wait=1.5, after=before["version"]) == before
    ok(api.get("/readyz"))
    assert doomed.delete().status_code == 204

    redis.client.config_set("maxmemory", 0)
    assert ok(host.move("pass", key="k"))["moves"] == ["7D", "pass"]
    assert timed.view()["version"] > before["version"]


def test_a_full_disk_refuses_writes_and_serves_reads():
    with small_disk() as disk, Server(data_dir=disk.folder) as server, Api(server.url) as api:
        host = api.create(auto_deal=True)
        disk.fill()
        assert code(api.post("/v1/games")) == code(host.move("7D")) == "storage_full"
        assert (host.view()["version"], len(host.events())) == (1, 1)
        server.restart()
        assert host.view()["version"] == 1
        disk.empty()
        assert host.play_hand()["status"] == "finished"


@pytest.mark.parametrize(
    ("damage", "said"),
    [
        (lambda value: value[:-1], "damaged"),
        (lambda value: value[:40] + bytes([value[40] ^ 1]) + value[41:], "damaged"),
        (lambda value: b"", "damaged"),
        (lambda value: b"\x03" + value[1:], "format 3"),
    ],
)
def test_a_game_that_cannot_be_read_is_never_overwritten(redis, api, damage, said):
    key = "the key that made this game"
    host = api.create(key, auto_deal=True)
    name = f"sevens:{{{host.id}}}"
    good = redis.client.get(name)
    redis.client.set(name, damage(good))
    moved = host.move("7D", expected_version=1)
    again = api.post("/v1/games", json={"auto_deal": True}, headers={"Idempotency-Key": key})
    for refused in (moved, host.get(), host.delete(), again):
        assert (code(refused), said in refused.text) == ("game_unreadable", True)
    assert redis.client.get(name) == damage(good)
    redis.client.set(name, good)
    ok(host.move("7D"))


def test_a_timer_that_meets_a_damaged_game_is_logged_and_runs_once_it_is_mended(redis):
    with Server(redis_url=redis.url) as server, Api(server.url) as api:
        host = api.create(auto_deal=True, turn_seconds=2)
        name = f"sevens:{{{host.id}}}"
        good = redis.client.set(name, b"\2damaged", get=True)
        eventually(lambda: '"queue":"timers","code":"game_unreadable"' in server.output())
        redis.client.set(name, good)
        eventually(lambda: redis.client.get(name) != good)


def test_a_damaged_game_does_not_stop_the_rest_of_its_batch(redis, api):
    hosts = [api.create(auto_deal=True) for _ in range(3)]
    redis.client.set(f"sevens:{{{hosts[1].id}}}:log", b"not a list")
    moves = [batch_entry(host, "7D", 1) for host in hosts]
    results = ok(api.post("/v1/moves", json={"moves": moves}))["results"]
    assert [each["error"] and each["error"]["code"] for each in results] == [
        None,
        "game_unreadable",
        None,
    ]
    assert [host.view()["version"] for host in hosts] == [2, 1, 2]


@pytest.mark.parametrize(
    "damage",
    [
        lambda client, log: client.lpop(log),
        lambda client, log: client.lset(log, 1, b"junk"),
        lambda client, log: client.lpush(log, client.rpop(log)),
        lambda client, log: client.set(log, b"not a list"),
    ],
)
def test_a_damaged_log_is_an_error_and_never_a_wrong_history(redis, host, damage):
    damage(redis.client, f"sevens:{{{host.id}}}:log")
    assert code(host.get("/events")) == code(host.get("/record")) == "game_unreadable"
