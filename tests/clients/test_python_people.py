"""The Python client with people: presence, resigning, reserved seats and private games."""

import time

import pytest

from sevens_client import Conflict, Forbidden, Sevens, Unauthorized
from sevens_client.aio import game as async_game
from sevens_client.generated.sync import game as sync_game
from sevens_engine import describe
from tests.harness.api import first_legal
from tests.harness.processes import eventually


@pytest.fixture
def finished(sevens):
    """Two people, of whom the second has resigned."""
    game = sevens.create_game(players=2, auto_deal=True)
    game.resign(seat=1)
    return game


def test_the_text_is_of_the_callers_own_view(sevens, game):
    assert game.seat(2).text() == describe(game.seat(2).view())
    with pytest.raises(LookupError, match="own token"):
        sevens.handle(game.id, game.token).seat(2).text()


def test_a_resignation_applies_once_and_the_last_seat_wins(sevens, game, proxy):
    proxy.plan("lose_reply", on="/resign")
    assert game.seat(0).resign()["seats"][0]["resigned"]
    assert sevens.handle(game.id, game.token).seat(1).resign()["you"] == 1
    view = game.resign(seat=3)
    assert (view["winner"], view["ended_by"]) == (2, "resignation")
    assert [event["seat"] for event in game.events() if event["type"] == "resigned"] == [0, 1, 3]


@pytest.mark.parametrize("players", [2, 3])
def test_a_run_whose_seat_resigns_while_its_bot_thinks_waits_for_the_end(sevens, pool, players):
    game = sevens.create_game(players=players, rules={"hands_to_win": 2}, seed=1)
    others = [pool.submit(game.seat(seat).run, first_legal) for seat in range(1, players)]

    def resigns(view):
        with Sevens(sevens.url) as other:
            other.handle(game.id, game.seat_tokens[0]).resign()
        return first_legal(view)

    views = [game.seat(0).run(resigns), *(each.result() for each in others)]
    assert [view["status"] for view in views] == ["finished"] * players


def test_a_rematch_waits_for_a_seat_that_the_host_does_not_accept_for(finished, proxy, pool):
    running = pool.submit(finished.seat(0).rematch().run, first_legal)
    eventually(lambda: proxy.sent("wait="))
    host = finished.rematch()
    assert (host.view()["seats"][1]["reserved"], host.seat_tokens[1]) == (True, None)
    assert finished.seat(1).rematch().run(first_legal)["winner"] == running.result()["winner"]


def test_a_rematch_is_declined(finished):
    with pytest.raises(Conflict, match="no_rematch"):
        finished.seat(1).decline_rematch()
    finished.seat(0).rematch()
    assert [seat["open"] for seat in finished.seat(1).decline_rematch()["seats"]] == [False, True]


def test_an_app_reads_its_private_game_and_a_stranger_is_refused_once(app, app_proxy, connect):
    seats = [{"user_id": "u1"}, {"reserved": True, "user_id": "u4"}]
    game = app.create_game(seats=seats, private=True, ranked=True, auto_deal=True, tag="room")
    guest = game.join(user_id="u4")
    with pytest.raises(Forbidden):
        guest.hint()
    guest.resign()

    reader = app.game(game.id)
    assert (reader.last_view["tag"], reader.text()) == ("room", describe(reader.last_view))
    assert list(reader.stream()) == list(reader.events())
    assert app.get_records([game.id])[0].record == reader.record()
    with reader.connect() as socket:
        assert next(iter(socket))["ended_by"] == "resignation"
    assert not game.fork(at_version=2, private=False).last_view["private"]

    with (
        pytest.raises(Unauthorized, match="token_required"),
        connect(app_proxy.url, api_key="").handle(game.id).connect(),
    ):
        pass
    assert len(app_proxy.sent("/socket")) == 2


def test_a_socket_shows_a_change_of_presence_at_the_same_version(sevens):
    game = sevens.create_game(seats=[{}, {}], absence_seconds=3600)
    with game.connect() as socket:
        views = iter(socket)
        gone = next(view for view in views if not view["seats"][1]["connected"])
        game.seat(1).view()
        back = next(view for view in views if view["seats"][1]["connected"])
    assert gone["version"] == back["version"]


def test_a_run_waits_until_everyone_at_a_ranked_game_is_connected(sevens, proxy, pool):
    game = sevens.create_game(players=2, ranked=True, absence_seconds=3600)
    eventually(lambda: not game.view()["seats"][1]["connected"])
    first = pool.submit(game.seat(0).run, first_legal)
    eventually(lambda: first.done() or proxy.sent("wait="))
    assert not proxy.sent("/deal")
    assert game.seat(1).run(first_legal)["winner"] == first.result()["winner"]


def test_a_seat_stays_connected_only_during_the_block_and_with_presence(sevens, proxy, monkeypatch):
    for module in (async_game, sync_game):
        monkeypatch.setattr(module, "PRESENCE_SECONDS", 0.02)
    with sevens.create_game().seat(0).stay_connected():
        time.sleep(0.1)
    assert not proxy.sent("/legal-moves")

    seat = sevens.create_game(seats=[{}, {"bot": "random"}], absence_seconds=60).seat(0)
    with seat.stay_connected():
        eventually(lambda: len(proxy.sent("/legal-moves")) > 2)
    asked = len(proxy.sent("/legal-moves"))
    time.sleep(0.2)
    assert len(proxy.sent("/legal-moves")) <= asked + 1
