"""Under any house rules, every part that plays or judges a move agrees with the referee."""

import copy
import json
import re
from collections import Counter
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sevens_engine import (
    HOST,
    SPECTATOR,
    HouseRules,
    Illegal,
    Match,
    Occupant,
    arena,
    bots,
    record_of,
    replay,
    sample_hands,
    view_of,
)
from sevens_engine.env import ACTIONS, env
from sevens_service.games.codec import decode_game, encode_game
from sevens_service.games.game import Game
from tests.harness.house_rules import SHORT_MATCH, house_rules
from tests.referee import PACK, Referee, in_order, rank_of


@pytest.mark.parametrize("players", range(2, 7))
@settings(max_examples=12)
@given(seed=st.text(max_size=8), rules=house_rules(**SHORT_MATCH))
def test_every_part_follows_the_house_rules(players, seed, rules):
    check_match(players, seed, rules)
    check_environment(players, seed, rules)
    check_arena(players, seed, rules)


def check_match(players, seed, rules):
    chance = Random(seed)
    match = Match.new(players, seed=seed, rules=HouseRules(**rules))
    referee = Referee(players, seed, **rules)
    while referee.winner is None:
        match.deal()
        referee.deal()
        # In each round of the table someone plays a card or spends a pass.
        for _ in range(players * (52 + players * rules["voluntary_passes"])):
            check_position(match, referee)
            check_position(stored_and_loaded(match), referee)
            check_refusal(match, referee, chance.choice([*PACK, "pass"]), chance.randrange(players))
            if referee.status != "playing":
                break
            for move in (chance.choice(in_order(referee.hands[referee.turn])), "pass"):
                check_refusal(match, referee, move, referee.turn)
            view = view_of(match, match.turn)
            for bot in bots.BUILT_IN.values():
                assert bot(view) in referee.legal_moves()
            if chance.random() < 0.1:
                check_sampling(view, referee, chance)
                check_playout(match.copy(), copy.deepcopy(referee), chance)
            move = chance.choice(referee.legal_moves())
            match.move(move)
            referee.move(move)
        assert match.status != "playing"
    assert replay(record_of(match)) == match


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


def stored_and_loaded(match):
    seats = [Occupant()] * match.players
    owner = {"secret": b"", "creator": b"", "holders": [0] * match.players}
    game = Game(match, seats, id="id", created_at=1, **owner)
    return decode_game("id", encode_game(game)).match


def check_refusal(match, referee, move, seat):
    if not (code := referee.refusal(move, seat)):
        return
    before = match.copy()
    with pytest.raises(Illegal) as raised:
        match.move(move, seat)
    assert (raised.value.code, match) == (code, before)
    named = set(re.findall(r"\w+", raised.value.message)).intersection(PACK) - {move}
    if code == "must_play":
        assert named == set(referee.legal_cards())
    if code == "card_not_playable":
        assert named.isdisjoint(referee.table)
        later = copy.copy(referee)
        later.table = referee.table | named
        assert move in later.legal_cards()


def check_sampling(view, referee, chance):
    true_hands = [in_order(hand) for hand in referee.hands]
    assert Match.from_view(view, true_hands).legal_moves() == referee.legal_moves()
    dealt = sample_hands(view, chance)
    for place, move in enumerate(view["moves"], start=view["opener"]):
        dealt[place % len(dealt)] += [move] * (move != "pass")
    guessed = Referee(len(dealt), "", **view["rules"])
    guessed.deal(dealt)
    for move in view["moves"]:
        guessed.move(move)
    assert (guessed.turn, guessed.legal_moves()) == (referee.turn, referee.legal_moves())


def check_playout(match, referee, chance):
    winner = match.playout(chance.choice(list(bots.BUILT_IN)), chance)
    for move in view_of(match, HOST)["moves"][len(referee.moves) :]:
        referee.move(move)
    assert not referee.hands[winner]
    check_position(match, referee)


def check_environment(players, seed, rules):
    chance, game, referee = Random(seed), env(players, rules), Referee(players, seed, **rules)
    game.reset(seed=seed)
    while referee.winner is None:
        if referee.status != "playing":
            referee.deal()
        assert game.agent_selection == f"player_{referee.turn}"
        mask = game.last()[0]["action_mask"]
        assert [ACTIONS[action] for action in mask.nonzero()[0]] == referee.legal_moves()
        referee.move(move := chance.choice(referee.legal_moves()))
        game.step(ACTIONS.index(move))
    assert game.rewards[f"player_{referee.winner}"] == 1


def check_arena(players, seed, rules):
    """Built-in bots alone play in the kernel, if it supports the rules."""
    views = []

    def watcher(view):
        views.append(view)
        return "pass" if view["legal_moves"]["can_pass"] else view["legal_moves"]["cards"][0]

    for first in ("random", "expert", watcher):
        table = [first, "heuristic", "random", "expert", "random", "heuristic"][:players]
        with TemporaryDirectory() as folder:
            report = arena.run(table, 2, seed=seed, rules=HouseRules(**rules), save_to=folder)
            records = [json.loads(path.read_text()) for path in sorted(Path(folder).iterdir())]
        wins, turns = Counter(), 0
        for record in records:
            names = [seat["name"] for seat in record["seats"]]
            referee = Referee(players, "", record["hands"][0]["dealer"], **rules)
            for hand in record["hands"]:
                referee.deal(hand["cards"])
                for move in hand["moves"]:
                    if names[referee.turn] == "watcher":
                        referee.check(views.pop(0), sees={referee.turn})
                    referee.move(move)
                    turns += 1
            wins[names[referee.winner]] += 1
        assert wins == sum((Counter({each.bot: each.wins}) for each in report.results), Counter())
        assert report.mean_turns == turns / 2
    assert not views
