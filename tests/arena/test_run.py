import gc
import json
import multiprocessing
import os
import random
import tracemalloc
from collections import Counter
from copy import deepcopy
from dataclasses import dataclass, replace
from itertools import combinations

import pytest

from sevens_engine import GameView, HouseRules, Malformed, Match, bots, replay
from sevens_engine.arena import BadBot, BotFailed, JobLost, run
from tests.referee import PACK, Referee

HOUSE = HouseRules(hands_to_win=2, leftover_points="pips", opening_card="7S", voluntary_passes=2)


def legal(view):
    return view["legal_moves"]["cards"] + ["pass"] * view["legal_moves"]["can_pass"]


def first(view):
    return legal(view)[0]


def any_move(view):
    return random.choice(legal(view))


def outcome(*arguments, **options):
    return replace(run(*arguments, **options), seconds=0)


def records_in(folder):
    paths = sorted(folder.iterdir(), key=lambda path: int(path.stem.removeprefix("game-")))
    return [json.loads(path.read_text()) for path in paths]


@pytest.mark.parametrize("games", [1, 2, 3, 100, 101])
def test_it_plays_exactly_the_games_asked_for(games):
    told = []
    report = run(["random", "heuristic", first], games, seed=1, progress=told.append)
    assert report.games == sum(result.wins for result in report.results) == sum(told) == games
    assert [result.bot for result in report.results] == ["random", "heuristic", "first"]
    for result in report.results:
        assert 0 <= result.low <= result.win_rate == result.wins / games <= result.high <= 1


def test_the_seed_decides_and_a_random_one_is_reported():
    table = ["random"] * 3
    assert outcome(table, 200, seed=42) == outcome(table, 200, seed="42")
    assert outcome(table, 200, seed=42).results != outcome(table, 200, seed=43).results
    unseeded = outcome(table, 200)
    assert unseeded == outcome(table, 200, seed=unseeded.seed)
    assert unseeded.seed != run(table, 1).seed


@pytest.mark.parametrize(
    "table",
    [["heuristic", "random", "random"], [any_move, "sevens_engine.bots:heuristic", "random"]],
)
def test_the_results_do_not_depend_on_the_jobs(table):
    alone = outcome(table, 200, seed=1, first_game=2)
    assert outcome(table, 200, seed=1, first_game=2, jobs=3) == alone
    assert not multiprocessing.active_children()


@pytest.mark.parametrize("rules", [HouseRules(), HOUSE], ids=["plain", "house rules"])
@pytest.mark.parametrize(
    ("table", "games"),
    [
        (["random", "heuristic"], 501),
        (["heuristic", "random", "random", "heuristic", "random"], 501),
        (["expert", "heuristic"], 12),
        (["expert", "random", "heuristic"], 40),
        (["expert", "random", "heuristic", "expert", "random", "heuristic"], 20),
        (["expert", first, "heuristic", "random"], 20),
    ],
)
@pytest.mark.slow
def test_compiling_changes_no_result(table, games, rules):
    pytest.importorskip("numba")
    plain = outcome(table, games, seed="same", rules=rules, compiled=False)
    assert outcome(table, games, seed="same", rules=rules, compiled=True) == plain
    assert outcome(table, games, seed="same", rules=rules, compiled=True, jobs=2) == plain


@dataclass(frozen=True)
class RulesWithMisere(HouseRules):
    misere: bool = False
    """For two players: whoever goes out loses."""


@pytest.mark.parametrize("compiled", [False, pytest.param(True, marks=pytest.mark.slow)])
def test_a_rule_that_the_kernel_does_not_know_is_played_through_match(monkeypatch, compiled):
    if compiled:
        pytest.importorskip("numba")
    went_out = Match.winner.fget
    monkeypatch.setattr(Match, "winner", property(lambda m: went_out(m) ^ m.rules.misere))

    def wins(rules):
        report = run(["heuristic", "random"], 100, seed=1, rules=rules, compiled=compiled)
        return [result.wins for result in report.results]

    plain = wins(RulesWithMisere())
    assert plain[0] > 80
    assert wins(RulesWithMisere(misere=True)) == plain[::-1]


def test_an_unknown_rule_at_its_default_keeps_the_kernel(monkeypatch):
    monkeypatch.setattr(Match, "apply", None)
    assert run(["heuristic", "random"], 10, rules=RulesWithMisere(hands_to_win=2)).games == 10


