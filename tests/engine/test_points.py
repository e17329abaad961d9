"""Matches on points, and the record format that they need."""

import json
from pathlib import Path
from random import Random

import pytest

from sevens_engine import HouseRules, Malformed, Match, record_of, replay
from sevens_engine.arena import run
from tests.referee import Referee

SAMPLE = Path(__file__).parents[1] / "formats" / "record-2.json"


def played(players, seed, **rules):
    """A finished match of random play, and the referee who followed it."""
    match = Match.new(players, seed=seed, rules=HouseRules(**rules))
    referee, chance = Referee(players, seed, **rules), Random(seed)
    while referee.winner is None:
        match.deal()
        referee.deal()
        while match.turn is not None:
            move = chance.choice(match.legal_moves())
            match.move(move)
            referee.move(move)
    assert match.status == "finished"
    return match, referee


def test_points_and_then_hands_won_and_then_the_later_win_decide_as_the_referee_says():
    decided_by = set()
    for seed in range(120):
        match, referee = played(5, seed, leftover_points="cards", hands_to_play=3)
        assert (match.winner, match.hand_number) == (referee.winner, 3)
        tied = [seat for seat in range(5) if match.points[seat] == min(match.points)]
        level = [seat for seat in tied if match.hands_won[seat] == match.hands_won[match.winner]]
        if len(level) > 1 and match.winner not in (level[0], match.last_hand.winner):
            decided_by.add("a win before the last hand")
        decided_by.add("points" if len(tied) == 1 else "hands won" if len(level) == 1 else "later")
    assert decided_by == {"points", "hands won", "later", "a win before the last hand"}


def test_a_tie_between_seats_that_won_no_hand_goes_to_the_lowest():
    match, _ = played(4, 1, leftover_points="cards", hands_to_play=2)
    match.points, match.hands_won, match.recent_winners = [9, 2, 9, 2], [1, 0, 1, 0], (2, 0)
    assert match.winner == 1


def test_a_match_ends_on_reaching_the_limit_or_its_last_hand_whichever_is_first():
    def hands(**rules):
        return played(3, 1, leftover_points="pips", **rules)[0].hand_number

    highest = max(played(3, 1, leftover_points="pips", hands_to_play=4)[0].points)
    assert hands(points_limit=highest) == hands(points_limit=highest, hands_to_play=9) == 4
    assert hands(points_limit=highest + 1) > 4
    assert hands(points_limit=highest, hands_to_play=2) == 2


def test_a_limit_that_nobody_reaches_ends_with_the_50th_hand():
    match, referee = played(2, 1, leftover_points="cards", points_limit=500)
    assert (match.hand_number, match.winner) == (50, referee.winner)


@pytest.mark.parametrize(
    ("rules", "message"),
    [
        ({"hands_to_play": 3}, "leftover_points must be cards or pips"),
        ({"points_limit": 9, "leftover_points": "pips", "hands_to_win": 2}, "hands_to_win must"),
        ({"hands_to_play": 51}, "from 1 to 50"),
        ({"points_limit": 0}, "from 1 to 500"),
        ({"hands_to_win": None}, "from 1 to 10"),
    ],
)
def test_rules_that_make_no_match_are_refused(rules, message):
    with pytest.raises(Malformed, match=message):
        HouseRules(**rules)


def test_a_record_is_format_1_unless_a_later_rule_is_set():
    plain = record_of(played(2, 1, leftover_points="pips")[0])
    assert (plain["format"], plain["id"]) == (1, "local")
    assert [*plain["rules"]] == [
        "hands_to_win",
        "leftover_points",
        "opening_card",
        "voluntary_passes",
    ]
    on_points = record_of(played(2, 1, leftover_points="pips", points_limit=9)[0])
    assert (on_points["format"], on_points["rules"]) == (2, plain["rules"] | {"points_limit": 9})


def test_the_sample_of_record_format_2_replays():
    """The sample is never made again."""
    record = json.loads(SAMPLE.read_text("utf-8"))
    match = replay(record)
    assert (record["format"], match.winner, match.points) == (2, 1, [62, 56, 68])
    assert match.last_hand.winner != match.winner
    assert record_of(match)["hands"] == record["hands"]


def test_the_arena_plays_whole_matches_and_credits_the_winner_on_points(tmp_path):
    rules = HouseRules(leftover_points="pips", hands_to_play=3)
    report = run(["heuristic", "random"], 20, seed=1, rules=rules, save_to=tmp_path, save_limit=20)
    records = [json.loads(path.read_text("utf-8")) for path in tmp_path.iterdir()]
    assert [len(record["hands"]) for record in records] == [3] * 20
    winners = [record["seats"][replay(record).winner]["bot"] for record in records]
    assert [each.wins for each in report.results] == [*map(winners.count, ["heuristic", "random"])]
