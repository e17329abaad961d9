"""Matches on points, over HTTP."""

import pytest

from sevens_engine import replay
from tests.harness.api import code, ok

RULES = {"leftover_points": "cards", "hands_to_play": 3}


@pytest.mark.parametrize(
    ("rules", "fields"),
    [
        ({"hands_to_play": 3}, ["hands_to_play", "leftover_points"]),
        ({"points_limit": 9, "leftover_points": "none"}, ["leftover_points", "points_limit"]),
        (RULES | {"hands_to_win": 2}, ["hands_to_play", "hands_to_win"]),
        (RULES | {"hands_to_play": 51}, ["hands_to_play"]),
        (RULES | {"points_limit": 501}, ["points_limit"]),
        ({"hands_to_win": 0}, ["hands_to_win"]),
    ],
)
def test_rules_that_make_no_match_are_a_422_that_names_them(api, rules, fields):
    response = api.post("/v1/games", json={"rules": rules})
    assert (response.status_code, code(response)) == (422, "invalid_request")
    named = sorted(error["field"] for error in response.json()["errors"])
    assert named == [f"rules.{field}" for field in fields]


def test_a_tie_is_broken_by_a_hand_that_an_earlier_request_stored(either_api):
    seats = [{"bot": "random"}] * 5
    host = either_api.create(seats=seats, rules=RULES, seed=46)
    for _ in range(3):
        ok(host.deal())
    view, record = host.view(), host.record()
    scores = [(seat["points"], seat["hands_won"]) for seat in view["seats"]]
    first, second, last = (hand["winner"] for hand in record["hands"])
    assert scores[first] == scores[second] == min(scores) != scores[last]
    assert first < second == view["winner"] == replay(record).winner
    ending = host.events()[-1]
    assert (ending["type"], ending["seat"]) == ("game_ended", second)
    assert (record["format"], record["id"]) == (2, host.id)
    assert ok(host.rematch())["game"]["rules"] == view["rules"]


def test_a_view_gives_a_rule_that_is_off_as_null_and_a_record_leaves_it_out(api):
    host = api.create(rules={"hands_to_play": None})
    rules, record = host.view()["rules"], host.record()
    assert (rules.pop("hands_to_play"), rules.pop("points_limit")) == (None, None)
    assert (record["format"], record["id"], record["rules"]) == (1, host.id, rules)


def test_a_key_is_not_repeated_for_another_length_of_match(api):
    headers = {"Idempotency-Key": "a match of three hands"}
    ok(api.post("/v1/games", json={"rules": RULES}, headers=headers))
    longer = api.post("/v1/games", json={"rules": RULES | {"hands_to_play": 4}}, headers=headers)
    assert code(longer) == "idempotency_key_reused"
