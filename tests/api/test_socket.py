"""The WebSocket."""

import json
import socket
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import pytest
from websockets.exceptions import InvalidStatus

from tests.harness.api import Api, Caller, code, first_legal, ok, parked
from tests.harness.processes import Server, eventually
from tests.harness.sockets import Socket
from tests.harness.vectors import WORKED_DEAL


@pytest.fixture(params=["across instances", "sqlite"])
def apis(request):
    """One instance for HTTP, and one for sockets."""
    names = ["sqlite_api"] * 2 if request.param == "sqlite" else ["api", "other_api"]
    return [request.getfixturevalue(name) for name in names]


@pytest.fixture
def host(apis):
    host = apis[0].create()
    ok(host.deal(hands=WORKED_DEAL))
    return host


@pytest.fixture(scope="module")
def strict(redis_server):
    """An instance with short time-outs, room for two waiters and one allowed origin."""
    settings = {"max_waiters": 2, "cors_origins": "https://app.example"}
    timeouts = {"hello": 0.5, "ping": 0.4}
    with (
        Server(redis_url=redis_server.url, timeouts=timeouts, **settings) as server,
        Api(server.url) as api,
    ):
        yield api


def test_each_caller_gets_its_own_view_at_once_and_after_each_change(apis, host):
    callers = [host, host.seat(1), host.spectator()]
    with ExitStack() as stack:
        sockets = [stack.enter_context(Socket(each.through(apis[1]))) for each in callers]
        for caller, each in zip(callers, sockets, strict=True):
            assert each.hello() == {
                "type": "game",
                "id": None,
                "game": caller.view(),
                "events": None,
            }
        ok(host.move("7D"))
        for caller, each in zip(callers, sockets, strict=True):
            assert each.receive()["game"] == caller.view()


def test_four_seats_play_a_match_and_each_hears_every_event_once(apis):
    host = apis[0].create(rules={"hands_to_win": 2})

    def play(seat):
        with Socket(host.seat(seat).through(apis[seat % 2])) as me:
            message, events, versions = me.hello(after=0), [], []
            asked = None
            while True:
                assert message["type"] == "game", message
                view = message["game"]
                events += message["events"]
                versions.append(view["version"])
                assert [s["seat"] for s in view["seats"] if s["cards"] is not None] == [seat]
                if view["status"] == "finished":
                    return events, versions
                request = {"id": f"move {view['version']}", "expected_version": view["version"]}
                if view["version"] != asked and view["turn"] == seat:
                    move = first_legal(view)
                    me.send(
                        **request,
                        **({"type": "pass"} if move == "pass" else {"type": "play", "card": move}),
                    )
                elif view["version"] != asked and view["turn"] is None and seat == 0:
                    me.send(type="deal", **request)
                asked = view["version"]
                message = me.receive()

    with ThreadPoolExecutor(4) as pool:
        heard = list(pool.map(play, range(4)))
    for events, versions in heard:
        assert events == host.events()
        assert versions == sorted(versions)


def test_a_retry_may_go_by_socket_or_by_http(apis, host):
    with Socket(host.through(apis[1])) as me:
        me.hello()
        assert me.move("7D", key="a", expected_version=1)["game"]["moves"] == ["7D"]
        assert host.move("7D", key="a", expected_version=1).headers["Idempotent-Replayed"]
        ok(host.move("7H", key="b"))
        assert me.move("7H", key="b")["game"]["moves"] == ["7D", "7H"]
        assert me.move("8D", key="b")["error"]["code"] == "idempotency_key_reused"


def test_requests_run_in_order_and_each_is_answered(host):
    with Socket(host) as me:
        me.send(type="hello", token=host.token)
        for number, card in enumerate(["7D", "7H", "KS", "8D"]):
            me.send(type="play", id=str(number), card=card)
        answers = [me.receive() for _ in range(5)]
    assert [(each["id"], each["type"]) for each in answers] == [
        (None, "game"),
        ("0", "game"),
        ("1", "game"),
        ("2", "error"),
        ("3", "game"),
    ]


