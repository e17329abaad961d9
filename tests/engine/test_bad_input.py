"""A wrong argument is refused at once, with its cause. NumPy's integers are integers."""

import json
from random import Random

import numpy as np
import pytest

from sevens_engine import (
    HOST,
    HouseRules,
    Malformed,
    Match,
    Occupant,
    bots,
    record_of,
    sample_hands,
    view_of,
)
from tests.harness.vectors import WORKED_DEAL


@pytest.fixture
def match():
    match = Match.new(4, seed=1)
    match.deal(WORKED_DEAL)
    return match


@pytest.mark.parametrize("call", [view_of, record_of])
@pytest.mark.parametrize("viewer", [7, 4, -1, True, 1.0, "1", "Host", None, np.array([1, 2])])
def test_a_viewer_that_the_match_does_not_have_is_refused(match, call, viewer):
    with pytest.raises(Malformed, match="viewer must be a seat from 0 to 3, HOST or SPECTATOR"):
        call(match, viewer)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda m: Match.new(rules={"hands_to_win": 2}), "rules must be a HouseRules"),
        (lambda m: Match.new(rules={}), "rules must be a HouseRules"),
        (lambda m: Match.new(rules=HouseRules), "rules must be a HouseRules"),
        (lambda m: Match.new(4.0), "players must be a whole number"),
        (lambda m: Match.new(seed=10**5000), "seed must be text"),
        (lambda m: Match.new(seed=Random(1)), "seed must be text"),
        (lambda m: HouseRules.from_mapping({"jokers": 2}), "unknown house rule: 'jokers'"),
        (lambda m: Match.new().deal(4), "one list of cards a seat"),
        (lambda m: Match.new().deal(dict(enumerate(WORKED_DEAL))), "one list of cards a seat"),
        (lambda m: Match.new().deal([*map(" ".join, WORKED_DEAL)]), "one list of cards a seat"),
        (lambda m: Match.new().deal(iter(WORKED_DEAL)), "one list of cards a seat"),
        (lambda m: m.play("7D", "0"), "seat must be a whole number"),
        (lambda m: m.play("7D", False), "seat must be a whole number"),
        (lambda m: m.apply("7D"), "not a parsed move"),
        (lambda m: m.apply(m.hand.held[0]), "not a parsed move"),
        (lambda m: view_of(view_of(m, 0), 0), "match must be a Match"),
        (lambda m: record_of(m, HOST, [Occupant()]), "each of the 4 seats"),
        (lambda m: record_of(m, HOST, ["N", "E", "S", "W"]), "an Occupant"),
        (lambda m: bots.heuristic(m), "view must be a game's view"),
        (lambda m: bots.expert(record_of(m)), "not a game's view: it has no 'turn'"),
        (lambda m: bots.choose("clever", m), "random, heuristic, expert"),
        (lambda m: m.playout("clever", Random(0)), "random, heuristic, expert"),
        (lambda m: m.playout(lambda view: None, Random(0)), "None is not a card"),
        (lambda m: m.playout("random", 1), "rng must be a random.Random"),
        (lambda m: sample_hands(view_of(m, 0), np.random.default_rng()), "rng must be"),
        (lambda m: sample_hands(m, Random(0)), "view must be a game's view"),
        (lambda m: Match.from_view(view_of(m, 0), None), "one list of cards a seat"),
        (lambda m: Match.from_view(view_of(m, 0) | {"turn": 2}, WORKED_DEAL), "`turn` does not"),
    ],
)
def test_a_wrong_argument_is_malformed_and_changes_nothing(match, call, message):
    before = match.copy()
    with pytest.raises(Malformed, match=message):
        call(match)
    assert match == before


def test_junk_in_any_field_of_a_view_is_malformed_or_harmless(match):
    for move in ("7D", "7H", "8D", "pass"):
        match.move(move)
    good = view_of(match, 0)
    refused = set()
    for junk in (None, -1, 99, 1.5, "x", [], ["pass"] * 9, ["7D", "7D"], {}, {"x": 1}):
        views = {field: good | {field: junk} for field in good}
        for field in good["seats"][1]:
            first, second, *rest = good["seats"]
            views[field] = good | {"seats": [first, second | {field: junk}, *rest]}
        for field, view in views.items():
            try:
                Match.from_view(view, sample_hands(view, Random(0))).playout("random", Random(0))
            except Malformed:
                refused.add(field)
    assert refused >= {"rules", "moves", "layout", "opener", "card_count", "points", "passes_left"}


def test_numpys_integers_are_taken_as_plain_ones():
    def position(number):
        rules = HouseRules(hands_to_win=number(2))
        match = Match.new(number(4), rules=rules, seed=number(42), dealer=number(3))
        match.deal(np.array(WORKED_DEAL))
        match.play("7D", number(0))
        return json.dumps([view_of(match, number(1)), record_of(match)])

    assert position(np.int64) == position(int)
    assert '"you": 1' in position(np.int64)
