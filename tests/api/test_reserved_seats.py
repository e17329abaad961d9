"""Challenges and rematches: nobody is put into a game by an opponent."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.harness.api import Caller, code, ok

CHALLENGE = [{"user_id": "u1"}, {"user_id": "u4", "name": "South", "reserved": True}]


def seats(view, field):
    return [seat[field] for seat in view["seats"]]


def rematch_as_host(host):
    called = ok(host.rematch())
    return Caller(host.api, called["game"]["id"], called["token"])


@pytest.fixture
def finished(api):
    host = api.create(players=3, auto_deal=True, turn_seconds=600)
    host.play_hand()
    return host


def test_a_challenge_waits_until_the_host_accepts_it_for_its_user(api):
    host = api.create(seats=CHALLENGE, auto_deal=True)
    view = host.view()
    assert (view["status"], host.seat_tokens[1]) == ("waiting", None)
    assert (seats(view, "reserved"), seats(view, "open")) == ([False, True], [False, False])
    assert code(host.spectator().join()) == code(host.join(user_id="u9")) == "table_full"
    assert code(host.deal()) == "seats_open"
    accepted = ok(host.join(user_id="u4"))
    assert (accepted["seat"], accepted["game"]["status"]) == (1, "playing")
    assert host.holding(accepted["token"]).view()["seats"][1]["name"] == "South"


def test_open_seats_drops_or_fills_a_reserved_seat(api):
    filled = ok(api.create(seats=CHALLENGE).deal(open_seats="random"))["seats"][1]
    assert [filled[field] for field in ("bot", "name", "user_id", "reserved")] == [
        "random",
        None,
        None,
        False,
    ]
    dropped = ok(api.create(seats=[*CHALLENGE, {}]).deal(open_seats="drop"))
    assert seats(dropped, "user_id") == ["u1", None]


@pytest.mark.parametrize(
    "options", [{"seats": [{}, {"reserved": True}]}, {"seats": CHALLENGE, "setup": {}}]
)
def test_a_reserved_seat_needs_a_user_and_a_game_that_waits(api, options):
    assert code(api.post("/v1/games", json=options)) == "invalid_request"


def test_a_seats_rematch_starts_no_clock_until_everyone_has_called_it(finished):
    first = ok(finished.seat(1).rematch())["game"]
    assert (first["status"], first["turn_deadline"]) == ("waiting", None)
    assert seats(first, "reserved") == [True, False, True]
    assert seats(ok(finished.rematch())["game"], "reserved") == [True, False, True]
    assert ok(finished.seat(0).rematch())["game"]["status"] == "waiting"
    last = ok(finished.seat(2).rematch())["game"]
    assert (last["id"], last["status"], last["you"]) == (first["id"], "playing", 2)


def test_the_hosts_rematch_seats_everyone(finished):
    assert ok(finished.rematch())["game"]["status"] == "playing"
    assert code(finished.seat(0).rematch(decline=True)) == "no_rematch"


def test_declining_opens_the_seat(finished):
    assert code(finished.seat(0).rematch(decline=True)) == "no_rematch"
    ok(finished.seat(1).rematch())
    for _ in range(2):
        declined = ok(finished.seat(0).rematch(decline=True))
        assert (declined["token"], declined["game"]["you"]) == (None, None)
        assert seats(declined["game"], "open") == [True, False, False]
    assert code(finished.seat(0).rematch()) == "seat_taken"
    assert code(finished.rematch(decline=True)) == "forbidden"


def test_a_person_whose_seat_was_dropped_has_none_and_the_rest_keep_theirs(finished):
    for seat in (1, 2):
        ok(finished.seat(seat).rematch())
    ok(rematch_as_host(finished).deal(open_seats="drop"))
    assert code(finished.seat(0).rematch()) == "seat_taken"
    assert ok(finished.seat(2).rematch())["game"]["you"] == 1


def test_a_deleted_rematch_is_none_to_decline(finished):
    ok(finished.seat(1).rematch())
    rematch_as_host(finished).delete()
    assert code(finished.seat(0).rematch(decline=True)) == "no_rematch"


def test_declining_again_does_not_show_a_private_rematch_in_play(api):
    host = api.create(players=2, auto_deal=True, private=True)
    ok(host.resign(seat=0))
    ok(host.seat(1).rematch())
    for _ in range(2):
        ok(host.seat(0).rematch(decline=True))
    assert ok(rematch_as_host(host).join())["game"]["status"] == "playing"
    assert code(host.seat(0).rematch(decline=True)) == "no_rematch"


def test_a_new_token_for_a_reserved_seat_leaves_it_to_its_person(finished):
    ok(finished.seat(1).rematch())
    assert ok(rematch_as_host(finished).change_seat(0, new_token=True))["token"] is None
    assert ok(finished.seat(0).rematch())["game"]["you"] == 0


def test_a_finished_game_does_not_change(finished):
    before = finished.record()
    for change in ({"open": True}, {"name": "x"}, {"bot": "random"}, {"away": True}, {}):
        assert code(finished.seat(0).change_seat(0, **change)) == "game_finished"
        assert code(finished.change_seat(0, **change)) == "game_finished"
    assert finished.record() == before


def test_a_new_token_in_a_finished_game_has_the_same_rematch(api, other_api):
    for _ in range(10):
        host = api.create(players=2, auto_deal=True)
        ok(host.resign(seat=0))
        with ThreadPoolExecutor(2) as pool:
            called = pool.submit(host.seat(0).rematch)
            renewed = pool.submit(host.through(other_api).change_seat, 1, new_token=True)
        assert code(host.seat(1).rematch()) == "invalid_token"
        rematch = ok(host.holding(ok(renewed.result())["token"]).rematch())["game"]
        assert (rematch["id"], rematch["status"]) == (ok(called.result())["game"]["id"], "playing")
