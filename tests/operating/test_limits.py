"""Each limit in docs/limits.md, on a server whose memory is capped."""

import resource
import socket
from contextlib import suppress

import psutil
import pytest

from sevens_service.runtime.listener import RESERVED_FILES
from tests.harness.api import Api, batch_entry, code, ok, parked
from tests.harness.connections import connect, status_on
from tests.harness.formats import store_in_format_1
from tests.harness.in_process import FakeClock, in_process
from tests.harness.processes import SEVENS, Redis, Server, eventually

MEMORY_CAP = 400 * 2**20
BODY = 256 * 1024


@pytest.fixture(scope="module")
def capped(redis_server):
    with Server(redis_url=redis_server.url, max_waiters=3) as server:
        server.worker().rlimit(psutil.RLIMIT_DATA, (MEMORY_CAP, MEMORY_CAP))
        yield server


@pytest.fixture
def api(capped):
    """Whatever a test sends must cost the worker little, and leave it running."""
    worker, spent = capped.worker(), capped.cpu_seconds()
    with Api(capped.url) as api:
        yield api
        ok(api.get("/healthz"))
    assert capped.worker() == worker
    assert capped.cpu_seconds() - spent < 2


def test_a_body_may_be_256_kib(api):
    ok(api.post("/v1/games", content=b"{}".ljust(BODY)))
    assert code(api.post("/v1/games", content=b"{}".ljust(BODY + 1))) == "body_too_large"
    assert code(api.post("/v1/games", content=iter([b"{}".ljust(BODY), b" "]))) == "body_too_large"


def test_a_huge_body_is_refused_before_it_is_sent(api, capped):
    with connect(
        capped, f"POST /v1/games HTTP/1.1\r\nHost: x\r\nContent-Length: {10**12}\r\n\r\n"
    ) as sender:
        assert status_on(sender) == 413


def test_a_chunked_body_with_no_end_is_cut_off(api, capped):
    chunk, sent = b"100000\r\n" + b" " * 0x100000 + b"\r\n", 0
    with connect(
        capped, "POST /v1/games HTTP/1.1\r\nHost: x\r\nTransfer-Encoding: chunked\r\n\r\n"
    ) as sender:
        with suppress(ConnectionError):
            while sent < 2 * MEMORY_CAP:
                sender.sendall(chunk)
                sent += len(chunk)
        assert sent < MEMORY_CAP / 4
        assert status_on(sender) == 413


def test_a_body_that_is_cut_short_makes_no_game(api, capped):
    before = api.metric("sevens_games_started_total")
    with connect(
        capped, "POST /v1/games HTTP/1.1\r\nHost: x\r\nContent-Length: 13\r\n\r\n"
    ) as sender:
        sender.shutdown(socket.SHUT_WR)
        sender.recv(1000)
    eventually(lambda: "malformed_json" in capped.output())
    ok(api.get("/readyz"))
    assert api.metric("sevens_games_started_total") == before


