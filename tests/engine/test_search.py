"""Copying a match, sampling the hidden hands, rebuilding a position, and playing it out."""

import asyncio
import copy
import json
from collections import Counter
from itertools import combinations, islice
from random import Random

import pytest

from sevens_engine import (
    HOST,
    SPECTATOR,
    HouseRules,
    Illegal,
    Malformed,
    Match,
    bots,
    record_of,
    replay,
    sample_hands,
    view_of,
)
from tests.bots.positions import turns
from tests.harness.vectors import WORKED_DEAL
from tests.referee import PACK, Referee, in_order

ON_POINTS = {"leftover_points": "pips", "hands_to_play": 3, "opening_card": "7H"}


def hands_of(match):
    return [seat["cards"] for seat in view_of(match, HOST)["seats"]]


def every_position(players, seed, **rules):
    """One match before its first deal, and after each deal and each move of random play."""
    match, chance = Match.new(players, seed=seed, rules=HouseRules(**rules)), Random(seed)
    yield match
    while match.winner is None:
        match.deal() if match.turn is None else match.move(chance.choice(match.legal_moves()))
        yield match


def worked_opening():
    """Seat 3 has passed, so it holds no 7 and none of 6D, 9D, 6H and 8H."""
    match = Match.new(4, seed=1)
    match.deal(WORKED_DEAL)
    for move in ("7D", "7H", "8D", "pass"):
        match.move(move)
    return match


def referee_after(view, hands):
    """The referee after the view's moves, if these hands allow them all."""
    players, dealt = len(hands), [list(hand) for hand in hands]
    for place, move in enumerate(view["moves"], start=view["opener"]):
        dealt[place % players] += [move] * (move != "pass")
    referee = Referee(players, "", **view["rules"])
    referee.deal(dealt)
    if referee.turn != view["opener"]:
        return None
    for move in view["moves"]:
        if referee.refusal(move):
            return None
        referee.move(move)
    return referee


def splits(cards, seats):
    """Every way to give out the hidden cards by the seats' counts."""
    if not seats:
        yield ()
        return
    shown = seats[0]["cards"]
    for hand in [tuple(shown)] if shown else combinations(cards, seats[0]["card_count"]):
        for rest in splits([card for card in cards if card not in hand], seats[1:]):
            yield hand, *rest


@pytest.mark.parametrize("make_copy", [Match.copy, copy.copy])
def test_a_copy_is_equal_and_playing_on_in_it_leaves_the_original(make_copy):
    for match in islice(every_position(3, 1, voluntary_passes=2, **ON_POINTS), 0, None, 9):
        before, twin = copy.deepcopy(match), make_copy(match)
        assert twin == match
        while twin.winner is None:
            twin.deal() if twin.turn is None else twin.move(twin.legal_moves()[-1])
        assert (match, record_of(match)) == (before, record_of(before))
        assert replay(record_of(twin)) == twin


@pytest.mark.parametrize(
    ("players", "passes"),
    [(3, 0), (4, 0), pytest.param(5, 0, marks=pytest.mark.slow), (3, 1), (4, 1), (4, 2)],
)
def test_samples_are_uniform_over_exactly_the_deals_that_the_referee_allows(players, passes):
    checked = 0
    for seed in range(200):
        *_, view = (
            view_of(match, 0)
            for match in turns(players, seed, voluntary_passes=passes)
            if match.hand.layout.bit_count() < 46
        )
        hidden = [c for c in PACK if c not in view["moves"] + view["seats"][0]["cards"]]
        if len(hidden) > 6:
            continue
        blind = list(splits(hidden, view["seats"]))
        allowed = {hands for hands in blind if referee_after(view, hands)}
        if not 3 <= len(allowed) < min(len(blind), 25):
            continue
        rng, each = Random(seed), 40
        drawn = Counter(
            tuple(map(tuple, sample_hands(view, rng))) for _ in range(each * len(allowed))
        )
        assert drawn.keys() == allowed
        freedom = len(allowed) - 1
        chi_squared = sum((count - each) ** 2 / each for count in drawn.values())
        assert chi_squared < freedom + 5 * (2 * freedom) ** 0.5
        for hands in set(blind) - allowed:
            with pytest.raises(Malformed, match="it passed"):
                Match.from_view(view, hands)
        if (checked := checked + 1) == 2:
            return
    pytest.fail("Too few endgames in which a pass rules out a deal.")


