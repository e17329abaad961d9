import pytest

from sevens_engine import HOST, HouseRules, Illegal, Malformed, Match, view_of
from sevens_engine.cards import names, parse_cards
from sevens_engine.rules import playable
from tests.harness.vectors import WORKED_DEAL, WORKED_OPENING, vectors


def after(*moves, **rules):
    match = Match.new(4, rules=HouseRules(**rules))
    match.deal(WORKED_DEAL)
    for move in moves:
        match.move(move)
    return match


def refusal(action, *args):
    with pytest.raises(Illegal) as raised:
        action(*args)
    return raised.value.code, str(raised.value)


@pytest.mark.parametrize(
    "vector", vectors("deals"), ids=lambda v: f"{v['players']}-{v['hand_number']}"
)
def test_the_deal_follows_from_the_seed(vector):
    match = Match.new(vector["players"], seed=vector["seed"], rules=HouseRules(hands_to_win=2))
    match.deal()
    while match.hand_number < vector["hand_number"]:
        match.deal() if match.turn is None else match.move(match.legal_moves()[0])
    view = view_of(match, HOST)
    assert view["dealer"] == vector["dealer"]
    assert [" ".join(seat["cards"]) for seat in view["seats"]] == vector["cards"]


@pytest.mark.parametrize("vector", vectors("games"), ids=lambda vector: vector["seed"])
def test_whole_games_offer_the_known_moves(vector):
    rules = HouseRules(**vector["rules"], leftover_points="pips")
    match = Match.new(vector["players"], seed=vector["seed"], rules=rules)
    match.deal()
    assert match.dealer == vector["dealer"]
    for move, legal in zip(vector["moves"].split(), vector["legal_before_each_move"], strict=True):
        assert " ".join(match.legal_moves()) == legal
        match.move(move)
    assert (match.winner, match.points) == (vector["winner"], vector["pips_left"])


def test_the_worked_opening():
    view = view_of(after(*WORKED_OPENING), 1)
    assert view["layout"] == {
        "clubs": [],
        "diamonds": ["6D", "7D", "8D"],
        "hearts": ["7H"],
        "spades": [],
    }
    assert view["legal_moves"] == {"cards": ["9D", "8H"], "can_pass": False}


def test_a_king_does_not_take_an_ace():
    upper = parse_cards(["7D", "8D", "9D", "10D", "JD", "QD", "KD"])
    assert names(playable(upper)) == ["7C", "6D", "7H", "7S"]


def test_an_ace_does_not_take_a_king():
    lower = parse_cards(["AD", "2D", "3D", "4D", "5D", "6D", "7D"])
    assert names(playable(lower)) == ["7C", "8D", "7H", "7S"]


def test_each_refusal_says_what_to_do():
    assert refusal(after().play, "7C") == (
        "opening_card_required",
        "The hand opens with 7D. Play that.",
    )
    assert refusal(after("7D").play, "9D") == (
        "card_not_playable",
        "9D cannot be played until 8D is on the table.",
    )
    assert refusal(after(*WORKED_OPENING).pass_turn) == (
        "must_play",
        "You cannot pass while you can play 9D, 8H.",
    )
    assert refusal(after("7D").play, "8D")[0] == "card_not_held"
    assert refusal(after("7D").play, "8D", 2)[0] == "not_your_turn"
    assert refusal(Match.new().play, "7D")[0] == "no_hand_in_play"
    assert refusal(after().deal)[0] == "hand_in_play"


def test_a_voluntary_pass_is_never_the_opening_and_a_forced_one_is_free():
    assert refusal(after(voluntary_passes=1).pass_turn)[0] == "must_play"
    match = after("7D", "pass", "8D", "pass", "6D", voluntary_passes=1)
    assert [seat["passes_left"] for seat in view_of(match, HOST)["seats"]] == [1, 0, 1, 1]
    assert refusal(match.pass_turn)[0] == "must_play"


@pytest.mark.parametrize(
    ("hands", "fault"),
    [
        ([hand[:-1] for hand in WORKED_DEAL], "Missing: 10H, 7S, 8S, KS."),
        ([[*WORKED_DEAL[0], "KS"], *WORKED_DEAL[1:]], "Repeated: KS."),
        ([WORKED_DEAL[0] + WORKED_DEAL[1], *WORKED_DEAL[2:]], "each of the 4 seats, not 3"),
        ([[*WORKED_DEAL[0], "KS"], *WORKED_DEAL[1:3], WORKED_DEAL[3][:-1]], "[14, 13, 13, 12]"),
        ([], "not 0"),
    ],
)
def test_a_misdeal_names_its_fault_and_changes_nothing(hands, fault):
    match = Match.new(4, seed=1)
    code, message = refusal(match.deal, hands)
    assert code == "misdeal"
    assert fault in message
    assert match == Match.new(4, seed=1)


@pytest.mark.parametrize(
    "make",
    [
        lambda: Match.new(7),
        lambda: Match.new(True),
        lambda: Match.new(3, dealer=3),
        lambda: Match.new(seed="x" * 129),
        lambda: Match.new(seed="\ud800"),
        lambda: Match.new(seed=1.5),
        lambda: HouseRules(hands_to_win=0),
        lambda: HouseRules(voluntary_passes=11),
        lambda: HouseRules(opening_card="8D"),
        lambda: HouseRules(leftover_points="all"),
    ],
)
def test_an_impossible_game_is_malformed(make):
    with pytest.raises(Malformed, match=r"must|surrogate"):
        make()
