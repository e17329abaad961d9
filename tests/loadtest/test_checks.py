"""What a table shows its bots, and what it holds them and the service to."""

import asyncio
import random
from collections import Counter

import pytest

from sevens_cli.loadtest.options import Options
from sevens_cli.loadtest.worker.bots import Bots
from sevens_cli.loadtest.worker.games import check_record, game_under_way, moves_made, seat_view
from sevens_cli.loadtest.worker.run_state import GameAbandoned, RunState
from sevens_engine import BadRecord, Match, record_of
from sevens_engine.arena import new_player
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
    name = f"{tmp_path / 'bot.py'}:choose"
    state, view = RunState(Options(bots=(name,))), api.create(auto_deal=True).view()
    bots = Bots(state)

    with pytest.raises(GameAbandoned):
        asyncio.run(bots.call(name, new_player(bots.loaded[name]), seat_view(view)))

    assert "choose failed" in state.counters.failure
    assert answer.strip("'") in state.counters.failure


def test_first_games_end_at_an_even_rate_from_the_first_move():
    rng = random.Random(1)

    def moves_left(table):
        game = game_under_way(Options(), table, rng)
        match = Match.new(4, seed=game["seed"])
        match.deal()
        for move in game["setup"]["moves"]:
            match.move(move)
        match.playout("random", rng)
        return len(record_of(match)["hands"][0]["moves"]) - len(game["setup"]["moves"])

    # A game has about 52 moves, so 200 of 2,080 tables end theirs in each 5.
    endings = Counter((moves_left(table) - 1) // 5 for table in range(2080))
    assert [endings[window] for window in range(8)] == pytest.approx([200] * 8, rel=0.15)


def test_first_matches_have_any_number_of_hands_left():
    rng = random.Random(1)

    games = [game_under_way(Options(hands_to_win=2), table, rng) for table in range(1000)]

    # Such a match has two hands to five, and 3.2 on average.
    hands = Counter(game["rules"]["hands_to_play"] for game in games)
    assert [hands[1], hands[2]] == pytest.approx([1000 / 3.2] * 2, rel=0.15)
    assert hands.keys() == {1, 2, 3, 4, 5}
