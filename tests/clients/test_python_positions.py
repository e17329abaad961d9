"""The Python client's set-ups, forks, hints and bulk requests."""

from uuid import UUID, uuid4

import pytest

from sevens_client import InvalidRequest, NotFound, Sevens
from sevens_engine import replay

BOTS = {"seats": [{"bot": "random"}] * 3, "auto_deal": True}


def test_a_fork_takes_a_hinted_move_back(app):
    game = app.create_game(seed=42, setup={"moves": ["7D", "pass"]})
    seat = game.seat(game.last_view["turn"])
    assert len(seat.move(seat.hint("heuristic")["move"])["moves"]) == 3
    fork = game.fork(at_version=3, seats=[{"name": "North"}, {}, {}, {}])
    view = fork.seat(0).view()
    assert (view["moves"], view["seats"][0]["name"]) == (["7D", "pass"], "North")
    assert fork.hint()["version"] == 3
    assert app.get_tokens(fork.id)["host_token"] == fork.token


def test_each_game_and_record_has_its_own_result(sevens):
    made, refused = sevens.create_games([BOTS, {"players": 9}])
    assert (made.error, refused.game, type(refused.error)) == (None, None, InvalidRequest)
    missing, found = sevens.get_records(["gone", made.game.id])
    assert (missing.record, type(missing.error), found.error) == (None, NotFound, None)
    assert replay(found.record).winner == made.game.last_view["winner"]
    assert sevens.create_games([]) == sevens.get_records([]) == []


@pytest.mark.usefixtures("real_retries")
def test_games_that_were_put_off_are_tried_again_under_the_same_key(connect, strict_server):
    results = connect(strict_server.url, api_key="sesame").create_games([{}] * 2)
    assert [error for _, error in results] == [None, None]


def test_a_lost_reply_makes_no_game_twice(app, app_proxy):
    tag = str(uuid4())
    app_proxy.plan("lose_reply", on="/v1/bulk/games")
    made = {game.id for game, _ in app.create_games([{"tag": tag}] * 3)}
    assert {view["id"] for view in app.list_games(tag=tag)} == made


def test_more_than_a_request_holds_is_split_and_each_key_is_a_random_uuid(proxy):
    games = [{}] * 501 + [{"metadata": {"note": "x" * 2000}}] * 140
    with Sevens(proxy.url) as sevens:
        game_ids = [game.id for game, _ in sevens.create_games(games)]
        assert [record["id"] for record, _ in sevens.get_records(game_ids)] == game_ids
    assert len(set(game_ids)) == len(games)
    keys = {request["key"] for request in proxy.sent("/bulk/games")}
    assert [(UUID(key).version, str(UUID(key))) for key in keys] == [(4, key) for key in keys]
    assert len(keys) == 3