@pytest.mark.parametrize("rules", [HouseRules(), HOUSE], ids=["plain", "house rules"])
@pytest.mark.parametrize("players", [2, 3, 4, 5, 6])
def test_saved_games_replay_and_are_the_games_that_were_counted(tmp_path, players, rules):
    table = ["heuristic", "random", "expert", "random", "random", "random"][:players]
    report = run(table, 31, seed=1, rules=rules, save_to=tmp_path / "games")
    records = records_in(tmp_path / "games")
    assert len(records) == 31
    wins, counted = Counter(), Counter()
    for record in records:
        wins[record["seats"][replay(record).winner]["bot"]] += 1
    for result in report.results:
        counted[result.bot] += result.wins
    assert wins == counted
    turns = sum(len(hand["moves"]) for record in records for hand in record["hands"])
    assert report.mean_turns == turns / 31


def test_only_the_first_games_are_saved(tmp_path):
    run(["random", first], 50, seed=1, first_game=9, save_to=tmp_path, save_limit=3, jobs=2)
    assert {path.stem for path in tmp_path.iterdir()} == {"game-9", "game-10", "game-11"}


def test_saving_again_keeps_the_earlier_games(tmp_path):
    run(["random", first], 2, seed=1, save_to=tmp_path)
    earlier = {path: path.read_text() for path in tmp_path.iterdir()}
    for seed in (2, 2, 1):
        run(["random", first], 2, seed=seed, save_to=tmp_path)
    assert {path: path.read_text() for path in earlier} == earlier
    assert {path.stem for path in tmp_path.iterdir() if path not in earlier} == {
        "game-1-2",
        "game-2-2",
    }


def test_no_deal_comes_twice_and_every_bot_gets_every_seat_and_every_neighbour(tmp_path):
    rules = HouseRules(hands_to_win=2)
    run(["random", "heuristic", first, any_move], 120, seed=1, rules=rules, save_to=tmp_path)
    records = records_in(tmp_path)
    held = [str(cards) for record in records for hand in record["hands"] for cards in hand["cards"]]
    assert len(set(held)) == len(held)
    seatings = [tuple(seat["name"] for seat in record["seats"]) for record in records]
    for start in range(0, 120, 4):
        by_seat = zip(*seatings[start : start + 4], strict=True)
        assert [len(set(names)) for names in by_seat] == [4, 4, 4, 4]
    assert len(set(seatings)) == 24


def test_the_shuffle_gives_each_seat_its_share_of_every_card_and_pair_of_cards(tmp_path):
    run(["random"] * 3, 1000, seed=1, save_to=tmp_path)
    deals = [record["hands"][0]["cards"] for record in records_in(tmp_path)]
    assert {tuple(map(len, deal)) for deal in deals} == {(18, 17, 17)}
    held = Counter((seat, card) for deal in deals for seat in range(3) for card in deal[seat])
    expected = {(seat, card): 1000 * (18, 17, 17)[seat] / 52 for seat in range(3) for card in PACK}
    # Chi-squared with 102 degrees of freedom, at one in a thousand either way.
    assert 63 < sum((held[cell] - mean) ** 2 / mean for cell, mean in expected.items()) < 152
    together = Counter(pair for deal in deals for hand in deal for pair in combinations(hand, 2))
    share = (18 * 17 + 2 * 17 * 16) / (52 * 51)
    error = (1000 * share * (1 - share)) ** 0.5
    assert all(abs(together[pair] - 1000 * share) < 4.5 * error for pair in combinations(PACK, 2))


def test_a_bot_sees_its_own_view_and_nothing_more(tmp_path):
    seen = []
    run(
        [lambda view: seen.append(view) or first(view), "random", "random"],
        1,
        seed=1,
        rules=HOUSE,
        save_to=tmp_path,
    )
    (record,) = records_in(tmp_path)
    you, views = seen[0]["you"], iter(seen)
    referee = Referee(3, None, record["hands"][0]["dealer"], **record["rules"])
    for hand in record["hands"]:
        referee.deal(hand["cards"])
        for move in hand["moves"]:
            if referee.turn == you:
                view = next(views)
                referee.check(view, sees={you})
                assert view.keys() == GameView.__annotations__.keys()
                assert view["seed"] is view["seed_sha256"] is None
            referee.move(move)
    assert next(views, None) is None


def test_changing_the_view_does_no_harm():
    def wreck(value):
        if isinstance(value, dict | list):
            for part in value.values() if isinstance(value, dict) else value:
                wreck(part)
            value.clear()

    def vandal(view):
        move = first(view)
        wreck(view)
        return move

    tidy, wrecked = (run([bot, "random"], 50, seed=1, rules=HOUSE) for bot in (first, vandal))
    assert (tidy.mean_turns, tidy.results[1]) == (wrecked.mean_turns, wrecked.results[1])


def test_the_callers_random_numbers_are_left_as_they_were():
    before = random.getstate()
    run([any_move, "random"], 5)
    assert random.getstate() == before


