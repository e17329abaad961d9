"""The Python client in a handler that keeps nothing between calls."""

from random import SystemRandom

import pytest

from sevens_client import Conflict, ConnectionFailed, Sevens, Unauthorized, retries
from tests.harness.api import first_legal


def hands_shown(view):
    return [seat["seat"] for seat in view["seats"] if seat["cards"]]


def test_a_handle_needs_no_request_and_keeps_its_last_view(sevens, game, proxy):
    seat = sevens.handle(game.id, game.seat_tokens[2])
    assert (seat.you, seat.version, seat.last_view, len(proxy.log)) == (None, 0, None, 1)
    view = seat.play("7D")
    assert (seat.you, seat.version, seat.last_view, len(proxy.log)) == (2, 2, view, 2)
    assert game.seat(3).last_view is None
    game.view(as_seat=1)
    assert hands_shown(game.last_view) == [0, 1, 2, 3]


def test_a_redelivered_event_does_nothing_twice(sevens, request):
    def handle_events():
        options = {"seats": [{"open": True}, {}, {}, {}], "seed": 42}
        created = sevens.create_game(**options, idempotency_key=request.node.name)
        host = sevens.handle(created.id, created.token)
        guest = host.join(name="North", idempotency_key="join:message-1041")
        host.update_seat(1, name="East", idempotency_key="rename")
        host.deal(idempotency_key="deal")
        host.move("7D", idempotency_key="play")
        host.move("pass", idempotency_key="pass")
        return host.id, guest.token, list(host.events())

    *_, events = first = handle_events()
    assert handle_events() == first
    assert len(events) == 5


def test_a_key_that_cannot_be_a_header_is_refused(game):
    for key in ("", "a\nb", "♥"):
        with pytest.raises(ValueError, match="idempotency key must be printable ASCII"):
            game.play("7D", idempotency_key=key)


def test_the_host_moves_for_one_seat_only(game):
    with pytest.raises(Conflict, match="not_your_turn"):
        game.move("7D", seat=1)
    game.move("7D", seat=2)
    with pytest.raises(Conflict, match="not_your_turn"):
        game.move("pass", seat=2)


@pytest.mark.parametrize("method", ["game", "handle"])
def test_a_host_made_from_its_token_has_its_seats(sevens, game, method):
    host = getattr(sevens, method)(game.id, game.token)
    with pytest.raises(Conflict, match="not_your_turn"):
        host.seat(0).play("7D")
    seat = host.seat(2)
    assert (seat.you, seat.token) == (2, None)
    assert seat.legal_moves() == game.seat(2).legal_moves()
    assert seat.play("7D") == game.seat(2).view()
    assert hands_shown(host.seat(3).wait()) == [3]
    with pytest.raises(LookupError, match="seat 2's own token"):
        seat.connect()
    host.view()
    with pytest.raises(LookupError, match="no token for seat 4"):
        host.seat(4)


def test_such_a_seat_plays_a_bot_and_a_rematch(sevens):
    game = sevens.create_game(seats=[{}, {"bot": "random"}], seed=1)
    host = sevens.game(game.id, game.token)
    assert host.seat(0).run(first_legal) == game.seat(0).view()
    assert host.rematch().seat(0).view()["you"] == 0
    with pytest.raises(LookupError):
        host.seat(1)


def test_a_new_handle_learns_who_it_is_from_a_change_of_seat(sevens, game):
    seat, host = sevens.handle(game.id, game.seat_tokens[1]), sevens.handle(game.id, game.token)
    seat.update_seat(1, bot="random")
    host.update_seat(1, bot=None)
    assert (seat.token, host.token) == (None, game.token)
    assert sevens.game(game.id, host.seat(1).token).you == 1


def test_new_handles_can_move_in_a_batch(server, game):
    with Sevens(server.url) as sevens:
        found, missing = sevens.handle(game.id, game.token), sevens.handle("0" * 22, game.token)
        results = sevens.make_moves({found: "7D", missing: "7D"})
    assert found.last_view["moves"] == ["7D"]
    assert results[missing].error.code == "game_not_found"


def test_the_api_key_is_read_from_the_environment(connect, strict_server, monkeypatch):
    monkeypatch.setenv("SEVENS_API_KEY", "sesame")
    assert connect(strict_server.url).create_game().token
    with pytest.raises(Unauthorized):
        connect(strict_server.url, api_key="").create_game()


@pytest.fixture
def delays(real_retries, monkeypatch):
    """The delays between retries, which pass at once and move the retries' clock on."""
    delays = []
    monkeypatch.setattr(SystemRandom, "uniform", lambda _, least, most: delays.append(most) or 0)
    monkeypatch.setattr(retries, "monotonic", lambda: sum(delays))
    return delays


def first_view(game):
    with game.connect() as socket:
        return next(iter(socket))


LONG_CALLS = {
    "run": lambda game: game.run(first_legal),
    "wait": lambda game: game.wait(),
    "stream": lambda game: next(game.stream()),
    "connect": first_view,
}


@pytest.mark.parametrize("call", LONG_CALLS.values(), ids=LONG_CALLS)
def test_a_long_call_outlasts_two_minutes_and_gives_up_after_three(game, proxy, delays, call):
    proxy.plan("lose_request", on="GET", times=20)
    assert call(game)
    assert sum(delays) > 120

    delays.clear()
    proxy.plan("lose_request", on="GET", times=99)
    with pytest.raises(ConnectionFailed):
        call(game)
    assert 180 <= sum(delays) < 190


def test_a_move_of_a_run_outlasts_it_too(game, proxy, delays):
    proxy.plan("lose_reply", on="/play", times=20)
    assert game.run(first_legal)["status"] == "finished"
    assert sum(delays) > 120


def test_a_short_call_and_a_wait_with_a_time_out_give_up_soon(game, proxy, delays):
    proxy.plan("lose_request", on="GET", times=99)
    for call, seconds in ((game.view, 8), (lambda: game.wait(timeout=20), 28)):
        delays.clear()
        with pytest.raises(ConnectionFailed):
            call()
        assert 7 < sum(delays) < seconds
