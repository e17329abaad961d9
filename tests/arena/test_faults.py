import json
import re
import time
from dataclasses import replace

import numpy as np
import pytest

from sevens_cli.replay.game import RecordedGame
from sevens_cli.replay.record_file import Source
from sevens_engine import HouseRules, Malformed, replay
from sevens_engine.arena import BadBot, BotFailed, Interrupted, run
from sevens_engine.arena.faults import Faults

BOTS = """
import os, random, time

def first(view):
    return (view["legal_moves"]["cards"] or ["pass"])[0]

def any_move(view):
    return random.choice(view["legal_moves"]["cards"] or ["pass"])

def from_numpy(view):
    import numpy
    return str(numpy.random.choice(view["legal_moves"]["cards"] or ["pass"]))

def erratic(view):
    number = int(view["id"].removeprefix("game-")) % 10
    if number == 1: os._exit(0)
    if number == 2: random.choice([])
    if number == 3: return "1Z"
    return first(view)

def hopeless(view):
    return None

def hangs_in_game_2(view):
    while view["id"] == "game-2":
        pass
    return first(view)

class OneSeat:
    seat = None
    def choose(self, view):
        self.seat = self.seat or (view["id"], view["you"])
        assert self.seat == (view["id"], view["you"])
        return first(view)
"""


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "mine.py").write_text(BOTS)
    return tmp_path


def first(view):
    return (view["legal_moves"]["cards"] or ["pass"])[0]


def outcome(*arguments, **options):
    return replace(run(*arguments, **options), seconds=0)


def test_a_fault_forfeits_one_game_which_is_saved(folder):
    said = []
    table = ["mine.py:erratic", "random"]
    report = run(table, 20, seed=1, on_fault="forfeit", save_faults_to="bad", notice=said.append)
    erratic, other = report.results
    assert (erratic.faults, other.faults) == (Faults(crashed=4, illegal=2), Faults())
    assert 0 < erratic.thinking.mean_ms <= erratic.thinking.max_ms
    assert len(said) == 2
    assert "mine.py:erratic forfeited game 1" in said[0]
    records = {path.stem: json.loads(path.read_text()) for path in (folder / "bad").iterdir()}
    assert set(records) == {f"game-{number}" for number in (1, 2, 3, 11, 12, 13)}
    assert re.search(r"IndexError.*mine.py, line 17", records["game-2"]["faults"][0]["cause"])
    lost = sum(replay(each).winner == each["faults"][0]["seat"] for each in records.values())
    assert sum(each["winner"] is None for each in records.values()) == lost
    assert erratic.wins + other.wins + lost == report.games == 20


def test_random_plays_a_forfeited_seat_and_its_wins_go_to_nobody():
    forfeited = run(["mine.py:hopeless", "random", "heuristic"], 90, seed=1, on_fault="forfeit")
    played = run(["random", "random", "heuristic"], 90, seed=1)
    assert played.results[0].wins > 0
    assert [r.wins for r in forfeited.results] == [0, *(r.wins for r in played.results[1:])]
    assert forfeited.results[1].low == pytest.approx(played.results[1].low)


def test_games_with_a_fault_are_saved_past_the_first_games_up_to_the_limit(folder):
    table, options = ["mine.py:erratic", "random"], {"on_fault": "forfeit", "save_to": "games"}
    run(table, 10, first_game=4, save_limit=2, **options)
    saved = {path.stem for path in (folder / "games").iterdir()}
    assert saved == {"game-4", "game-5", "game-11", "game-12"}


@pytest.mark.slow
def test_a_time_out_stops_the_run_or_forfeits():
    table = ["mine.py:hangs_in_game_2", "random"]
    with pytest.raises(BotFailed, match=r"failed in game 2 .* It took more than 1000 ms"):
        run(table, 4, move_ms=1000)
    result = run(table, 4, move_ms=1000, on_fault="forfeit").results[0]
    assert (result.faults, result.thinking.max_ms) == (Faults(timed_out=1), 1000)


@pytest.mark.slow
@pytest.mark.parametrize(
    "bot", ["mine.py:any_move", "mine.py:from_numpy", "mine.py:OneSeat", first]
)
def test_a_process_of_its_own_changes_no_result(bot):
    table = [bot, "heuristic", "mine.py:OneSeat", "mine.py:any_move"]
    together = outcome(table, 24, seed=1)
    assert outcome(table, 24, seed=1, on_fault="forfeit", jobs=2) == together
    assert outcome(table, 24, seed=1, move_ms=60_000) == together


def test_numpys_generator_is_seeded_and_left_as_it_was():
    results = []
    for callers_seed in (1, 2):
        np.random.seed(callers_seed)
        results.append(outcome(["mine.py:from_numpy", "random"], 20, seed=1))
        assert np.random.random() == np.random.RandomState(callers_seed).random()
    assert results[0] == results[1]


def test_a_bot_that_another_process_cannot_load_is_refused():
    with pytest.raises(BadBot, match="<lambda> cannot be loaded in a process of its own"):
        run([lambda view: "pass", "random"], on_fault="forfeit")
    with pytest.raises(BadBot, match="has no function `best`"):
        run(["mine.py:best", "random"], on_fault="forfeit")


@pytest.mark.parametrize("options", [{"move_ms": 0}, {"on_fault": "ignore"}])
def test_a_bad_argument_is_named(options):
    with pytest.raises(Malformed, match=f"{next(iter(options))} must be"):
        run(["random", "random"], **options)


def test_an_interruption_gives_the_results_so_far_and_the_bot_that_is_stuck():
    def stuck(view):
        if view["id"] == "game-3":
            time.sleep(0.5)
            raise KeyboardInterrupt
        return first(view)

    with pytest.raises(Interrupted) as caught:
        run([stuck, "random"], seed=1)
    assert caught.value.report.games == 2
    assert [(each.bot, each.game) for each in caught.value.stuck] == [("stuck", 3)]


@pytest.mark.parametrize("move_ms", [None, 60_000], ids=["here", "isolated"])
def test_a_bot_gets_the_very_views_that_view_of_gives(folder, move_ms):
    (folder / "watcher.py").write_text(
        "import json\n"
        "def choose(view):\n"
        "    with open('views', 'a') as views: print(json.dumps(view), file=views)\n"
        "    return 'pass' if view['legal_moves']['can_pass'] else view['legal_moves']['cards'][0]"
    )
    table, rules = ["watcher.py:choose", "heuristic", "random"], HouseRules(2, "pips", "7S", 2)
    run(table, 1, seed=1, rules=rules, move_ms=move_ms, save_to="games")
    game = RecordedGame(json.loads((folder / "games/game-1.json").read_text()), Source(""))
    views = [*map(json.loads, (folder / "views").read_text().splitlines())]
    assert views == list(game.turns_of(views[0]["you"]))
