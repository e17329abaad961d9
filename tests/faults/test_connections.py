"""Callers who hang up, dawdle, read slowly or come in crowds."""

import json
import select
import time
from contextlib import ExitStack, suppress

import pytest
from websockets.frames import Frame, Opcode

from tests.harness.api import Api, code, first_legal, ok
from tests.harness.connections import connect, connect_narrowly, holds, read_until, reset, status_on
from tests.harness.processes import SEVENS, Redis, Server, eventually
from tests.harness.sockets import Socket

HANDSHAKE = (
    "Connection: Upgrade\r\nUpgrade: websocket\r\nSec-WebSocket-Version: 13\r\n"
    "Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n"
)
LONG_MATCH = {"seats": [{"bot": "random"}] * 4, "rules": {"hands_to_win": 10}, "seed": "long"}


@pytest.fixture(scope="module")
def hasty(redis_server):
    timeouts = {"body": 1, "send": 1}
    with Server(redis_url=redis_server.url, max_waiters=50, timeouts=timeouts) as server:
        yield server


@pytest.fixture
def hasty_api(hasty):
    with Api(hasty.url) as api:
        yield api
        eventually(lambda: api.metric("sevens_waiters") == 0)
    assert '"level":"error"' not in hasty.output()


def text_frame(**message):
    return Frame(Opcode.TEXT, json.dumps(message).encode()).serialize(mask=True)


def open_socket(connection, caller):
    connection.sendall(f"GET {caller.path}/socket HTTP/1.1\r\nHost: x\r\n{HANDSHAKE}\r\n".encode())
    assert status_on(connection) == 101
    connection.sendall(text_frame(type="hello", token=caller.token))
    return connection


def wait_on(server, host, kind):
    if kind == "socket":
        return open_socket(connect(server, ""), host)
    if kind == "move":  # A repeat waits for the seat's next turn, as its first copy did.
        token = host.seat_tokens[0]
        return connect(
            server,
            f"POST {host.path}/play?wait=30 HTTP/1.1\r\nHost: x\r\n"
            f"Authorization: Bearer {token}\r\n"
            'Idempotency-Key: k\r\nContent-Length: 13\r\n\r\n{"card":"7D"}',
        )
    route = {"view": "?wait=30&after=9", "events": "/events?wait=30&after=9", "stream": "/stream"}
    return connect(server, f"GET {host.path}{route[kind]} HTTP/1.1\r\nHost: x\r\n\r\n")


@pytest.mark.parametrize("hang_up", [lambda each: each.close(), reset], ids=["close", "reset"])
@pytest.mark.parametrize("kind", ["view", "events", "move", "stream", "socket"])
def test_a_waiter_who_hangs_up_frees_a_place_within_2_seconds(hasty, hasty_api, kind, hang_up):
    host = hasty_api.create(auto_deal=True)
    host.seat_tokens = [host.seat_tokens[host.view()["turn"]]]
    waiters = [wait_on(hasty, host, kind) for _ in range(50)]
    eventually(lambda: hasty_api.metric("sevens_waiters") == 50)
    assert code(host.get(wait=30, after=9)) == "too_many_waiters"
    for waiter in waiters:
        hang_up(waiter)
    eventually(lambda: hasty_api.metric("sevens_waiters") == 0, seconds=2)
    ok(host.get(wait=0.01, after=9))


@pytest.mark.parametrize(
    ("framing", "drop"),
    [("Content-Length: 999", b" "), ("Transfer-Encoding: chunked", b"1\r\n \r\n")],
)
def test_a_body_that_trickles_in_is_refused(hasty, hasty_api, framing, drop):
    with connect(hasty, f"POST /v1/games HTTP/1.1\r\nHost: x\r\n{framing}\r\n\r\n") as sender:
        started = time.monotonic()
        while not select.select([sender], [], [], 0.1)[0]:
            sender.sendall(drop)
            assert time.monotonic() - started < 20
        assert read_until(sender, b"body_too_slow").startswith(b"HTTP/1.1 408")
        assert time.monotonic() - started > 0.9


