"""The Python client for an app's results, totals and leaderboards, and for erasure."""

from uuid import uuid4

import pytest

from sevens_client import NotFound
from tests.harness.processes import eventually


def test_results_totals_and_a_leaderboard_until_a_user_is_erased(app, app_proxy):
    label = str(uuid4())
    winner, *losers = (f"{label} &/?é{number}" for number in range(4))
    ids = []
    for loser in losers:
        seats = [{"user_id": winner, "name": "North"}, {"user_id": loser}]
        game = app.create_game(seats=seats, tag=label, leaderboard=label, auto_deal=True)
        game.seat(1).resign()
        ids.append(game.id)
        eventually(lambda: app.get_stats(winner)["games"] == len(ids))

    results = [*app.list_results(user_id=winner, tag=label, leaderboard=label, page_size=2)]
    assert [each["game_id"] for each in results] == ids[::-1]
    assert len(app_proxy.sent(r"results\?")) == 2
    assert [*app.list_results(tag=label, after=results[2]["seq"], page_size=1)] == results[1::-1]
    assert [*app.list_results(tag=label, after=0)] == results[::-1]
    assert app.get_result(game.id) == {"result": results[0], "record": game.record()}
    with pytest.raises(NotFound):
        app.get_result("no/game")
    assert app.get_stats(winner) == {"user_id": winner, "games": 3, "wins": 3, "left": 0}
    first, *others = app.get_leaderboard(label, page_size=3)
    assert (first["rank"], first["user_id"], first["name"], len(others)) == (1, winner, "North", 3)
    assert [*app.get_leaderboard(label, user_id=winner)] == [first]

    assert app.erase_user(winner) is None
    assert {each["user_id"] for each in app.get_leaderboard(label)} == set(losers)
    assert app.get_result(game.id)["result"]["players"][0]["name"] is None