@pytest.mark.parametrize("players", range(2, 7))
def test_every_sample_is_a_position_with_the_same_view(players):
    rng = Random(players)
    for match in turns(players, players, voluntary_passes=players % 3):
        viewer = rng.choice([*range(players), SPECTATOR, HOST])
        view = json.loads(json.dumps(view_of(match, viewer)))
        hands = sample_hands(view, rng)
        assert hands == [in_order(hand) for hand in hands]
        rebuilt = Match.from_view(view, hands)
        referee = referee_after(view, hands)
        referee.dealer = view["dealer"]
        referee.check(view_of(rebuilt, HOST), sees=range(players))
        of_the_seed = dict.fromkeys(["stacked", "seed_sha256"])
        assert view_of(rebuilt, viewer) | of_the_seed == view | of_the_seed


def test_a_sample_follows_from_the_generator():
    view = view_of(worked_opening(), 0)
    assert sample_hands(view, Random(1)) == sample_hands(view, Random(1))
    assert sample_hands(view, Random(1)) != sample_hands(view, Random(2))


@pytest.mark.parametrize("rules", [{"hands_to_win": 2, "voluntary_passes": 2}, ON_POINTS])
def test_the_hosts_view_gives_the_match_back_at_every_stage(rules):
    for match in every_position(3, "stages", **rules):
        view = view_of(match, HOST)
        assert view_of(Match.from_view(view, sample_hands(view, Random(0))), HOST) == view
        if match.turn is None:
            assert sample_hands(view_of(match, SPECTATOR), Random(0)) == hands_of(match)


def test_a_match_from_a_view_has_a_record_only_if_it_began_in_the_first_hand():
    view = view_of(worked_opening(), 0)
    match = Match.from_view(view, sample_hands(view, Random(0)))
    assert match.playout("random", Random(0)) == replay(record_of(match)).winner
    later = next(m for m in every_position(3, 1, **ON_POINTS) if m.hand_number == 2)
    with pytest.raises(Malformed, match="has no record"):
        record_of(Match.from_view(view_of(later, 0), hands_of(later)))


def swap(hands, card, seat):
    """Give a card to a seat, in exchange for its first."""
    holder = next(hand for hand in hands if card in hand)
    holder[holder.index(card)], hands[seat][0] = hands[seat][0], card


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda hands: hands.pop(), "each of the 4 seats, not 3"),
        (lambda hands: hands[1].append(hands[2].pop()), "Seat 1 holds 12 cards, not 13"),
        (lambda hands: hands[1].__setitem__(0, hands[1][1]), "Seat 1 is given a card twice"),
        (lambda hands: hands[2].__setitem__(0, hands[1][0]), "played, or held twice"),
        (lambda hands: hands[1].__setitem__(0, "7D"), "Seat 1 cannot hold 7D: played"),
        (lambda hands: hands[1].__setitem__(0, "11X"), "not a card"),
        (lambda hands: swap(hands, "6D", 1), "seat 0 holds 6D"),
        (lambda hands: swap(hands, "8H", 3), "Seat 3 cannot hold 8H: it passed"),
    ],
)
def test_hands_that_contradict_the_view_are_malformed(change, message):
    match = worked_opening()
    hands = hands_of(match)
    change(hands)
    with pytest.raises(Malformed, match=message):
        Match.from_view(view_of(match, 0), hands)


def test_before_the_first_move_the_opener_must_hold_the_opening_card():
    match = Match.new(4)
    match.deal(WORKED_DEAL)
    hands = hands_of(match)
    swap(hands, "7D", 2)
    with pytest.raises(Malformed, match="seat 0 holds 7D"):
        Match.from_view(view_of(match, SPECTATOR), hands)


