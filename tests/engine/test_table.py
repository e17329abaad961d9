"""A table's automatic steps: bots, deals and the turn clock."""

import pytest

from sevens_engine import HOST, SPECTATOR, HouseRules, Illegal, Match, Occupant, record_of
from sevens_engine.cards import parse_card
from sevens_engine.table import Table
from sevens_engine.views import Options, seat_view


def timed_table(bot=None, auto_deal=True):
    match = Match.new(3, seed="clock", rules=HouseRules(hands_to_win=3, voluntary_passes=1))
    table = Table(match, [Occupant(bot=bot)] * 3, Options(auto_deal, turn_seconds=10))
    table.restarts_late_turns = False
    table.advance(1000)
    return table


def test_each_turn_that_ran_out_is_stamped_with_its_deadline():
    table = timed_table()
    table.advance(10_999)
    assert table.version == 1
    table.advance(35_000)
    assert [(e.at, e.timed_out) for e in table.new_events[1:]] == [
        (11_000, True),
        (21_000, True),
        (31_000, True),
    ]
    assert table.deadline == 41_000


def test_a_move_restarts_the_clock_and_a_rename_does_not():
    table = timed_table()
    table.move(parse_card("7D"), 4000)
    table.change_seat(0, Occupant("North"), 9000)
    assert table.deadline == 14_000


def test_the_clock_plays_as_heuristic_would_whenever_anyone_looks():
    glanced_at, left_alone, bots = timed_table(), timed_table(), timed_table("heuristic")
    for now in range(0, 10**7, 7777):
        glanced_at.advance(now)
    left_alone.advance(10**9)
    assert glanced_at.new_events == left_alone.new_events
    assert (left_alone.match, left_alone.deadline) == (bots.match, None)


def test_the_clock_stops_between_hands():
    table = timed_table(auto_deal=False)
    assert table.deadline is None
    table.deal(None, 2000)
    table.advance(10**9)
    assert (table.match.status, table.match.hand_number, table.deadline) == ("hand_over", 1, None)


def test_bots_answer_a_turn_that_ran_out_as_of_its_deadline():
    table = timed_table()
    for seat in {0, 1, 2} - {table.match.turn}:
        table.occupants[seat] = Occupant(bot="random")
    table.advance(15_000)
    assert [(e.at, e.timed_out) for e in table.new_events[1:]] == [
        (11_000, True),
        (11_000, False),
        (11_000, False),
    ]


def test_a_table_with_an_open_seat_is_not_dealt():
    table = Table(Match.new(2), [Occupant(), Occupant(open=True)], Options(auto_deal=True))
    table.advance(0)
    with pytest.raises(Illegal) as refused:
        table.deal(None, 0)
    assert (refused.value.code, table.version) == ("seats_open", 0)


def test_the_record_from_the_events_is_the_record_of_the_match():
    table = timed_table("random")
    assert table.view(HOST)["status"] == "finished"
    assert table.record(HOST, table.new_events) == record_of(table.match, HOST, table.occupants)


def test_a_rematch_has_the_same_rules_a_new_seed_and_the_next_dealer():
    match = Match.new(3, rules=HouseRules(hands_to_win=2), seed="chosen", dealer=2)
    again = match.rematch()
    assert (again.rules, again.dealer, again.seed_is_random) == (match.rules, 0, True)


def test_a_turn_found_late_starts_again_once():
    table = timed_table()
    table.restarts_late_turns = True
    table.advance(16_000)
    table.advance(26_001)
    table.advance(99_000)
    table.advance(200_000)
    assert [(e.type == "clock_restarted", e.timed_out, e.at) for e in table.new_events[1:]] == [
        (False, True, 11_000),
        (True, False, 26_001),
        (False, True, 99_000),
        (True, False, 200_000),
    ]
    assert sum(person.missed_turns for person in table.people) == 2


def test_a_seats_view_is_the_spectators_with_its_own_cards_added():
    table = Table(
        Match.new(3, rules=HouseRules(2, voluntary_passes=1)), [Occupant(bot="random")] * 3
    )
    table.options = Options(auto_deal=True, metadata={"for": "the host"})
    while True:
        public = table.view(SPECTATOR)
        for seat in range(3):
            assert seat_view(public, table.match, seat) == table.view(seat)
        assert public == table.view(SPECTATOR)
        if not table.is_due(0):
            break
        table.step(0)
