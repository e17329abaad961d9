from collections import Counter
from random import Random

import pytest

from sevens_engine.arena import Report, run
from sevens_engine.arena.tally import Tally


def report_of(wins, names="abcdef", games=None):
    return Report.of(Tally(games or sum(wins), 0, wins), names[: len(wins)], "seed", 0)


def drawn(chance, rates, games):
    wins = Counter(chance.choices(range(len(rates)), rates, k=games))
    return [wins[bot] for bot in range(len(rates))]


def test_the_intervals_hold_the_true_rates_and_the_true_gap_95_times_in_100():
    chance, rates = Random(1), [0.5, 0.3, 0.15, 0.05]
    reports = [report_of(drawn(chance, rates, 400)) for _ in range(1000)]
    for bot, rate in enumerate(rates):
        assert 930 < sum(r.results[bot].low <= rate <= r.results[bot].high for r in reports) < 975
    assert 930 < sum(abs(r.lead.gap - 0.2) <= r.lead.margin for r in reports) < 975


def test_in_real_games_with_uneven_hands_the_intervals_hold_an_even_share():
    results = [each for seed in range(120) for each in run(["random"] * 5, 50, seed=seed).results]
    assert 0.93 < sum(each.low <= 1 / 5 <= each.high for each in results) / len(results) < 0.98


@pytest.mark.parametrize("players", [2, 4])
@pytest.mark.parametrize("games", [4, 40, 400])
def test_equal_bots_are_seldom_given_a_real_lead(players, games):
    chance = Random(2)
    reports = [report_of(drawn(chance, [1] * players, games)) for _ in range(600)]
    assert sum(report.lead.real for report in reports) / 600 < 0.07


def test_a_small_lead_over_many_games_is_real_and_three_games_prove_nothing():
    lead = report_of([9800, 10200]).lead
    assert (lead.leader, lead.runner_up, lead.real) == ("b", "a", True)
    assert lead.gap == pytest.approx(0.02)
    assert not report_of([3, 0, 0, 0]).lead.real


def test_copies_of_a_bot_are_one_rival():
    wins = drawn(Random(3), [0.22, 0.26, 0.26, 0.26], 8000)
    report = report_of(wins, "abbb")
    assert (report.lead.leader, report.lead.runner_up, report.lead.real) == ("b", "a", True)
    rate = report.results[0].win_rate
    assert report.lead.gap == pytest.approx((1 - rate) / 3 - rate)
    assert report_of(wins, "bbbb").lead is None


def test_no_wins_is_not_certainty():
    loser = report_of([20, 0]).results[1]
    assert loser.low == 0
    assert 0.1 < loser.high < 0.3


def test_games_credited_to_nobody_still_count():
    assert [each.win_rate for each in report_of([0, 5], games=10).results] == [0, 0.5]
