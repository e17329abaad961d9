"""`position`, which makes a view for a bot's unit test."""

from itertools import islice
from random import Random

import pytest

from sevens_engine import HouseRules, Malformed, Match, bots, position, sample_hands, view_of
from tests.bots.positions import turns
from tests.engine.test_search import referee_after
from tests.referee import PACK, RANKS, fits, in_order


def check(view, hand, table):
    """The referee allows the view, which has just the legal moves that the hand gives."""
    hands = sample_hands(view, Random(0))
    referee = referee_after(view, hands)
    referee.dealer = view["dealer"]
    referee.check(view, sees={0})
    assert (referee.turn, referee.table) == (0, set(table))
    assert set(hand) <= referee.hands[0]
    if table:
        assert referee.legal_cards() == in_order(card for card in hand if fits(card, table))
    assert Match.from_view(view, hands).legal_moves() == referee.legal_moves()
    for bot in bots.BUILT_IN.values():
        assert bot(view) in referee.legal_moves()


@pytest.mark.parametrize(("players", "size"), [(2, 26), (3, 17), (4, 13), (5, 10), (6, 8)])
def test_the_hand_is_filled_to_a_true_size_from_other_suits(players, size):
    hand = ["6D", "8D", "KD"]
    view = position(hand=hand, table=["7D"], players=players)
    check(view, hand, ["7D"])
    cards = view["seats"][0]["cards"]
    assert (len(cards), [card for card in cards if card.endswith("D")]) == (size, hand)
    assert position(hand=["k♦", "8d", "6D"], table=("7D",), players=players) == view


@pytest.mark.parametrize("players", range(2, 7))
def test_every_position_of_a_real_game_can_be_made_from_all_or_part_of_its_hand(players):
    for match in islice(turns(players, players), 1, None, 3):
        real = view_of(match, match.turn)
        table = [move for move in real["moves"] if move != "pass"]
        hand = real["seats"][match.turn]["cards"]
        for given in (hand, real["legal_moves"]["cards"]):
            check(position(given, table, players), given, table)


def test_an_empty_table_is_the_opening_under_any_house_rules():
    view = position(["7H", "7D"], rules=HouseRules(opening_card="7H"))
    check(view, ["7H", "7D"], [])
    assert view["legal_moves"] == {"cards": ["7H"], "can_pass": False}


@pytest.mark.parametrize(
    ("hand", "table", "players", "message"),
    [
        (["7D"], ["7D"], 4, "7D cannot be both"),
        (["6D", "6d"], ["7D"], 4, "The hand has 6D twice"),
        (["6D"], [], 4, "holds 7D, and opens"),
        (["6D"], ["7H"], 4, "must have 7D"),
        (["6D"], ["7D", "9D"], 4, "cannot have 9D without 8D"),
        (PACK[:14], ["7D"], 4, "at most 13 cards"),
        (["KS"], PACK[:-2], 4, "one has gone out"),
        ("6D", ["7D"], 4, "hand must be a list"),
        (["11X"], ["7D"], 4, "not a card"),
        (["6D"], ["7D"], 7, "players must be"),
        # A seat with 7C cannot have passed while the others laid six cards.
        (PACK[:13], [rank + "D" for rank in RANKS[6:12]], 4, "more passes than the cards allow"),
    ],
)
def test_a_position_that_no_game_has_says_why(hand, table, players, message):
    with pytest.raises(Malformed, match=message):
        position(hand, table, players)
