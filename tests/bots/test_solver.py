from concurrent.futures import ThreadPoolExecutor
from functools import cache, partial
from random import Random

import pytest

from sevens_engine import Match, bots
from sevens_engine.bots import expert_strategy
from sevens_engine.bots.expert_strategy import Expert
from sevens_engine.bots.network import best_by_network
from sevens_engine.bots.observation import Observation
from sevens_engine.bots.solver import Solver
from sevens_engine.cards import PACK, SEVENS, each, name, names
from sevens_engine.rules import playable
from tests.bots.positions import can_force_a_win, turns


def solver_for(hand, **options):
    dealt = hand.as_dealt()
    return Solver((dealt[hand.opener], dealt[1 - hand.opener]), **options)


def winning_cards(hand):
    """By a search that remembers positions but takes no short cut."""

    @cache
    def wins(mine, theirs):
        legal = mine & playable(PACK ^ mine ^ theirs)
        moves = list(each(legal)) or [0]
        return theirs != 0 and any(not wins(theirs, mine ^ move) for move in moves)

    mine, theirs = hand.held[hand.turn], hand.held[1 - hand.turn]
    return {card for card in each(hand.legal) if not wins(theirs, mine ^ card)}


def test_the_solver_agrees_with_unmemoised_search_on_endgames():
    verdicts = []
    for seed in range(120):
        solver = None
        for match in turns(2, seed):
            hand = match.hand
            if sum(hand.held).bit_count() > 12 or len(match.legal_moves()) < 2:
                continue
            solver = solver or solver_for(hand)
            mine, theirs = (set(names(hand.held[seat])) for seat in (hand.turn, 1 - hand.turn))
            table = set(names(hand.layout))
            card = solver.winning_card(hand.history)
            verdicts.append(card is not None)
            assert verdicts[-1] == can_force_a_win(mine, theirs, table)
            if card:
                assert not can_force_a_win(theirs, mine - {name(card)}, table | {name(card)})
    assert min(verdicts.count(True), verdicts.count(False)) > 200


def test_the_solver_is_right_in_the_middle_game_with_sevens_held_back():
    checked = with_sevens = 0
    for seed in range(40):
        match, chance = Match.new(2, seed=seed), Random(seed)
        match.deal()
        hand, solver = match.hand, solver_for(match.hand)
        while match.turn is not None:
            legal = hand.legal
            if sum(hand.held).bit_count() <= 26 and legal.bit_count() > 1:
                assert solver.winning_card(hand.history) in (winning_cards(hand) or {None})
                checked += 1
                with_sevens += sum(hand.held) & SEVENS != 0
            match.apply(chance.choice(list(each(legal & ~SEVENS or legal)) or [0]))
    assert checked > 300
    assert with_sevens > 50


def test_a_seven_that_frees_both_seats_cannot_be_kept_for_last():
    # The opener alone holds up the other seat, with 7S, but has to play it to reach its own spades.
    opener = ["7D", "7S", "8S", "9S", "10S", "JS", "QS", "KS", "7C", "7H"]
    opener += [rank + suit for suit in "CDH" for rank in ("8", "9", "10", "J", "Q")] + ["KC"]
    other = [card for card in names(PACK) if card not in opener]
    match = Match.new(2, seed=1)
    match.deal([opener, other])
    hand, solver, checked = match.hand, solver_for(match.hand), 0
    while match.turn is not None:
        legal = [move for move in match.legal_moves() if move != "7S"] or ["7S"]
        if sum(hand.held).bit_count() <= 30 and len(match.legal_moves()) > 1:
            assert solver.winning_card(hand.history) in (winning_cards(hand) or {None})
            checked += 1
        match.move(legal[0])
    assert checked > 5


@pytest.mark.parametrize("opponent", ["random", "heuristic", "expert"])
def test_expert_wins_every_deal_that_can_be_won(opponent):
    for seed in range(25):
        match = Match.new(2, seed=seed)
        match.deal()
        match.move("7D")
        while len(match.legal_moves()) < 2:
            match.move(match.legal_moves()[0])
        can_win = solver_for(match.hand).winning_card(match.hand.history)
        favourite = match.turn if can_win else 1 - match.turn
        while match.turn is not None:
            match.apply(bots.choose("expert" if match.turn == favourite else opponent, match))
        assert match.winner == favourite


def test_past_the_cap_expert_plays_as_it_does_at_larger_tables():
    expert = Expert(solver=partial(Solver, cap=20))
    observations = [Observation.of_match(match) for match in turns(2, "cap")]
    by_network = [
        best_by_network(s.legal, s.held, s.history, s.card_counts[:: -1 if s.seat else 1])
        for s in observations
    ]
    assert [expert(observation, 0) for observation in observations] == by_network
    assert [Expert()(observation, 0) for observation in observations] != by_network


def test_the_search_stops_at_the_cap():
    *_, match = turns(2, "cap")
    free, capped = solver_for(match.hand), solver_for(match.hand, cap=100)
    for solver in (free, capped):
        solver.winning_card(match.hand.history)
    # The line being searched is written down as the search backs out of it.
    assert capped.positions < 100 + 2 * 52 < free.positions


@pytest.mark.parametrize("cap", [300, 1500, 5000])
@pytest.mark.slow
def test_no_choice_depends_on_what_was_asked_before_or_at_once(cap):
    solver = partial(Solver, cap=cap)
    observations = [Observation.of_match(match) for seed in range(5) for match in turns(2, seed)]
    cold = {observation: Expert(solver=solver)(observation, 0) for observation in observations}
    expert = Expert(solver=solver)
    assert {observation: expert(observation, 0) for observation in observations} == cold
    Random(cap).shuffle(observations)
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(expert, observations, [0] * len(observations))) == [
            cold[s] for s in observations
        ]


def test_a_hand_is_searched_once_and_few_are_kept(monkeypatch):
    monkeypatch.setattr(expert_strategy, "CACHED_HANDS", 3)
    made = []
    expert = Expert(solver=lambda dealt: made.append(dealt) or Solver(dealt))
    for seed in range(6):
        for match in turns(2, seed):
            expert(Observation.of_match(match), 0)
    assert len(made) == 6
    assert list(expert._solvers) == made[-3:]

    monkeypatch.setattr(expert_strategy, "CACHED_POSITIONS", 0)
    for match in turns(2, 6):
        expert(Observation.of_match(match), 0)
    assert list(expert._solvers) == made[-1:]
