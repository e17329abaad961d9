"""Who is dealt in by quick match, and when, on a clock that the test sets."""

from datetime import datetime

import pytest

from sevens_service.apps import App
from tests.harness.api import Caller, first_legal, ok
from tests.harness.in_process import FakeClock, in_process


@pytest.fixture
def clock():
    return FakeClock()


@pytest.fixture
def ask(clock, tmp_path):
    with in_process(clock, data_dir=tmp_path, apps=(App("site", ("key",)),)) as api:
        api.headers["X-API-Key"] = "key"

        def ask(user_id, **options):
            wanted = {"user_id": user_id, "players": 2, "open_seats": "random"} | options
            seated = ok(api.post("/v1/quick-match", json=wanted))
            return Caller(api, seated["game"]["id"], seated["token"])

        yield ask


@pytest.mark.parametrize("leaving", [{"open": True}, {"away": True}])
def test_a_table_with_nobody_present_has_no_countdown(ask, clock, leaving):
    first = ask("first", players=4)
    assert ok(first.change_seat(0, **leaving))["game"]["start_deadline"] is None
    clock.advance(3600)
    second = ask("second", players=4)
    view = second.view()
    for deadline in ("start_deadline", "patience_deadline"):
        assert round(1000 * datetime.fromisoformat(view[deadline]).timestamp()) == clock() + 60_000
    clock.advance(59)
    assert ask("third", players=4).id == second.id == first.id
    clock.advance(1)
    assert second.view()["status"] == "playing"


def test_a_double_tap_gets_the_same_seat_for_10_seconds(ask, clock):
    ask("first")
    second = ask("second")
    assert ask("third").id != second.id
    clock.advance(10)
    assert ask("second").token == second.token
    clock.advance(0.001)
    assert ask("second").id != second.id


def test_a_user_who_has_moved_resigned_or_left_gets_a_new_seat(ask):
    players = [ask(f"u{seat}", players=3) for seat in range(3)]
    view = players[0].view()
    mover, quitter, leaver = ((view["turn"] + step) % 3 for step in range(3))
    ok(players[mover].move(first_legal(players[mover].view())))
    ok(players[quitter].resign())
    ok(players[leaver].change_seat(leaver, bot="random"))
    assert players[0].id not in {ask(f"u{seat}", players=3).id for seat in range(3)}


@pytest.mark.slow
def test_however_many_have_come_and_gone_the_one_who_waits_is_joined(ask):
    waiting = ask("waiting", players=3)
    for number in range(210):
        ok(ask(f"u{number}", players=3).change_seat(1, open=True))
    assert ask("next", players=3).id == waiting.id


@pytest.mark.parametrize(("turn_seconds", "patience"), [(None, 60), (30, 60), (3600, 3600)])
def test_the_default_patience_is_never_shorter_than_a_turn(ask, turn_seconds, patience):
    view = ask("first", turn_seconds=turn_seconds, auto_pass=True).view()
    assert (view["patience_seconds"], view["auto_pass"]) == (patience, True)
