"""What a table shows its bots, and what it holds them and the service to."""

import sys

import pytest

from sevens_cli.loadtest.audit import check_record, moves_made
from sevens_cli.loadtest.bots import Players, load_bots, seat_view
from sevens_cli.loadtest.options import Options
from sevens_engine import BadRecord
from tests.harness.api import first_legal, ok


def test_a_bots_view_is_the_one_that_the_service_gives_its_seat(api):
    host = api.create(auto_deal=True, metadata={"room": "9"}, rules={"voluntary_passes": 1})
    view = host.view()
    for _ in range(8):
        assert seat_view(view) == host.seat(view["turn"]).view()
        view = ok(host.move(first_legal(view)))


def test_a_view_tells_how_many_moves_all_its_hands_took(api):
    host = api.create(players=2, auto_deal=True, rules={"hands_to_win": 2})
    view, moves = host.view(), 0
    while view["status"] != "finished":
        view, moves = ok(host.move(first_legal(view))), moves + 1
        assert moves_made(view) == moves


def test_a_legal_record_of_another_game_is_found_out(api):
    ours, theirs = (api.create(seats=[{"bot": "random"}] * 4, auto_deal=True) for _ in range(2))
    view, record = ours.view(), ours.record()

    check_record(record, view, view)
    with pytest.raises(BadRecord, match="seed"):
        check_record(record, theirs.view(), view)
    with pytest.raises(BadRecord, match="winner"):
        check_record(record, view, view | {"winner": (view["winner"] + 1) % 4})
    with pytest.raises(BadRecord, match="moves"):
        check_record(record, view, view | {"version": view["version"] + 1})


@pytest.mark.parametrize("answer", ["'pass'", "'8D'", "'seven'", "None", "['7D']"])
def test_a_move_that_is_not_legal_is_the_bots_fault(api, tmp_path, answer):
    (tmp_path / "bot.py").write_text(f"def choose(view):\n    return {answer}\n")
    players = Players(load_bots(Options(bots=(f"{tmp_path / 'bot.py'}:choose",))) * 4, 10, sys.exit)
    view = api.create(auto_deal=True).view()

    with pytest.raises(SystemExit, match="choose failed") as error:
        players.choose(view["turn"], view)

    assert answer.strip("'") in str(error.value)
