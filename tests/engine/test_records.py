import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sevens_engine import SPECTATOR, BadRecord, HouseRules, Match, record_of, replay, view_of
from tests.harness.vectors import WORKED_DEAL


def finished_match(seed="records"):
    match = Match.new(4, seed=seed, rules=HouseRules(hands_to_win=2, leftover_points="cards"))
    match.deal(WORKED_DEAL)
    while match.winner is None:
        match.deal() if match.turn is None else match.move(match.legal_moves()[0])
    return match


def test_a_record_replays_through_json():
    match = finished_match()
    record = json.loads(json.dumps(record_of(match)))
    assert [hand["stacked"] for hand in record["hands"][:2]] == [True, False]
    assert record_of(replay(record)) == record


def test_a_record_holds_finished_hands_only():
    match = Match.new()
    match.deal()
    assert record_of(match)["hands"] == []


def test_a_chosen_seed_stays_with_the_host_and_its_record_still_replays():
    match = finished_match()
    record = record_of(match, SPECTATOR)
    assert record["seed"] is None
    assert replay(record).winner == match.winner


def test_a_random_seed_is_shown_at_the_end():
    match = finished_match(seed=None)
    assert record_of(match, SPECTATOR)["seed"] == match.seed


def test_changing_a_view_does_no_harm():
    match = finished_match()
    view = view_of(match, 0)
    before = json.dumps(view)
    for part in (*view["layout"].values(), view["last_hand"]["points"], view["seats"][0]["cards"]):
        part.append("junk")
    assert json.dumps(view_of(match, 0)) == before


@pytest.mark.parametrize(
    ("tamper", "message"),
    [
        (lambda r: r["hands"][1]["moves"].insert(0, "pass"), "Hand 2, move 1, by seat"),
        (lambda r: r["hands"][0]["moves"].insert(2, "KS"), "Hand 1, move 3, by seat 2: KS"),
        (lambda r: r["hands"][0]["moves"].pop(), "nobody has gone out"),
        (lambda r: r["hands"][0]["moves"].append("pass"), "has already gone out"),
        (lambda r: r["hands"][1]["cards"].reverse(), "Hand 2, the deal: these are not the cards"),
        (lambda r: r["hands"][0]["cards"][0].pop(), "Hand 1, the deal: Deal the whole pack"),
        (lambda r: r["hands"][1].update(dealer=9), "Hand 2 gives 9 as the dealer"),
        (lambda r: r["hands"][0].update(winner=9), "Hand 1 gives 9 as the winner"),
        (lambda r: r["hands"][0].update(points=[0, 0, 0, 0]), "as the points"),
        (lambda r: r["hands"].append(r["hands"][0]), "The game is over"),
        (lambda r: r.update(seed="other"), "not the cards that the seed deals"),
        (lambda r: r.update(winner=None), "The record gives None as the winner"),
        (lambda r: r.update(format=3), "ends by resignation"),
        (lambda r: r.update(format=4), "format 4"),
        (lambda r: r["rules"].update(jokers=2), "unknown house rule: 'jokers'"),
        (lambda r: r.pop("seats"), "has no `seats`"),
    ],
)
def test_a_tampered_record_fails_and_says_where(tamper, message):
    record = record_of(finished_match())
    tamper(record)
    with pytest.raises(BadRecord) as raised:
        replay(record)
    assert message in str(raised.value)


junk = st.recursive(
    st.none() | st.booleans() | st.floats() | st.text(max_size=3) | st.integers(100, 200),
    lambda inner: st.lists(inner, max_size=4) | st.dictionaries(st.text(max_size=2), inner),
    max_leaves=5,
)


@given(field=st.sampled_from(["dealer", "cards", "moves", "winner", "points"]), value=junk)
def test_junk_in_a_hand_is_a_bad_record_and_no_other_error(field, value):
    record = record_of(finished_match())
    record["hands"][1][field] = value
    with pytest.raises(BadRecord):
        replay(record)
