"""The Python client's waits and streams."""

from itertools import pairwise

import pytest

from sevens_client import ConnectionFailed, NotFound, Sevens
from tests.clients.proxy import Proxy
from tests.harness.api import first_legal
from tests.harness.processes import Server, eventually


def test_a_seat_waits_for_its_turn_in_one_request(game, proxy, pool):
    waiting = pool.submit(game.seat(3).wait)
    eventually(lambda: proxy.sent("wait=20"))
    game.play("7D")
    assert waiting.result()["turn"] == 3
    assert len(proxy.sent("GET")) == 1


def test_a_wait_may_outlast_the_time_out_and_ends_with_the_game_as_it_is(connect, game, proxy):
    spectator = connect(proxy.url, timeout=0.5, retries=0).game(game.id)
    assert spectator.wait(after=0)["version"] == 1
    assert spectator.wait(after=1, timeout=0.8)["version"] == 1


def test_a_wait_that_is_cut_short_is_no_busy_loop(game, proxy):
    proxy.plan("skip_wait", on="wait=", times=500)
    assert game.seat(3).wait(timeout=0.8)["turn"] == 2
    assert len(proxy.sent("wait=")) <= 3


def test_a_wait_outlasts_a_load_balancer_that_times_out_every_long_poll(connect, game, proxy, pool):
    proxy.plan("time_out", on="wait=", times=99)
    seat = connect(proxy.url, retries=1).game(game.id, game.seat_tokens[2])
    playing = pool.submit(seat.play, "7D", wait=600)
    eventually(lambda: len(proxy.sent("wait=")) > 2)
    while game.view()["turn"] != 2:
        game.move(first_legal(game.last_view))
    assert playing.result()["turn"] == 2
    assert {request["line"].partition("wait=")[2] for request in proxy.sent("wait=")} <= {
        "20",
        "20.0",
    }


def test_a_wait_notices_a_store_that_has_lost_writes(game, proxy):
    earlier = game.view()
    game.play("7D")
    proxy.plan("answer", on="wait=", status=200, body=earlier)
    assert game.wait(after=2)["version"] == game.version == 1


def test_a_full_waiting_room_uses_no_retries(connect, strict_server, pool):
    with Proxy(strict_server) as proxy, Sevens(strict_server.url, api_key="sesame") as direct:
        game = direct.create_game(seed=42, auto_deal=True)
        seat = connect(proxy.url, retries=0).game(game.id, game.seat_tokens[3])
        waiting = pool.submit(seat.wait)
        streaming = pool.submit(list, seat.stream(after=1))
        eventually(lambda: len(proxy.sent("wait=")) > 1 and len(proxy.sent("/stream")) > 1)
        game.play("7D")
        assert waiting.result()["turn"] == 3
        game.delete()
        assert isinstance(streaming.exception(), NotFound)
        assert all(b["at"] - a["at"] >= 1 for a, b in pairwise(proxy.sent("wait=")))


def test_a_stream_follows_a_game_live_to_its_end(sevens, game):
    stream = sevens.game(game.id).stream()
    assert next(stream)["type"] == "dealt"
    game.play("7D")
    assert next(stream)["card"] == "7D"
    game.run(first_legal)
    assert list(stream) == list(game.events(after=2))
    assert list(game.stream(after=game.version)) == []


def test_a_stream_that_is_cut_resumes_with_no_gap_or_repeat(game, proxy):
    game.update_seat(0, name="a\u2028data: ♥")
    game.run(first_legal)
    proxy.plan("relay", on="/stream", limit=1000)
    proxy.plan("answer", on="/stream", status=502, body="<h1>Bad Gateway</h1>")
    proxy.plan("relay", on="/stream", limit=1000, length=2000)
    assert list(game.stream()) == list(game.events())
    assert len(proxy.sent("/stream")) == 4


def test_a_stream_ends_in_an_error_when_the_game_or_the_server_is_gone(connect, game, proxy):
    spectator = connect(proxy.url, retries=1).game(game.id)
    proxy.plan("lose_request", on="/stream", times=2)
    with pytest.raises(ConnectionFailed):
        next(spectator.stream())

    stream = spectator.stream()
    next(stream)
    game.delete()
    with pytest.raises(NotFound):
        next(stream)


@pytest.mark.usefixtures("real_retries")
def test_a_bot_and_a_stream_outlast_a_restart(pool):
    with Server() as server, Sevens(server.url) as sevens:
        game = sevens.create_game(players=2, seed=1, auto_deal=True)
        stream = game.stream()
        first = next(stream)
        running = pool.submit(game.seat(1 - game.view()["turn"]).run, first_legal)
        server.restart()
        view = game.seat(game.view()["turn"]).run(first_legal)
        assert running.result()["winner"] == view["winner"] is not None
        assert [first, *stream] == list(game.events())