@pytest.mark.parametrize("opening", ["[", '{"a":'])
def test_nesting(api, opening):
    refused = api.post("/v1/games", content=opening * (BODY // len(opening)))
    assert (code(refused), "nested" in refused.text) == ("malformed_json", True)


def test_refused_bodies_are_not_kept(capped):
    before = capped.worker().memory_info().rss
    with Api(capped.url) as api:
        for _ in range(500):
            assert code(api.post("/v1/games", json={"seed": "x" * 250_000})) == "invalid_request"
    assert capped.worker().memory_info().rss - before < 50 * 2**20


def test_a_client_is_told_when_a_refusal_ends_its_connection(api):
    assert api.post("/nowhere", content=b"{}").headers["Connection"] == "close"
    assert "Connection" not in api.post("/v1/games", content=b"[").headers


def test_a_flood_of_wrong_fields_gets_a_short_answer(api):
    refused = api.post("/v1/games", json=dict.fromkeys(range(20_000), 0))
    assert len(refused.json()["errors"]) == 20


@pytest.mark.parametrize(
    "headers",
    [f"X: {'x' * 200_000}\r\n", "X: x\r\n" * 101, f"X: {'x' * 700}\r\n" * 95],
    ids=["size", "count", "small fields"],
)
def test_headers(api, capped, headers):
    with connect(capped, f"GET /healthz HTTP/1.1\r\nHost: x\r\n{headers}\r\n") as sender:
        assert status_on(sender) == 431


def test_headers_may_come_to_64_kib_and_are_refused_there_even_if_they_never_end(api, capped):
    head = "GET /healthz HTTP/1.1\r\nHost: x\r\n" + f"X: {'x' * 700}\r\n" * 92
    with connect(capped, f"{head}\r\n") as sender:
        assert status_on(sender) == 200
        sender.sendall(f"{head}Y: {'y' * 700}\r\n".encode())
        assert status_on(sender) == 431


def test_a_worker_takes_20000_connections_and_the_next_waits_its_turn(pytestconfig, many_sockets):
    # Or as many as its limit on open files allows, which is lowered unless the run is long.
    files = resource.getrlimit(resource.RLIMIT_NOFILE)[0] if pytestconfig.option.long else 2200
    room = min(20_000, files - RESERVED_FILES)
    request = "GET /healthz HTTP/1.1\r\nHost: x\r\n\r\n"
    program = SEVENS if pytestconfig.option.long else ["prlimit", f"--nofile={files}", *SEVENS]
    with Server(program=program, timeouts={"header": 300}) as server:
        for taken in range(0, room, 1000):  # In rounds that the listen queue can hold.
            for _ in range(min(room - taken, 1000) - 1):
                many_sockets(server, "")
            last = many_sockets(server, request)
            assert status_on(last) == 200
        late = many_sockets(server, request)
        late.settimeout(0.3)
        with pytest.raises(TimeoutError):
            late.recv(100)
        last.close()
        late.settimeout(20)
        assert status_on(late) == 200


@pytest.mark.parametrize(
    ("at_limit", "past_it"),
    [
        ({"seats": [{"name": "七" * 40}, {}]}, {"seats": [{"name": "x" * 41}, {}]}),
        ({"seats": [{}] * 6}, {"seats": [{}] * 50_000}),
        ({"seed": "七" * 128}, {"seed": "x" * 129}),
        ({"metadata": dict.fromkeys(range(20), "")}, {"metadata": dict.fromkeys(range(21), "")}),
        ({"metadata": {"ab": "é" * 1023}}, {"metadata": {"abc": "é" * 1023}}),
        ({"turn_seconds": 604_800}, {"turn_seconds": 604_801}),
        ({"rules": {"hands_to_win": 10}}, {"rules": {"hands_to_win": 11}}),
        ({"rules": {"voluntary_passes": 10}}, {"rules": {"voluntary_passes": 11}}),
    ],
)
def test_options(api, at_limit, past_it):
    ok(api.post("/v1/games", json=at_limit))
    assert code(api.post("/v1/games", json=past_it)) == "invalid_request"


def test_keys_pages_and_waits(api):
    host = api.create()
    assert code(host.deal(key="k" * 256)) == "invalid_request"
    assert code(host.deal(hands=[["7D"] * 40_000])) == "invalid_request"
    ok(host.deal(key="k" * 255))
    ok(host.get("/events", limit=1000, wait=30))
    for query in ({"limit": 1001}, {"limit": 0}, {"wait": 30.5}, {"wait": "nan"}, {"after": -1}):
        assert code(host.get("/events", **query)) == "invalid_request"


def test_a_batch_may_hold_500_moves(api):
    entry = batch_entry(api.create(), "pass", 0)
    moves = [entry | {"game_id": f"{number:022}"} for number in range(501)]
    assert len(ok(api.post("/v1/moves", json={"moves": moves[:500]}))["results"]) == 500
    assert code(api.post("/v1/moves", json={"moves": moves})) == "invalid_request"


def test_a_full_waiting_room_refuses_reads_and_answers_moves_at_once(api):
    host = api.create(auto_deal=True)
    idle = api.create()
    waits = [parked(api, lambda: idle.view(wait=30, after=0)) for _ in range(3)]
    for refused in (idle.get(wait=30, after=0), idle.get("/events", wait=30), idle.get("/stream")):
        assert (code(refused), refused.headers["Retry-After"]) == ("too_many_waiters", "1")
    ok(api.get("/readyz"))
    assert ok(host.seat(host.view()["turn"]).move("7D", wait=30))["version"] == 2
    ok(idle.deal())
    assert [wait.result(10)["version"] for wait in waits] == [1, 1, 1]
    assert api.head(f"{idle.path}/stream").status_code == 200
    eventually(lambda: api.metric("sevens_waiters") == 0)


def test_one_worker_holds_2000_waiters_on_few_redis_connections(many_sockets):
    with Redis() as redis, Server(redis_url=redis.url) as server, Api(server.url) as api:
        hosts = [api.create() for _ in range(100)]
        waits = [
            f"GET {host.path}?wait=30&after=0 HTTP/1.1\r\nHost: x\r\n\r\n" for host in hosts
        ] * 20
        waiters = [many_sockets(server, request) for request in waits]
        eventually(lambda: api.metric("sevens_waiters") == 2000)
        assert api.create().play_hand()["status"] == "finished"
        assert redis.client.info("clients")["connected_clients"] <= 16 + 1 + 1
        for host in hosts:
            ok(host.deal())
        for waiter in waiters:
            assert b'"version":1,' in waiter.recv(65_536)


def test_slow_and_idle_connections_starve_nobody(many_sockets):
    dawdlers = [
        "",
        "GET /healthz HTT",
        "POST /v1/games HTTP/1.1\r\nHost: x\r\nContent-Length: 99\r\n\r\n{",
    ]
    with Server() as server, Api(server.url) as api:
        connections = [many_sockets(server, sent) for sent in dawdlers * 1500]
        assert api.create().play_hand()["status"] == "finished"
        # The server has held them all this while.
        for connection in connections[-3:]:
            connection.setblocking(False)
            with pytest.raises(BlockingIOError):
                connection.recv(100)


@pytest.mark.parametrize(
    "rules", [{"hands_to_win": 10}, {"hands_to_play": 50, "leftover_points": "pips"}], ids=str
)
@pytest.mark.parametrize("players", [2, 3, 6])
def test_the_costliest_match_takes_about_5_seconds_of_cpu_at_most(server, players, rules):
    with Api(server.url) as api:
        spent = server.cpu_seconds()
        seats = [{"bot": "expert"}] * players
        host = api.create(seats=seats, rules=rules, auto_deal=True, seed="costly")
        assert server.cpu_seconds() - spent < 6
        assert host.view()["status"] == "finished"


def left_alone_for_days(redis_server, count):
    """The hosts of long matches with a turn clock, which the first release dealt three days ago."""
    options = {"rules": {"hands_to_win": 10}, "auto_deal": True, "turn_seconds": 60}
    clock = FakeClock()
    clock.advance(-3 * 86_400)
    with in_process(clock, redis_url=redis_server.url) as api:
        hosts = [api.create(seats=[{}, *[{"bot": "expert"}] * 5], **options) for _ in range(count)]
    for host in hosts:
        store_in_format_1(redis_server, host.id)
    return hosts


def test_a_clock_left_alone_for_days_catches_up_in_one_request(own_redis):
    [host] = left_alone_for_days(own_redis, 1)
    with Server(redis_url=own_redis.url) as server, Api(server.url) as api:
        ok(api.get("/readyz"))
        spent = server.cpu_seconds()
        assert host.through(api).view()["status"] == "finished"
        assert server.cpu_seconds() - spent < 6


def test_a_batch_stops_when_it_has_used_its_cpu(own_redis):
    moves = [batch_entry(host, "pass", 0) for host in left_alone_for_days(own_redis, 200)]
    with (
        Server(redis_url=own_redis.url, timeouts={"batch_cpu": 0.5}) as server,
        Api(server.url) as api,
    ):
        ok(api.get("/readyz"))
        spent = server.cpu_seconds()
        results = ok(api.post("/v1/moves", json={"moves": moves}))["results"]
        assert 0.4 < server.cpu_seconds() - spent < 2
    assert (results[0]["error"]["code"], results[0]["game"]["status"]) == (
        "stale_version",
        "finished",
    )
    assert (results[-1]["error"]["code"], results[-1]["game"]) == ("rate_limited", None)