def test_a_caller_who_expects_100_continue_is_asked_only_for_a_body_that_is_wanted(server):
    head = (
        "POST /v1/games HTTP/1.1\r\nHost: x\r\nExpect: 100-continue\r\nContent-Length: %d\r\n\r\n"
    )
    with connect(server, head % 2) as sender:
        assert sender.recv(1000) == b"HTTP/1.1 100 Continue\r\n\r\n"
        sender.sendall(b"{}")
        assert status_on(sender) == 201
    with connect(server, head % 10**6) as sender:
        assert status_on(sender) == 413


def test_a_socket_that_reads_slowly_gets_every_answer_and_the_latest_view(server, api):
    host = api.create(auto_deal=True)
    with Socket(host, sock=connect_narrowly(server), max_queue=1) as socket:
        socket.hello(after=1)
        ids = [str(number) for number in range(400)]
        for each in ids:
            socket.send(type="play", id=each, card="7D")
        for _ in range(60):
            ok(host.change_seat(0, new_token=True))
        view = host.play_hand()

        answered, events, views = [], [], []
        while len(answered) < len(ids) or views[-1] != view:
            message = socket.receive()
            answered += filter(None, [message["id"]])
            if message["type"] == "game":
                events += message["events"]
                views.append(message["game"])
    assert (answered, events) == (ids, host.events()[1:])
    versions = [each["version"] for each in views]
    assert versions == sorted(versions)
    assert len(views) < view["version"] - 10, "no view was skipped, so the reader was not slow"


def test_a_socket_that_closes_at_once_still_gets_its_answers(server, api):
    host = api.create()
    messages = {"type": "hello", "token": host.token}, {"type": "deal", "id": "the-deal"}
    frames = [Frame(Opcode.TEXT, json.dumps(each).encode()) for each in messages]
    with connect(
        server, f"GET {host.path}/socket HTTP/1.1\r\nHost: x\r\n{HANDSHAKE}\r\n"
    ) as caller:
        read_until(caller, b"\r\n\r\n")
        frames.append(Frame(Opcode.CLOSE, b""))
        caller.sendall(b"".join(frame.serialize(mask=True) for frame in frames))

        assert b'"id":"the-deal"' in b"".join(iter(lambda: caller.recv(65_536), b""))


def test_a_stream_that_reads_slowly_gets_every_event(server, api):
    host = api.create(**LONG_MATCH)
    with connect_narrowly(server) as reader:
        reader.sendall(f"GET {host.path}/stream HTTP/1.0\r\n\r\n".encode())
        read_until(reader, b"retry:")
        while ok(host.deal())["status"] != "finished":
            pass
        lines = b"".join(iter(lambda: reader.recv(4096), b"")).splitlines()
    assert [json.loads(line[6:]) for line in lines if line[:6] == b"data: "] == host.events()


def test_a_long_page_of_events_is_made_as_it_is_read(server, api):
    host = api.create(auto_deal=True, **LONG_MATCH)
    events = host.events()[:1000]
    with connect_narrowly(server) as reader:
        reader.sendall(f"GET {host.path}/events?limit=1000 HTTP/1.0\r\n\r\n".encode())
        answer = reader.recv(100)
        host.delete()
        answer += b"".join(iter(lambda: reader.recv(4096), b""))
    page = json.loads(answer.partition(b"\r\n\r\n")[2])
    assert 100 <= page["next_after"] < len(events)
    assert (page["events"], page["has_more"]) == (events[: page["next_after"]], True)