@pytest.mark.parametrize(
    ("message", "refusal"),
    [
        ({"type": "pass", "id": "k"}, "must_play"),
        ({"type": "deal", "id": "k"}, "hand_in_play"),
        ({"type": "deal", "id": "k", "hands": WORKED_DEAL}, "forbidden"),
        ({"type": "play", "id": "k", "card": "7D", "expected_version": 0}, "stale_version"),
        ({"type": "play", "id": "k", "card": "11X"}, "invalid_request"),
        ({"type": "play", "id": "k", "card": "7D", "wait": 1}, "invalid_request"),
        ({"type": "play", "id": "k" * 256, "card": "7D"}, "invalid_request"),
        ({"type": "play", "card": "7D"}, "invalid_request"),
        ({"type": ["play"], "id": "k"}, "invalid_request"),
        ({"type": "hello"}, "invalid_request"),
    ],
)
def test_a_refusal_leaves_the_socket_open(api, message, refusal):
    host = api.create()
    ok(host.deal(hands=WORKED_DEAL))
    with Socket(host.seat(0)) as me:
        me.hello()
        me.send(**message)
        answer = me.receive()
        assert (answer["id"], answer["error"]["code"]) == (message.get("id"), refusal)
        assert me.move("7D")["game"]["version"] == 2


def test_a_spectator_cannot_move(host):
    with Socket(host.spectator()) as me:
        me.hello()
        assert me.move("7D")["error"]["code"] == "token_required"


def test_events_start_after_the_version_given_or_else_the_games_own(host):
    ok(host.move("7D"))
    with Socket(host) as behind, Socket(host) as ahead:
        assert behind.hello(after=1)["events"] == host.events()[1:]
        assert ahead.hello(after=99)["events"] == []
        ok(host.move("7H"))
        assert behind.receive()["events"] == ahead.receive()["events"] == host.events()[2:]


def test_a_long_history_comes_in_pages_and_the_socket_outlasts_the_game(api):
    host = api.create(seats=[{"bot": "random"}] * 6, auto_deal=True, rules={"hands_to_win": 10})
    with Socket(host) as me:
        events = me.hello(after=0)["events"]
        assert len(events) == 100
        while events[-1]["type"] != "game_ended":
            events += me.receive()["events"]
        assert events == host.events()
        next_game = ok(host.rematch())["game"]
        assert me.receive()["game"]["next_game_id"] == next_game["id"]


@pytest.mark.parametrize(
    ("first", "refusal"),
    [
        ("", "malformed_json"),
        ("hello", "malformed_json"),
        (b'{"type": "hello"}', "malformed_json"),
        ("[]", "invalid_request"),
        ('{"type": "pass", "id": "k"}', "invalid_request"),
        ('{"type": "hello", "after": -1}', "invalid_request"),
        ('{"type": "hello", "tokn": "x"}', "invalid_request"),
        ('{"type": "hello"}'.ljust(4097), "body_too_large"),
        (" " * 3_000_000, "body_too_large"),
    ],
    ids=lambda value: repr(value[:30]),
)
def test_a_bad_hello_closes_with_4400(api, first, refusal):
    with Socket(api.create()) as me:
        me.connection.send(first)
        assert me.ending() == (refusal, 4400)


def test_a_message_may_be_4_kib_and_must_be_json(host):
    with Socket(host) as me:
        me.connection.send('{"type": "hello"}'.ljust(4096))
        assert me.receive()["type"] == "game"
        me.connection.send("{")
        assert me.ending() == ("malformed_json", 4400)


