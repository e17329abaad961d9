"""After an erasure, no answer and no webhook has the user's id or names."""

import json

import pytest

from sevens_service.history.archive.writes import RESULTS_PER_ERASURE
from tests.archive.sites import serving
from tests.archive.traces import every_answer, leave_traces
from tests.harness.api import code, first_legal, ok
from tests.harness.processes import eventually
from tests.harness.sockets import Socket


def test_nothing_is_left_of_an_erased_user_and_the_others_keep_their_results(site, label):
    app, user_id = site.chat, f"secret-{label}"
    games = leave_traces(app, user_id, label)
    app.wait_for_archive()
    for host in games:
        assert "Secret" in json.dumps(
            [host.view(), host.events(), ok(host.send("/fork", at_version=0))]
        )
    app.wait_for_archive()
    eventually(lambda: app.metric('sevens_webhook_backlog{app="chat"}') == 0)
    results, rival = app.results(user_id=user_id), app.stats("rival")
    others = [each for each in app.leaderboard(label) if each["user_id"] != user_id]
    in_play, before = games[6], games[6].view()
    sent = len(site.receiver.messages)

    app.erase(user_id)
    app.erase(user_id)
    assert "secret" not in every_answer(app, games, label).lower()
    assert (app.results(user_id=user_id), app.stats(user_id)["games"]) == ([], 0)
    assert app.stats("rival") == rival
    assert app.leaderboard(label) == [each | {"rank": n} for n, each in enumerate(others, start=1)]
    assert len(results) == 3
    for result in results:
        result["players"][0] |= {"user_id": None, "name": None}
        assert ok(app.get(f"/v1/results/{result['game_id']}"))["result"] == result

    ok(in_play.seat(before["turn"]).move(first_legal(before), expected_version=before["version"]))
    in_play.play_hand()
    assert [each["name"] for each in app.archived(in_play)["result"]["players"]] == [None, "Rival"]
    eventually(lambda: site.receiver.results_of(in_play.id))
    assert "secret" not in json.dumps(site.receiver.messages[sent:]).lower()


def test_it_works_with_no_archive(own_redis):
    with serving(redis_url=own_redis.url) as site:
        games = leave_traces(site.chat, "secret", "spring")
        site.chat.erase("secret")
        assert "secret" not in every_answer(site.chat, games).lower()


def test_an_open_socket_stops_showing_the_name(site, label):
    host = site.chat.table(label, "rival")
    with Socket(host) as socket:
        assert label.upper() in json.dumps(socket.hello())
        site.chat.erase(label)
        ok(host.change_seat(1, name="Renamed"))
        assert label not in json.dumps(socket.receive()).lower()


def test_a_namesake_keeps_their_name_and_the_user_may_come_back(site, label):
    seats = [{"user_id": label, "name": "Alex"}, {"user_id": f"{label}2", "name": "Alex"}]
    ended = site.chat.create(seats=seats, auto_deal=True, leaderboard=label)
    ok(ended.resign(seat=1))
    site.chat.archived(ended)
    in_play = site.chat.create(seats=seats, auto_deal=True, leaderboard=label)
    site.chat.erase(label)
    archived = site.chat.archived(ended)
    for shown in (
        archived["result"]["players"],
        archived["record"]["seats"],
        ended.view()["seats"],
    ):
        assert [each["name"] for each in shown] == [None, "Alex"]

    ok(in_play.change_seat(0, user_id=label, name="Alex"))
    assert in_play.events()[-1]["occupant"]["name"] == "Alex"
    ok(in_play.resign(seat=1))
    assert site.chat.archived(in_play)["result"]["players"][0]["user_id"] == label
    assert site.chat.stats(label) == {"user_id": label, "games": 1, "wins": 1, "left": 0}


@pytest.mark.slow
def test_a_user_of_more_games_than_one_step_takes_is_erased_from_all(site, label):
    setup = {"moves": (played := site.other.table("a", "b", seed=1).play_hand())["moves"]}
    game = {"seats": [{"user_id": label}, {}], "seed": 1, "setup": setup, "tag": f"t{label[1:]}"}
    ok(site.other.post("/v1/bulk/games", json={"games": [game] * (RESULTS_PER_ERASURE + 5)}))
    site.other.wait_for_archive()
    assert site.other.stats(label)["wins"] == (RESULTS_PER_ERASURE + 5) * (played["winner"] == 0)
    site.other.erase(label)
    results = site.other.results(tag=game["tag"], limit=200)
    games = site.other.each("/v1/games", "games", tag=game["tag"], limit=200)
    assert len(results) == len(games) == RESULTS_PER_ERASURE + 5
    assert label not in json.dumps([results, games])


def test_an_erased_name_leaves_the_archives_file(tmp_path):
    with serving(data_dir=tmp_path) as site:
        site.chat.archived(site.chat.win("secret", "rival", leaderboard="spring"))
        assert b"SECRET" in (tmp_path / "archive.sqlite3").read_bytes()
        site.chat.erase("secret")
        assert b"secret" not in (tmp_path / "archive.sqlite3").read_bytes().lower()


@pytest.mark.parametrize("body", [{}, {"user_id": ""}, {"user_id": None}, {"user_id": 17}])
def test_it_needs_a_user(site, body):
    assert code(site.chat.post("/v1/erasures", json=body)) == "invalid_request"
