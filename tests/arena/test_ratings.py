from collections import Counter
from itertools import combinations
from math import exp, log
from random import Random
from statistics import mean

import pytest

from sevens_engine.tournament.ratings import ELO, PRIOR_PRECISION, Outcome, rate
from sevens_engine.tournament.schedule import schedule, sitting_count


def simulated(strengths, sittings, chance, luck):
    """Outcomes under the model. With probability `luck`, a game repeats its deal's first winner.

    That leaves each bot's chances as they were, but makes the games of a deal dependent.
    """
    for _, deal, bots in sittings:
        weights, wins = [exp(strengths[bot]) for bot in bots], [0] * len(bots)
        first, *rest = chance.choices(range(len(bots)), weights, k=len(bots))
        for place in (first, *(first if chance.random() < luck else other for other in rest)):
            wins[place] += 1
        yield Outcome(deal, bots, wins)


def test_four_hundred_points_are_odds_of_ten_to_one():
    better, worse = rate(2, lambda: [Outcome(deal, (0, 1), (10, 1)) for deal in range(1000)])
    assert (better.rating, worse.rating) == pytest.approx((1700, 1300), abs=0.1)


def test_a_bot_that_never_wins_is_last_and_leaves_the_others_precise():
    outcomes = [Outcome(deal, (0, 1, 2), (deal % 2 + 1, 2 - deal % 2, 0)) for deal in range(200)]
    one, other, hopeless = rate(3, lambda: outcomes)
    assert one.rating == pytest.approx(1500) == other.rating
    assert one.high - one.low < 30
    assert hopeless.high < one.low
    assert hopeless.high - hopeless.low > 500


def test_with_no_wins_at_all_nothing_is_known():
    for rating in rate(3, lambda: [Outcome(0, (0, 1, 2), (0, 0, 0))]):
        assert 400 < rating.low < 1000 < rating.rating == 1500 < 2000 < rating.high < 2600


@pytest.mark.slow
@pytest.mark.parametrize(("bots", "players"), [(9, 4), (5, 2), (7, 6)])
def test_the_ratings_are_those_of_choix(bots, players):
    choix = pytest.importorskip("choix")
    chance = Random(1)
    truth = [chance.gauss(0, 0.7) for _ in range(bots)]
    outcomes = list(simulated(truth, schedule(bots, players, 40, "1"), chance, 0))
    games = [
        (winner, [bot for bot in table if bot != winner])
        for _, table, wins in outcomes
        for winner, won in zip(table, wins, strict=True)
        for _ in range(won)
    ]
    theirs = choix.opt_top1(bots, games, alpha=PRIOR_PRECISION / 2, tol=1e-10)
    expected = 1500 + 400 / log(10) * (theirs - theirs.mean())
    assert [each.rating for each in rate(bots, lambda: outcomes)] == pytest.approx(
        expected, abs=0.01
    )


@pytest.mark.slow
@pytest.mark.parametrize(
    ("bots", "players", "deals", "luck"), [(8, 4, 50, 0), (8, 4, 50, 0.7), (5, 2, 60, 0.5)]
)
def test_the_intervals_cover_known_strengths_95_times_in_100(bots, players, deals, luck):
    chance, covered = Random(1), []
    sittings = list(schedule(bots, players, deals, "1"))
    for _ in range(200):
        truth = [chance.gauss(0, 0.5) for _ in range(bots)]
        outcomes = list(simulated(truth, sittings, chance, luck))
        for strength, (_, low, high) in zip(truth, rate(bots, outcomes.__iter__), strict=True):
            covered.append(low <= 1500 + ELO * (strength - mean(truth)) <= high)
    assert 0.935 <= mean(covered) <= 0.97


@pytest.mark.parametrize(("bots", "players"), [(2, 2), (5, 4), (7, 3), (8, 4), (13, 6), (30, 4)])
def test_tables_are_balanced_and_share_their_deals(bots, players):
    sittings = list(schedule(bots, players, 61, "1"))
    assert len(sittings) == sitting_count(bots, players, 61)
    assert all(len(set(each.bots)) == players for each in sittings)
    dealt = Counter((bot, each.deal) for each in sittings for bot in each.bots)
    assert set(dealt.values()) == {1}
    played = Counter(bot for bot, _ in dealt)
    assert set(played.values()) <= {61, 62}
    assert sittings[-1].deal < 1.05 * len(sittings) / (bots // players)
    met = Counter(pair for each in sittings for pair in combinations(sorted(each.bots), 2))
    assert len(met) == bots * (bots - 1) / 2
    assert all(abs(times - mean(met.values())) < 5 for times in met.values())


def test_with_fewer_bots_than_seats_they_take_turns_at_the_spare_ones():
    sittings = list(schedule(3, 4, 30, "1"))
    assert all(set(each.bots) == {0, 1, 2} for each in sittings)
    assert Counter(bot for each in sittings for bot in each.bots) == {0: 40, 1: 40, 2: 40}
