from math import sqrt
from random import Random

import pytest

from sevens_engine.arena import Report
from sevens_engine.arena.compiled.kernel import accumulate_deal
from sevens_engine.arena.tally import Tally


def report_of(deals, names="abcdef"):
    tally = Tally.empty(len(deals[0]))
    for wins in deals:
        accumulate_deal(list(wins), tally.wins, tally.products)
    return Report.of(tally, names[: len(tally.wins)], "seed", 0)


def deals_of(chance, rates, count, repeat):
    """Deals in which each game has the last one's winner with the chance `repeat`."""
    players = len(rates)
    for _ in range(count):
        wins, winner = [0] * players, None
        for _ in range(players):
            if winner is None or chance.random() >= repeat:
                (winner,) = chance.choices(range(players), rates)
            wins[winner] += 1
        yield wins


@pytest.mark.parametrize("repeat", [0, 0.5, 1])
def test_the_interval_holds_the_true_rate_95_times_in_100(repeat):
    chance, rates = Random(1), [0.5, 0.3, 0.15, 0.05]
    reports = [report_of(list(deals_of(chance, rates, 100, repeat))) for _ in range(600)]
    for bot, rate in enumerate(rates):
        held = sum(r.results[bot].low <= rate <= r.results[bot].high for r in reports)
        assert 0.92 < held / 600 < 0.98


@pytest.mark.parametrize("players", [2, 4])
@pytest.mark.parametrize("deals", [2, 10, 100])
def test_equal_bots_are_seldom_given_a_real_lead(players, deals):
    chance = Random(2)
    reports = [report_of(list(deals_of(chance, [1] * players, deals, 0.3))) for _ in range(600)]
    assert sum(report.lead.real for report in reports) / 600 < 0.07


def test_deals_that_decide_their_games_narrow_the_interval():
    result = report_of([[1, 1]] * 900 + [[2, 0]] * 50 + [[0, 2]] * 50).results[0]
    if_independent = 1.96 * sqrt(0.25 / 2000)
    assert result.high - 0.5 == pytest.approx(if_independent * sqrt(0.2), rel=0.02)


def test_a_small_steady_lead_is_real_and_one_deal_proves_nothing():
    lead = report_of([[1, 1]] * 980 + [[0, 2]] * 20).lead
    assert (lead.leader, lead.runner_up, lead.gap, lead.real) == (
        "b",
        "a",
        pytest.approx(0.02),
        True,
    )
    assert not report_of([[4, 0, 0, 0]]).lead.real


def test_copies_of_a_bot_are_one_rival():
    deals = list(deals_of(Random(3), [0.22, 0.26, 0.26, 0.26], 2000, 0))
    report = report_of(deals, "abbb")
    assert (report.lead.leader, report.lead.runner_up, report.lead.real) == ("b", "a", True)
    rate = report.results[0].win_rate
    assert report.lead.gap == pytest.approx((1 - rate) / 3 - rate)
    assert report_of(deals, "bbbb").lead is None


def test_no_wins_is_not_certainty():
    loser = report_of([[2, 0]] * 10).results[1]
    assert loser.low == 0
    assert 0.1 < loser.high < 0.3
