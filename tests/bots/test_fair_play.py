import subprocess
import sys
from copy import deepcopy
from random import Random

import pytest

from sevens_engine import HOST, SPECTATOR, Illegal, bots, view_of
from sevens_engine.cards import each, name
from tests.bots.positions import turns


def with_hidden_cards_moved(match, chance):
    twin = deepcopy(match)
    others = [seat for seat in range(match.players) if seat != match.turn]
    hidden = [card for seat in others for card in each(match.hand.held[seat])]
    chance.shuffle(hidden)
    for seat in others:
        twin.hand.held[seat] = sum(hidden.pop() for _ in each(match.hand.held[seat]))
        twin.hand.passes_left[seat] = chance.randint(0, match.rules.voluntary_passes)
    return twin


@pytest.mark.parametrize("bot", bots.BUILT_IN)
@pytest.mark.parametrize("players", [3, 4, 5, 6])
def test_moving_cards_between_hidden_hands_never_changes_a_choice(bot, players):
    chance, moved = Random(players), 0
    for seed in range(6):
        for match in turns(players, seed, voluntary_passes=seed % 3):
            twin = with_hidden_cards_moved(match, chance)
            moved += twin.hand.held != match.hand.held
            assert bots.choose(bot, twin) == bots.choose(bot, match)
    assert moved > 200


@pytest.mark.parametrize("bot", bots.BUILT_IN)
@pytest.mark.parametrize("players", [2, 3, 4, 5, 6])
@pytest.mark.parametrize("rules", [{}, {"voluntary_passes": 10, "opening_card": "7S"}])
def test_every_choice_is_legal(bot, players, rules):
    for seed in range(3):
        for match in turns(players, seed, **rules):
            assert name(bots.choose(bot, match)) in match.legal_moves()
            assert bots.BUILT_IN[bot](view_of(match, match.turn)) in match.legal_moves()


@pytest.mark.parametrize("players", [2, 4])
def test_expert_chooses_alike_from_a_match_a_seats_view_and_the_hosts(players):
    for match in turns(players, "alike"):
        choice = name(bots.choose("expert", match))
        assert bots.expert(view_of(match, match.turn)) == choice
        assert bots.expert(view_of(match, HOST)) == choice


@pytest.mark.parametrize("bot", bots.BUILT_IN.values())
def test_a_view_that_is_not_on_turn_is_refused(bot):
    with pytest.raises(Illegal, match="seat that is on turn"):
        bot(view_of(next(turns(4, 1)), SPECTATOR))


def test_the_bots_load_neither_numba_nor_the_arena():
    code = "import sys, sevens_engine.bots; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert "sevens_engine.bots.network" in loaded
    assert not {"numba", "numpy", "sevens_engine.arena"} & set(loaded)
