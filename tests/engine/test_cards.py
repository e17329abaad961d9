import pytest

from sevens_engine import Malformed
from sevens_engine.cards import PACK, PASS, name, names, parse_card, parse_cards, parse_move, pips
from tests import referee


@pytest.mark.parametrize(
    "text", ["10H", "10h", "TH", "th", " 10♥ ", "10♡", "10♥\ufe0f", "T♡\ufe0f", "\u00a010H\r\n"]
)
def test_a_card_may_be_typed_in_many_ways(text):
    assert name(parse_card(text)) == "10H"


@pytest.mark.parametrize(
    "text", ["", "7", "D7", "1H", "11H", "7X", "7 D", "7DD", "7D\ufe0f", "7\u017f", "pass", 7, None]
)
def test_anything_else_is_malformed(text):
    with pytest.raises(Malformed, match="is not a card"):
        parse_card(text)


def test_an_error_quotes_little_and_nothing_raw():
    with pytest.raises(Malformed) as raised:
        parse_card("\x1b[2J" + "x" * 10_000)
    assert "\x1b" not in str(raised.value)
    assert len(str(raised.value)) < 120


def test_a_move_is_a_card_or_a_pass():
    assert parse_move(" Pass ") == PASS
    assert parse_move("a♠") == parse_card("AS")


def test_lists_run_by_suit_and_then_from_ace_to_king():
    assert names(PACK) == referee.PACK
    assert names(parse_cards(["KS", "10C", "2D", "AC"])) == ["AC", "10C", "2D", "KS"]


def test_pips_run_from_1_to_13():
    assert pips(parse_cards(["AC", "KS", "10H"])) == 24
    assert pips(PACK) == 364