def test_a_wrong_or_revoked_token_closes_with_4401(apis, host):
    with Socket(host.holding("seat0_wrong")) as wrong, Socket(host.seat(1).through(apis[1])) as old:
        wrong.send(type="hello", token=wrong.token)
        old.hello()
        ok(host.change_seat(1, new_token=True))
        assert old.receive()["error"]["code"] == "invalid_token"
        assert (wrong.ending(), old.ending()) == (("invalid_token", 4401), (None, 4401))


def test_a_missing_or_deleted_game_closes_with_4404(apis, host):
    with Socket(Caller(apis[1], "none")) as missing, Socket(host.through(apis[1])) as deleted:
        missing.send(type="hello")
        deleted.hello()
        host.delete()
        assert missing.ending() == deleted.ending() == ("game_not_found", 4404)


def test_a_turn_that_runs_out_is_sent(api):
    with Socket(api.create(auto_deal=True, turn_seconds=1)) as me:
        me.hello(after=1)
        assert me.receive()["events"][0]["timed_out"]


def test_a_late_hello_closes_with_4400(strict):
    with Socket(strict.create()) as me:
        assert me.ending() == ("invalid_request", 4400)


def test_a_socket_counts_as_a_waiter(strict):
    host = strict.create()
    eventually(lambda: strict.metric("sevens_waiters") == 0)
    waiting = parked(strict, lambda: host.view(wait=30, after=0))
    with Socket(host) as first:
        first.hello()
        assert code(host.get(wait=30, after=0)) == "too_many_waiters"
        with Socket(host) as refused:
            refused.send(type="hello")
            assert refused.ending() == ("too_many_waiters", 1013)
    eventually(lambda: strict.metric("sevens_waiters") == 1)
    ok(host.deal())
    assert waiting.result(10)["version"] == 1


def test_a_caller_that_does_not_answer_pings_is_closed(strict):
    host = strict.create()
    eventually(lambda: strict.metric("sevens_waiters") == 0)
    hello = json.dumps({"type": "hello"}).encode()
    with (
        Socket(host) as answering,
        socket.create_connection(("127.0.0.1", strict.base_url.port), 20) as silent,
    ):
        answering.hello()
        silent.sendall(
            f"GET {host.path}/socket HTTP/1.1\r\nHost: x\r\nUpgrade: websocket\r\n"
            "Connection: Upgrade\r\nSec-WebSocket-Version: 13\r\n"
            "Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n\r\n".encode()
            + bytes([0x81, 0x80 | len(hello), 0, 0, 0, 0])
            + hello
        )
        received = b"".join(iter(lambda: silent.recv(65_536), b""))
        assert b'"type":"game"' in received
        assert received.endswith(b"\x89\x00")  # A ping.
        assert answering.request("deal")["game"]["version"] == 1


@pytest.mark.parametrize("origin", [None, "https://app.example", "own"])
def test_the_servers_own_origin_and_listed_ones_may_connect(strict, origin):
    origin = str(strict.base_url).rstrip("/") if origin == "own" else origin
    with Socket(strict.create(), origin=origin) as me:
        assert me.connection.response.status_code == 101


@pytest.mark.parametrize("origin", ["https://other.example", "http://127.0.0.1:1", "null"])
def test_any_other_origin_gets_a_403(strict, origin):
    with pytest.raises(InvalidStatus) as refused:
        Socket(strict.create(), origin=origin)
    response = refused.value.response
    assert (response.status_code, json.loads(response.body)["code"]) == (403, "forbidden")


def test_a_plain_request_is_told_that_this_is_a_socket(api):
    refused = api.create().get("/socket")
    assert (code(refused), "WebSocket" in refused.text) == ("not_found", True)


def test_a_token_offered_as_a_subprotocol_is_not_logged(api, server):
    host = api.create()
    with Socket(host, subprotocols=["bearer", host.token]) as me:
        me.hello()
        ok(api.get("/healthz", headers={"X-Request-ID": host.id}))
    eventually(lambda: host.id in server.output())
    assert host.token not in server.output()
