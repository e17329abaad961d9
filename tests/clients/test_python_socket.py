"""The Python client's socket."""

import sys

import pytest

from sevens_client import Conflict, ConnectionFailed, NotFound, Sevens, SevensError, Unauthorized
from tests.clients.installs import run
from tests.clients.proxy import Proxy
from tests.harness.api import first_legal
from tests.harness.processes import Server, eventually


def play_to_the_end(seat):
    with seat.connect() as socket:
        for view in socket:
            if view["turn"] == view["you"]:
                socket.move(first_legal(view))
    return view


def test_seats_play_a_game_with_no_request_but_their_sockets(sevens, game, proxy, pool):
    seats = [sevens.handle(game.id, token) for token in game.seat_tokens]
    views = list(pool.map(play_to_the_end, seats))
    assert len(proxy.sent("GET")) == len(proxy.sent("/socket")) == 4
    assert not proxy.sent("/play|/pass")
    assert views == [seat.last_view for seat in seats] == [seat.view() for seat in seats]
    assert {view["status"] for view in views} == {"finished"}


def test_a_refused_move_raises_and_the_socket_goes_on(sevens, proxy):
    with sevens.create_game(seed=42).connect() as socket:
        assert socket.deal()["turn"] == 2
        with pytest.raises(Conflict, match="not_your_turn"):
            socket.play("7D", seat=0)
        assert socket.play("7D", seat=2)["moves"] == ["7D"]
        assert socket.pass_turn()["moves"] == next(iter(socket))["moves"] == ["7D", "pass"]
    assert len(proxy.sent("/socket")) == 1


def test_a_move_names_the_version_that_the_caller_saw(sevens, game):
    with game.connect() as socket:
        sevens.handle(game.id, game.token).play("7D")
        with pytest.raises(Conflict, match="stale_version"):
            socket.pass_turn()
        next(view for view in socket if view["moves"])
        assert socket.pass_turn()["moves"] == ["7D", "pass"]


@pytest.mark.parametrize("fault", ["lose_request", "lose_reply", "hang"])
def test_an_unanswered_move_is_sent_again_under_its_id(connect, game, proxy, fault):
    proxy.plan(fault, on="MESSAGE play")
    with connect(proxy.url, timeout=1).game(game.id, game.token).connect(after=0) as socket:
        assert socket.play("7D")["moves"] == next(iter(socket))["moves"] == ["7D"]
        assert socket.events == list(game.events())
    first, *again = proxy.sent("MESSAGE play")
    assert again
    assert all(each["body"] == first["body"] for each in again)


def test_a_move_may_be_repeated_over_http(game):
    with game.connect() as socket:
        socket.play("7D", idempotency_key="one")
    assert game.play("7D", idempotency_key="one")["moves"] == ["7D"]


def test_one_caller_iterates_while_another_moves_and_closes(game, pool):
    views = []
    with game.connect() as socket:
        watching = pool.submit(lambda: [views.append(view) for view in socket])
        socket.play("7D")
        eventually(lambda: views and views[-1]["moves"] == ["7D"])
    watching.result(10)
    with pytest.raises(RuntimeError, match="not open"):
        socket.pass_turn()


def test_a_long_history_comes_whole_with_its_view(sevens):
    seats, rules = [{"bot": "random"}] * 4, {"hands_to_win": 10}
    game = sevens.create_game(seats=seats, rules=rules, seed=1, auto_deal=True)
    with game.connect(after=5) as socket:
        [view] = socket
    assert view["version"] > 1005
    assert socket.events == list(game.events(after=5))


def test_iterating_again_waits_for_the_rematch(sevens):
    game = sevens.create_game(seats=[{"bot": "random"}] * 2, auto_deal=True)
    with game.connect() as socket:
        assert [view["next_game_id"] for view in socket] == [None]
        again = game.rematch()
        assert [view["next_game_id"] for view in socket] == [again.id]


def test_a_revoked_token_or_a_deleted_game_ends_it(game, proxy):
    with game.seat(0).connect() as seat, game.connect() as host:
        revoked = game.seat(0)
        game.update_seat(0, new_token=True)
        with pytest.raises(Unauthorized):
            list(seat)
        game.delete()
        with pytest.raises(NotFound):
            list(host)
        with pytest.raises(NotFound):
            host.play("7D")
    with pytest.raises(NotFound), revoked.connect():
        pass
    assert len(proxy.sent("/socket")) == 3


def test_it_follows_a_store_that_has_lost_writes(sevens, game, redis_server):
    store, other = redis_server.client, sevens.game(game.id, game.token)
    backup = {key: store.dump(key) for key in store.keys(f"*{game.id}*")}
    with game.connect(after=0) as socket:
        socket.play("7D"), other.view()
        views = iter(socket)
        assert next(views)["version"] == other.version == 2
        store.delete(*store.keys(f"*{game.id}*"))
        for key, value in backup.items():
            store.restore(key, 60_000, value)
        store.client_kill_filter(_type="pubsub")

        assert next(views)["version"] == game.version == 1
        assert other.view() == other.last_view
        assert other.version == 1
        assert socket.play("7D")["moves"] == next(views)["moves"] == ["7D"]
        assert [event["seq"] for event in socket.events] == [2]


def test_it_outlasts_a_restart(connect, pool):
    with Server() as server:
        sevens = connect(server.url, retries=0, reconnect_seconds=60)
        game = sevens.create_game(seed=42, auto_deal=True)
        with game.connect(after=0) as socket:
            server.stop()
            playing = pool.submit(socket.play, "7D")
            server.start()
            assert playing.result()["moves"] == next(iter(socket))["moves"] == ["7D"]
            assert socket.events == list(game.events())


def test_a_full_server_uses_no_retries(connect, strict_server, pool):
    with Proxy(strict_server) as proxy, Sevens(strict_server.url, api_key="sesame") as direct:
        game = direct.create_game()
        opening = pool.submit(connect(proxy.url, retries=0).handle(game.id).connect().__enter__)
        eventually(lambda: len(proxy.sent("/socket")) > 1)
        game.delete()
        assert isinstance(opening.exception(), NotFound)


@pytest.mark.parametrize(
    ("fault", "details", "kind", "message"),
    [
        ("drop_upgrade", {}, NotFound, "needs `sevens serve`"),
        ("lose_request", {}, ConnectionFailed, "No answer from http://127.0.0.1"),
        ("redirect", {"location": "/elsewhere"}, SevensError, "to '/elsewhere'"),
    ],
)
def test_a_failed_handshake_is_one_clear_error(connect, game, proxy, fault, details, kind, message):
    proxy.plan(fault, on="/socket", **details)
    with (
        pytest.raises(kind, match=message),
        connect(proxy.url, retries=0).handle(game.id).connect(),
    ):
        pass


def test_only_a_socket_needs_its_library():
    script = """
import sys; sys.modules["websockets"] = None
from sevens_client import Sevens
try: Sevens().handle("any").connect()
except ImportError as error: print(error)
"""
    assert "pip install" in run(sys.executable, "-c", script)
