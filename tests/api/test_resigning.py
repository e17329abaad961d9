"""Resigning, and the game as text."""

import pytest

from sevens_engine import BadRecord, describe, replay
from tests.harness.api import code, first_legal, ok
from tests.harness.vectors import WORKED_DEAL


def test_the_last_seat_that_has_not_resigned_wins_at_once(either_api):
    host = either_api.create(seats=[{"name": "North", "user_id": "u1"}, {}], seed=1)
    assert code(host.seat(0).resign()) == "no_hand_in_play"
    ok(host.deal())
    ok(host.move("7D"))
    view = ok(host.seat(0).resign(key="once"))
    assert (view["status"], view["winner"], view["ended_by"]) == ("finished", 1, "resignation")
    assert (view["turn"], view["you"]) == (None, 0)
    assert [(e["type"], e["seat"]) for e in host.events()[-2:]] == [
        ("resigned", 0),
        ("game_ended", 1),
    ]
    assert host.view()["seats"][0].items() >= {"name": "North", "user_id": "u1"}.items()
    assert ok(host.seat(0).resign(key="once")) == view
    assert code(host.seat(1).resign()) == "game_finished"

    record = host.record()
    assert (record["format"], record["ended_by"], record["winner"]) == (3, "resignation", 1)
    assert [(hand["moves"], hand["winner"]) for hand in record["hands"]] == [(["7D"], None)]
    assert (replay(record).winner, replay(record).ended_by) == (1, "resignation")
    for forged in ({"winner": 0}, {"ended_by": "play"}, {"format": 1}, {"hands": []}):
        with pytest.raises(BadRecord):
            replay(record | forged)

    rematch = ok(host.seat(0).rematch())["game"]
    assert [seat["resigned"] for seat in rematch["seats"]] == [False, False]


def test_a_resignation_between_hands_leaves_no_interrupted_hand(api):
    host = api.create(players=2, rules={"hands_to_win": 2})
    winner = host.play_hand()["last_hand"]["winner"]
    assert ok(host.resign(seat=winner))["winner"] == 1 - winner
    assert [hand["winner"] for hand in host.record()["hands"]] == [winner]
    assert replay(host.record()).winner == 1 - winner


def test_at_a_larger_table_a_bot_plays_the_seat_and_its_token_only_reads(api):
    host = api.create(auto_deal=True)
    turn = host.view()["turn"]
    quitter = host.seat(turn)
    view = ok(quitter.resign())
    assert (view["moves"], view["ended_by"]) == (["7D"], None)
    assert ok(quitter.resign()) == quitter.view() == view
    for refused in (
        quitter.move("pass"),
        quitter.deal(),
        quitter.change_seat(turn, bot="expert"),
        quitter.resign(seat=(turn + 1) % 4),
    ):
        assert code(refused) == "forbidden"
    while view["status"] == "playing":
        assert view["turn"] != turn
        view = ok(host.move(first_legal(host.view())))
    record = host.record()
    assert (record["format"], record["ended_by"], record["seats"][turn]["resigned"]) == (
        1,
        "play",
        True,
    )
    assert replay(record).winner == view["winner"]


def test_the_host_names_a_persons_seat(api):
    host = api.create(seats=[{}, {}, {"bot": "random"}], auto_deal=True)
    assert code(host.spectator().resign()) == "token_required"
    for body in ({}, {"seat": 2}, {"seat": 3}):
        assert code(host.resign(**body)) == "invalid_request"


def test_a_game_as_text_says_what_the_callers_view_does(api):
    host = api.create(seats=[{"name": "North"}, {"name": "Kim"}, {"name": "Kim"}, {}])
    assert host.text().startswith("Waiting for the first deal.\n")
    ok(host.deal(hands=WORKED_DEAL))
    for move in ("7D", "7H", "8D", "pass"):
        ok(host.move(move))
    north = host.seat(0)
    view = north.view()
    assert north.text().splitlines() == [
        "Hand 1: North (you) to play.",
        "Table: clubs not started; diamonds 7D to 8D; hearts 7H; spades not started.",
        "Players: North (you), 12 cards; Kim (seat 1), 12 cards; Kim (seat 2), 12 cards;"
        " Seat 3, 13 cards.",
        "Last moves: North (you) played 7D; Kim (seat 1) played 7H; Kim (seat 2) played 8D;"
        " Seat 3 passed.",
        "Score: North (you) 0 hands won; Kim (seat 1) 0 hands won; Kim (seat 2) 0 hands won;"
        " Seat 3 0 hands won.",
        f"Your cards: {' '.join(view['seats'][0]['cards'])}.",
        f"Legal moves: {' '.join(view['legal_moves']['cards'])}.",
    ]
    assert describe(view) == north.text()
    assert "cards:" not in host.spectator().text().lower()
    assert north.get("/text").headers["Content-Type"] == "text/plain; charset=utf-8"


def test_the_text_credits_a_stand_ins_win_to_the_bot(api):
    view = api.create(seats=[{"name": "North", "bot": "random"}] * 3, auto_deal=True).view()
    view["seats"][view["winner"]]["resigned"] = True
    assert describe(view).startswith(f"Game over: the bot in seat {view['winner']} won.\n")
