import json
from collections import Counter
from math import sqrt
from pathlib import Path
from statistics import mean

import pytest

from sevens_engine import Match, bots, view_of
from sevens_engine.arena import run
from sevens_engine.bots.bitsets import before, beyond
from sevens_engine.bots.simple import best_by_heuristic, cached_score, pick, score
from sevens_engine.cards import CARDS, PASS, name, names, parse_cards
from tests.bots.positions import turns
from tests.referee import RANKS

VECTORS = Path(__file__).parents[1] / "vectors" / "random-play.jsonl"
RANDOM_PLAY = [json.loads(line) for line in VECTORS.read_text().splitlines()]
EVEN_ROLLS = range(2**32 // 120, 2**32, 2**32 // 60)


def ways_out(card):
    rank, suit = RANKS.index(card[:-1]), card[-1]
    up = [other + suit for other in RANKS[rank + 1 :]] if rank >= 6 else []
    down = [other + suit for other in reversed(RANKS[:rank])] if rank <= 6 else []
    return [way for way in (up, down) if way]


def documented_score(card, held):
    total = 0
    for way in ways_out(card):
        mine = [place for place, other in enumerate(way) if other in held]
        if mine:
            between, farther = mine[-1] + 1 - len(mine), len(way) - 1 - mine[-1]
            total += 10 * between - 5 * farther + 10 * (mine[0] == 0)
        else:
            total += -5 * len(way) - 10
    return total


def test_beyond_and_before_follow_the_arms():
    waiting = {card: {other for way in ways_out(card) for other in way} for card in CARDS}
    for card, bit in CARDS.items():
        assert set(names(beyond(bit))) == waiting[card]
        assert set(names(before(bit))) == {other for other in CARDS if card in waiting[other]}


@pytest.mark.parametrize("shift", [0, 48], ids=["clubs", "spades"])
def test_heuristic_scores_every_holding_of_a_suit_as_documented(shift):
    neighbours = parse_cards(rank + other for rank in RANKS for other in "DH")
    for holding in range(1 << 13):
        held = holding << shift | neighbours
        cards = names(holding << shift)
        for card in cards:
            assert score(CARDS[card], held) == documented_score(card, cards)
            assert cached_score(CARDS[card], held) == score(CARDS[card], held)


def test_heuristic_breaks_ties_evenly():
    held = parse_cards(["KC", "KD", "AH", "8S"])
    chosen = Counter(name(best_by_heuristic(held, held, roll)) for roll in EVEN_ROLLS)
    assert chosen == {"KC": 20, "KD": 20, "AH": 20}


def test_random_counts_a_voluntary_pass_as_one_more_move():
    cards = parse_cards(["7C", "KS"])
    chosen = Counter(name(pick(cards, True, roll)) for roll in EVEN_ROLLS)
    assert chosen == {"7C": 20, "KS": 20, "pass": 20}
    assert pick(0, True, 2**32 - 1) == PASS


@pytest.mark.parametrize("known", RANDOM_PLAY, ids=lambda known: f"{known['players']} players")
def test_random_play_has_the_known_statistics(known):
    players, games = known["players"], 2000
    hands = []
    for seed in range(games):
        match = Match.new(players, seed=seed)
        match.deal()
        while match.turn is not None:
            match.apply(bots.choose("random", match))
        hands.append(match.hand)

    for figure, values in {
        "turns": [len(hand.history) for hand in hands],
        "passes": [hand.history.count(0) for hand in hands],
        "cards_left": [sum(hand.held).bit_count() for hand in hands],
    }.items():
        error = known[figure]["sd"] / sqrt(games)
        assert mean(values) == pytest.approx(known[figure]["mean"], abs=4 * error), figure
    for figure, places in {
        "win_share_from_opener": [hand.winner - hand.opener for hand in hands],
        "win_share_from_dealers_left": [hand.winner - hand.dealer - 1 for hand in hands],
    }.items():
        wins = Counter(place % players for place in places)
        for place, share in enumerate(known[figure]):
            error = sqrt(share * (1 - share) / games)
            assert wins[place] / games == pytest.approx(share, abs=4 * error), figure


@pytest.mark.parametrize("known", RANDOM_PLAY, ids=lambda known: f"{known['players']} players")
@pytest.mark.slow
def test_the_arenas_own_shuffle_gives_the_known_length_of_game(known):
    pytest.importorskip("numba")
    players, deals = known["players"], 200_000
    report = run(["random"] * players, deals * players, seed="statistics", compiled=True)
    error = known["turns"]["sd"] / sqrt(deals)
    assert report.mean_turns == pytest.approx(known["turns"]["mean"], abs=4 * error)


def test_random_as_a_function_of_a_view_tries_every_move():
    match = next(m for m in turns(3, 1, voluntary_passes=2) if len(m.legal_moves()) > 3)
    view = view_of(match, match.turn)
    assert {bots.random(view) for _ in range(300)} == set(match.legal_moves())
