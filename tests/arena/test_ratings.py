from collections import Counter
from itertools import chain, combinations, count
from math import ceil, exp, log
from random import Random
from statistics import mean

import pytest

from sevens_engine.tournament.ratings import ELO, PRIOR_PRECISION, GameResult, rate
from sevens_engine.tournament.schedule import Schedule


def schedule(bots, players, rounds):
    return [each.bots for each in Schedule(range(bots), players, rounds, "1").rounds(0)]


def simulated(strengths, tables, chance, luck=None):
    """Results under the model, with a deal for each game unless `luck` is given.

    With it, a round's games share a deal, as in a folder of format 1, and each repeats the first
    one's winner with that probability. That leaves each bot's chances as they were.
    """
    deals = count()
    for number, bots in enumerate(tables):
        weights, seats = [exp(strengths[bot]) for bot in bots], range(len(bots))
        winners = chance.choices(seats, weights, k=len(bots))
        for winner in winners:
            winner = winners[0] if luck and chance.random() < luck else winner
            deal = next(deals) if luck is None else number
            yield GameResult(deal, bots, [int(seat == winner) for seat in seats])


def test_four_hundred_points_are_odds_of_ten_to_one():
    better, worse = rate(2, [GameResult(deal, (0, 1), (10, 1)) for deal in range(1000)])
    assert (better.rating, worse.rating) == pytest.approx((1700, 1300), abs=0.1)


def test_a_bot_that_never_wins_is_last_and_leaves_the_others_precise():
    results = [GameResult(deal, (0, 1, 2), (deal % 2 + 1, 2 - deal % 2, 0)) for deal in range(200)]
    one, other, hopeless = rate(3, results)
    assert one.rating == pytest.approx(1500) == other.rating
    assert one.high - one.low < 30
    assert hopeless.high < one.low
    assert hopeless.high - hopeless.low > 500


def test_with_no_wins_at_all_nothing_is_known():
    for rating in rate(3, [GameResult(0, (0, 1, 2), (0, 0, 0))]):
        assert 400 < rating.low < 1000 < rating.rating == 1500 < 2000 < rating.high < 2600


@pytest.mark.slow
@pytest.mark.parametrize(("bots", "players"), [(9, 4), (5, 2), (7, 6)])
def test_the_ratings_are_those_of_choix(bots, players):
    choix = pytest.importorskip("choix")
    chance = Random(1)
    truth = [chance.gauss(0, 0.7) for _ in range(bots)]
    results = list(simulated(truth, schedule(bots, players, 40), chance))
    games = [
        (winner, [bot for bot in table if bot != winner])
        for _, table, wins in results
        for winner, won in zip(table, wins, strict=True)
        for _ in range(won)
    ]
    theirs = choix.opt_top1(bots, games, alpha=PRIOR_PRECISION / 2, tol=1e-10)
    expected = 1500 + 400 / log(10) * (theirs - theirs.mean())
    assert [each.rating for each in rate(bots, results)] == pytest.approx(expected, abs=0.01)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("bots", "players", "deals", "luck"),
    [(8, 4, 50, None), (12, 4, 10, None), (5, 2, 60, None), (8, 4, 50, 0.7)],
)
def test_the_intervals_cover_known_strengths_95_times_in_100(bots, players, deals, luck):
    chance, covered = Random(1), []
    tables = schedule(bots, players, deals)
    for _ in range(120):
        truth = [chance.gauss(0, 0.5) for _ in range(bots)]
        results = list(simulated(truth, tables, chance, luck))
        for strength, (_, low, high) in zip(truth, rate(bots, results), strict=True):
            covered.append(low <= 1500 + ELO * (strength - mean(truth)) <= high)
    assert 0.935 <= mean(covered) <= 0.97


@pytest.mark.parametrize(("bots", "players"), [(2, 2), (5, 4), (7, 3), (8, 4), (13, 6), (30, 4)])
def test_tables_are_balanced(bots, players):
    tables = schedule(bots, players, 61)
    assert len(tables) == ceil(bots * 61 / players)
    assert all(len(set(table)) == players for table in tables)
    assert set(Counter(chain(*tables)).values()) <= {61, 62}
    met = Counter(pair for table in tables for pair in combinations(sorted(table), 2))
    assert len(met) == bots * (bots - 1) / 2
    assert all(abs(times - mean(met.values())) < 5 for times in met.values())


def test_with_fewer_bots_than_seats_they_take_turns_at_the_spare_ones():
    tables = schedule(3, 4, 30)
    assert all(set(table) == {0, 1, 2} for table in tables)
    assert Counter(chain(*tables)) == {0: 40, 1: 40, 2: 40}


def test_a_schedule_goes_on_from_any_round_as_it_would_have():
    tables = schedule(7, 4, 9)
    for played in range(len(tables)):
        resumed = Schedule(range(7), 4, 9, "1")
        for table in tables[:played]:
            resumed.add(table)
        assert [each.bots for each in resumed.rounds(4 * played)] == tables[played:]


def test_a_late_bot_plays_its_share_against_everyone_and_no_more_is_played():
    late = Schedule(range(11), 4, 20, "1")
    for table in schedule(10, 4, 20):
        late.add(table)
    assert Counter(bot for each in late.rounds(200) for bot in each.bots) == {
        **dict.fromkeys(range(10), 6),
        10: 20,
    }
