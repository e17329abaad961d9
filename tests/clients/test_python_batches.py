"""The Python client's `make_moves`."""

import pytest

from sevens_client import Conflict, InvalidRequest, NotFound, Sevens


@pytest.fixture
def games(sevens):
    return [sevens.create_game(seed=42, auto_deal=True) for _ in range(3)]


def test_each_move_has_its_own_result(sevens, games):
    good, refused, gone = games
    gone.delete()
    results = sevens.make_moves({good: "7D", refused: "pass", gone: "7D"})
    assert (results[good].view["moves"], results[good].error) == (["7D"], None)
    assert (results[refused].view["moves"], type(results[refused].error)) == ([], Conflict)
    assert (results[gone].view, type(results[gone].error)) == (None, NotFound)
    assert sevens.make_moves({good: "pass"})[good].view["moves"] == ["7D", "pass"]
    assert sevens.make_moves({}) == {}


def test_after_a_lost_reply_moves_that_were_made_are_successes(sevens, games, proxy):
    played, passed, overtaken = games
    passed.play("7D")
    sevens.game(overtaken.id, overtaken.token).update_seat(0, name="North")
    proxy.plan("lose_reply", on="/v1/moves")
    results = sevens.make_moves({played: "7d", passed: "pass", overtaken: "7D"})
    assert [view["moves"] for view, _ in results.values()] == [["7D"], ["7D", "pass"], []]
    assert [error and error.code for _, error in results.values()] == [None, None, "stale_version"]


def test_only_the_moves_that_were_put_off_are_sent_again(sevens, games, proxy):
    errors = [
        {"status": status, "code": code, "title": "", "detail": ""}
        for status, code in [(429, "rate_limited"), (404, "game_not_found"), (503, "storage_full")]
    ]
    answer = {"results": [{"game": None, "error": error} for error in errors]}
    proxy.plan("answer", on="/v1/moves", status=200, body=answer)
    results = sevens.make_moves(dict.fromkeys(games, "7D"))
    assert [error and error.code for _, error in results.values()] == [None, "game_not_found", None]
    assert [game.view()["moves"] for game in games] == [["7D"], [], ["7D"]]


def test_more_moves_than_a_request_holds_are_split(server):
    with Sevens(server.url) as sevens:
        games = [game for game, _ in sevens.create_games([{"auto_deal": True}] * 501)]
        results = sevens.make_moves(dict.fromkeys(games, "7D"))
    assert [(view["id"], view["moves"]) for view, _ in results.values()] == [
        (game.id, ["7D"]) for game in games
    ]


def test_a_request_that_is_refused_whole_loses_no_result_of_an_earlier_one(server):
    with Sevens(server.url) as sevens:
        *games, last = (game for game, _ in sevens.create_games([{"auto_deal": True}] * 501))
        with pytest.raises(InvalidRequest):
            sevens.make_moves({last: "seven"})
        results = sevens.make_moves(dict.fromkeys(games, "7D") | {last: "seven"})
    assert [type(error) for _, error in results.values()] == [type(None)] * 500 + [InvalidRequest]