def test_a_built_in_function_is_the_same_entry_as_its_name():
    by_name = outcome(["heuristic", "random"], 50, seed=1)
    assert outcome([bots.heuristic, bots.random], 50, seed=1) == by_name


def test_different_functions_of_one_name_are_told_apart():
    one, other = (lambda view: first(view)), (lambda view: legal(view)[-1])
    names = [result.bot for result in run([one, other, one], 3).results]
    assert names == ["<lambda>", "<lambda> (2)", "<lambda>"]


def peak_memory(games):
    tracemalloc.start()
    # Collecting empties CPython's free lists, whose freed objects tracemalloc counts as held.
    run(["random", "random"], games, seed=1, compiled=False, progress=lambda _: gc.collect())
    _, most = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    return most


@pytest.mark.slow
def test_memory_does_not_grow_with_the_games():
    # In a new interpreter, since tracemalloc would count the threads that other tests left.
    with multiprocessing.get_context("spawn").Pool(1) as fresh:
        _, few, many = fresh.map(peak_memory, [100, 100, 1000])  # The first fills the caches.
    assert many < few + 2000


@pytest.mark.parametrize(
    ("bot", "cause"),
    [
        (lambda view: view["hand"], r"raised KeyError: 'hand' \(.*test_run.py, line \d+\)"),
        (lambda view: exit(3), "raised SystemExit: 3"),
        (lambda view: None, "returned None, not a card"),
        (lambda view: legal(view), r"returned \[.*\], not a card"),
        (lambda view: "11X", "returned '11X', not a card"),
        (lambda view: "pass", "illegal move pass. You cannot pass while"),
        (lambda view: "KS", "illegal move KS"),
    ],
)
def test_a_faulty_bot_stops_the_run_with_the_cause(bot, cause):
    with pytest.raises(BotFailed, match=f"<lambda> failed in game 1 of seed 'x', .*{cause}"):
        run([bot, "random"], 10, seed="x")


def rarely_wrong(view):
    if legal(view) == ["AC", "KC"] and len(view["moves"]) > 45:
        view["moves"].clear()
        raise ValueError("both ends")
    return any_move(view)


def test_the_first_failure_is_reported_for_any_jobs_and_can_be_replayed():
    def failure(**options):
        with pytest.raises(BotFailed) as caught:
            run([rarely_wrong, "random", "heuristic"], seed=1, **options)
        return caught.value

    alone = failure()
    assert alone.game > 10
    for again in (failure(jobs=3), failure(first_game=alone.game, games=1)):
        assert (str(again), again.view) == (str(alone), alone.view)
    with pytest.raises(ValueError, match="both ends"):
        rarely_wrong(deepcopy(alone.view))
    assert not multiprocessing.active_children()


def test_a_bot_that_ends_its_process_does_not_hang_the_run():
    with pytest.raises(
        JobLost, match="in game 1, while <lambda> was running: it exited with code 1"
    ):
        run([lambda view: os._exit(1), "random"], 100, jobs=2)
    assert not multiprocessing.active_children()


def test_jobs_work_where_processes_are_spawned(monkeypatch):
    spawn = multiprocessing.get_context("spawn")
    monkeypatch.setattr(multiprocessing, "get_start_method", spawn.get_start_method)
    monkeypatch.setattr(multiprocessing, "Process", spawn.Process)
    table = ["sevens_engine.bots:heuristic", "random"]
    assert outcome(table, 40, seed=1, jobs=2) == outcome(table, 40, seed=1)
    with pytest.raises(BadBot, match="<lambda> cannot be sent to another process"):
        run([lambda view: "pass", "random"], jobs=2)


@pytest.mark.parametrize(
    ("table", "options", "message"),
    [
        (["random"], {}, "2 to 6 bots"),
        (["random"] * 7, {}, "2 to 6 bots"),
        ("random", {}, "2 to 6 bots"),
        (["random", 7], {}, "of type int, and a bot is a function"),
        (["random"] * 2, {"games": 0}, "games must be a whole number"),
        (["random"] * 2, {"games": 1e6}, "games must be a whole number"),
        (["random"] * 2, {"jobs": 0}, "jobs must be a whole number"),
        (["random"] * 2, {"first_game": 0}, "first_game must be a whole number"),
        (["random"] * 2, {"seed": "x" * 129}, "seed must be text"),
        (["random"] * 2, {"rules": {"hands_to_win": 2}}, "rules must be a HouseRules"),
    ],
)
def test_a_bad_argument_is_named(table, options, message):
    with pytest.raises(Malformed, match=message):
        run(table, **options)
