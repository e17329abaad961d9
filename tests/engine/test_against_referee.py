import copy
import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sevens_engine import HOST, SPECTATOR, HouseRules, Illegal, Match, record_of, replay, view_of
from tests.harness.house_rules import SHORT_MATCH, house_rules
from tests.referee import PACK, Referee, in_order, rank_of


def check_position(match, referee):
    view = view_of(match, HOST)
    referee.check(view, sees=range(match.players))
    referee.check(view_of(match, SPECTATOR), sees=())
    referee.check(view_of(match, 1), sees=(1,))

    on_table = [card for row in view["layout"].values() for card in row]
    assert in_order(on_table + [card for seat in view["seats"] for card in seat["cards"]]) == PACK
    for row in filter(None, view["layout"].values()):
        ranks = [rank_of(card) for card in row]
        assert 7 in ranks
        assert ranks == list(range(ranks[0], ranks[-1] + 1))
    if on_table and match.turn is not None:
        sevens = [card for card in view["seats"][match.turn]["cards"] if rank_of(card) == 7]
        assert set(sevens) <= set(match.legal_moves())


@pytest.mark.parametrize("players", range(2, 7))
@settings(max_examples=20)
@given(seed=st.text(max_size=8), rules=house_rules(**SHORT_MATCH))
def test_every_match_goes_as_the_referee_says_and_ends(players, seed, rules):
    chance = random.Random(seed)
    match = Match.new(players, seed=seed, rules=HouseRules(**rules))
    referee = Referee(players, seed, **rules)
    while referee.winner is None:
        match.deal()
        referee.deal()
        # In each round of the table someone plays a card or spends a pass.
        for _ in range(players * (52 + players * rules["voluntary_passes"])):
            check_position(match, referee)
            attempt, seat = chance.choice([*PACK, "pass"]), chance.randrange(players)
            if expected := referee.refusal(attempt, seat):
                before = copy.deepcopy(match.hand)
                with pytest.raises(Illegal) as raised:
                    match.move(attempt, seat)
                assert (raised.value.code, match.hand) == (expected, before)
            if referee.status != "playing":
                break
            move = chance.choice(referee.legal_moves())
            match.move(move)
            referee.move(move)
        assert match.status != "playing"
    assert replay(record_of(match)) == match