@pytest.mark.parametrize("flood", ["requests", "pings", "empty messages", "pipelined", "stream"])
def test_a_caller_who_never_reads_costs_little_memory_and_is_cut_off(hasty, hasty_api, flood):
    host = hasty_api.create(auto_deal=True, **LONG_MATCH)
    request = text_frame(type="pass", id="k")
    worker = hasty.worker()
    before = most = worker.memory_info().rss
    with connect_narrowly(hasty) as caller:
        if flood == "stream":
            first, again = f"GET {host.path}/stream HTTP/1.1\r\nHost: x\r\n\r\n".encode(), b""
        elif flood == "pipelined":
            first = again = b"GET /openapi.json HTTP/1.1\r\nHost: sevens\r\n\r\n"
        else:
            open_socket(caller, host)
            kind = Opcode.PING if flood == "pings" else Opcode.TEXT
            first = request * 1000  # Their answers fill the buffers, so the rest must wait.
            again = request if flood == "requests" else Frame(kind, b"").serialize(mask=True)
        caller.sendall(first)
        with suppress(ConnectionError):
            for _ in range(2000 * bool(again)):
                caller.sendall(again * 1000)
                most = max(most, worker.memory_info().rss)
        eventually(lambda: not holds(worker, caller))
    assert max(most, worker.memory_info().rss) - before < 20 * 2**20


def test_a_move_with_1000_spectators_streams_costs_at_most_5_store_reads(many_sockets):
    with (
        Redis() as redis,
        Server(redis_url=redis.url) as writing,
        Server(redis_url=redis.url) as other,
        Api(writing.url) as api,
    ):

        def reads():
            calls = redis.client.info("commandstats")
            names = [f"cmdstat_{name}" for name in ("get", "lrange")]
            return sum(calls[name]["calls"] for name in names if name in calls)

        for server in (writing, other):
            host = api.create()
            request = f"GET {host.path}/stream HTTP/1.1\r\nHost: x\r\n\r\n"
            streams = [many_sockets(server, request) for _ in range(1000)]
            view = ok(host.deal())
            for move in range(4):
                before = reads()
                view = ok(host.move(first_legal(view)))
                for stream in streams:
                    read_until(stream, b"id: %d\n" % view["version"])
                assert not move or reads() - before <= 5  # The first also waits out their arrival.


def test_other_games_go_on_while_long_matches_of_experts_are_created(server, api):
    experts = {"seats": [{"bot": "expert"}] * 2, "rules": {"hands_to_win": 10}, "seed": "costly"}
    body = json.dumps(experts | {"auto_deal": True})
    request = f"POST /v1/games HTTP/1.1\r\nHost: x\r\nContent-Length: {len(body)}\r\n\r\n{body}"
    host = api.create(auto_deal=True)
    view = host.view()
    with ExitStack() as stack:
        creations = [stack.enter_context(connect(server, request)) for _ in range(20)]
        for _ in range(25):  # More than the creations, so taking turns with whole ones would fail.
            view = ok(host.move(first_legal(view)))
        answered = select.select(creations, [], [], 0)[0]

        assert len(answered) < len(creations)
        for each in creations:
            assert read_until(each, b'"status":"finished"').startswith(b"HTTP/1.1 201")


def test_a_low_limit_on_open_files_is_warned_of_and_the_rest_wait_their_turn():
    program = ["prlimit", "--nofile=256", *SEVENS]
    with Server(program=program) as server, Api(server.url) as api, ExitStack() as stack:
        host = api.create()
        assert "allows 96 waiters a worker. Raise ulimit -n." in server.output()
        # Those that are reset before they are accepted must not use up places.
        server.worker().suspend()
        for _ in range(300):
            reset(connect(server, "GET /"))
        server.worker().resume()

        streams = [stack.enter_context(wait_on(server, host, "stream")) for _ in range(127)]
        assert sorted(map(status_on, streams)) == [200] * 96 + [503] * 31
        late = stack.enter_context(connect(server, "GET /healthz HTTP/1.1\r\nHost: x\r\n\r\n"))
        assert not select.select([late], [], [], 0.3)[0]
        assert host.play_hand()["status"] == "finished"
        streams[0].close()
        assert status_on(late) == 200
        assert "Traceback" not in server.output()