@pytest.mark.parametrize("bot", bots.BUILT_IN)
@pytest.mark.parametrize("players", range(2, 7))
def test_a_playout_is_a_legal_hand_that_is_scored(bot, players):
    rules = ON_POINTS | {"voluntary_passes": players % 3}
    for match in islice(turns(players, 1, **rules), 0, 41, 20):
        first, second = match.copy(), match.copy()
        winner = first.playout(bot, Random(1))
        assert second.playout(bots.BUILT_IN[bot], Random(1)) == winner == first.last_hand.winner
        assert first == second == replay(record_of(first))
        assert first.hand.history.startswith(match.hand.history)
        assert (first.playout(bot, Random(2)), first) == (winner, second)


@pytest.mark.parametrize("bot", ["random", "heuristic"])
def test_a_playout_makes_the_moves_that_the_bot_would(bot):
    for seed in range(20):
        match = next(turns(4, seed, voluntary_passes=seed % 3))
        played_out, rng = match.copy(), Random(seed)
        played_out.playout(bot, Random(seed))
        while match.turn is not None:
            seen = bots.Observation.of_match(match)
            choices = seen.legal.bit_count() + (seen.may_pass and bot == "random")
            match.apply(bots.STRATEGIES[bot](seen, rng.getrandbits(32) if choices > 1 else 0))
        assert played_out == match


def test_there_is_no_playout_before_the_deal():
    with pytest.raises(Illegal, match="Deal first"):
        Match.new().playout("random", Random(0))


def test_a_playout_takes_a_function_a_class_or_a_coroutine_function_of_ones_own():
    closed = []

    def last(view):
        assert [seat["seat"] for seat in view["seats"] if seat["cards"]] == [view["turn"]]
        return (view["legal_moves"]["cards"] or ["pass"])[-1]

    async def later(view):
        await asyncio.sleep(0)
        return last(view)

    class OneSeat:
        seat = None

        def choose(self, view):
            assert self.seat in (None, view["you"])
            self.seat = view["you"]
            return last(view)

        def close(self):
            closed.append(self.seat)

    expected = worked_opening()
    while expected.turn is not None:
        expected.move(expected.legal_moves()[-1])
    for bot in (last, later, OneSeat):
        match = worked_opening()
        assert (match.playout(bot, Random(0)), match) == (expected.winner, expected)
    assert sorted(closed) == [0, 1, 2, 3]


def test_a_playout_by_a_bot_that_breaks_the_rules_changes_nothing():
    match = worked_opening()
    with pytest.raises(Illegal, match="not in your hand"):
        match.playout(lambda view: "6D" if view["you"] == 0 else "KS", Random(0))
    assert match == worked_opening()


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda view: view["seats"][0]["cards"].__setitem__(0, "8D"), "8D, which is played"),
        (lambda view: view["seats"][0]["cards"].__setitem__(0, "2C"), "lists a card twice"),
        (lambda view: view["seats"][0]["cards"].pop(), "11 cards, and a `card_count` of 12"),
        (
            lambda view: view["seats"][1].update(cards=["AC"], card_count=1),
            "AC, which is played or",
        ),
        (lambda view: view["seats"][3].update(cards=["9D"], card_count=1), "9D, and passed"),
        (lambda view: view["seats"][1].update(card_count=10), "a deal of"),
        (lambda view: view["layout"]["diamonds"].append("9D"), "`layout` does not follow"),
        (lambda view: view["moves"].clear(), "`layout` does not follow"),
        (lambda view: view["moves"].__setitem__(1, "7D"), "move 2, 7D, could not"),
        (lambda view: view["moves"].__setitem__(0, "pass"), "move 1, pass, could not"),
        (lambda view: view["legal_moves"]["cards"].append("9D"), "cannot play 9D"),
        (lambda view: view.update(turn=1), "`turn` does not follow"),
    ],
)
def test_a_view_that_contradicts_itself_gives_no_sample(change, message):
    view = view_of(worked_opening(), 0)
    change(view)
    with pytest.raises(Malformed, match=message):
        sample_hands(view, Random(0))
