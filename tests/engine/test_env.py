"""The PettingZoo environment."""

import subprocess
import sys
from random import Random

import numpy as np
import pytest
from pettingzoo import test as pettingzoo_test
from pettingzoo.utils.wrappers import TerminateIllegalWrapper

from sevens_engine import HouseRules, Illegal, Malformed, Match, bots, sample_hands, view_of
from sevens_engine.env import ACTIONS, env, observation_of
from tests.harness.vectors import WORKED_DEAL
from tests.referee import PACK

ON_POINTS = HouseRules(leftover_points="pips", hands_to_play=2, voluntary_passes=2)


def cards_in(flags):
    return [ACTIONS[action] for action in np.flatnonzero(flags)]


# PettingZoo excuses its own masked games from these warnings by name.
@pytest.mark.filterwarnings("ignore:Observation (is not a NumPy|space for each agent probably)")
@pytest.mark.filterwarnings("ignore:Action mask numpy array is all zeros")
@pytest.mark.parametrize(("players", "rules"), [(2, None), (4, None), (6, ON_POINTS)])
def test_it_passes_pettingzoos_own_tests(players, rules):
    pettingzoo_test.api_test(env(players, rules))
    pettingzoo_test.seed_test(lambda: env(players, rules))


def test_the_observation_is_as_documented():
    match = Match.new(4, rules=HouseRules(voluntary_passes=3))
    match.deal(WORKED_DEAL)
    for move in ("7D", "7H", "8D", "pass", "6D"):
        match.move(move)
    match.points[0] = 17
    seen = observation_of(view_of(match, 1))
    sets, numbers = np.split(seen["observation"], [52 * 10])
    assert [cards_in(flags) for flags in sets.reshape(10, 52)] == [
        view_of(match, 1)["seats"][1]["cards"],
        ["6D", "7D", "8D", "7H"],
        *(["7H"], ["8D"], [], ["6D", "7D"]),
        *([], [], ["7C", "6D", "9D", "6H", "8H", "7S"], []),
    ]
    assert numbers.tolist() == [12, 0, 0, 12, 0, 0, 13, 0, 0, 11, 0, 17, 3]
    assert cards_in(seen["action_mask"]) == match.legal_moves()
    assert (*PACK, "pass") == ACTIONS


def test_the_state_is_as_documented_and_in_its_space():
    game = env(4, HouseRules(voluntary_passes=3))
    game.reset(seed=1)
    game.unwrapped.match = match = Match.new(4, rules=HouseRules(voluntary_passes=3))
    match.deal(WORKED_DEAL)
    for move in ("7D", "7H", "8D", "pass", "6D"):
        game.step(ACTIONS.index(move))
    assert game.state_space.contains(game.state())
    sets, numbers = np.split(game.state(), [52 * 13])
    assert [cards_in(flags) for flags in sets.reshape(13, 52)] == [
        *(view_of(match, seat)["seats"][seat]["cards"] for seat in range(4)),
        ["6D", "7D", "8D", "7H"],
        *(["6D", "7D"], ["7H"], ["8D"], []),
        *([], [], [], ["7C", "6D", "9D", "6H", "8H", "7S"]),
    ]
    per_seat = [[11, 0, 0, 3, 0], [12, 0, 0, 3, 1], [12, 0, 0, 3, 0], [13, 0, 0, 3, 0]]
    assert numbers.reshape(4, 5).tolist() == per_seat


def test_an_episode_is_a_match_and_no_observation_depends_on_a_hidden_card():
    game, rng, rewards = env(3, ON_POINTS), Random(1), {}
    game.reset(seed=42)
    twin = Match.new(3, rules=ON_POINTS, seed=42)
    for agent in game.agent_iter():
        seen, rewards[agent], over, _, info = game.last()
        if twin.turn is None and not over:
            twin.deal()
        assert (cards_in(seen["action_mask"]), info) == (twin.legal_moves(), {})
        watcher = rng.choice(game.possible_agents)
        view, real = game.unwrapped.view(watcher), game.observe(watcher)
        game.unwrapped.match, kept = (
            Match.from_view(view, sample_hands(view, rng)),
            game.unwrapped.match,
        )
        np.testing.assert_equal(game.observe(watcher), real)
        np.testing.assert_equal(observation_of(view), real)
        game.unwrapped.match = kept
        if over:
            game.step(None)
        else:
            twin.move(move := rng.choice(twin.legal_moves()))
            game.step(ACTIONS.index(move))
    assert rewards == {f"player_{seat}": 1 if seat == twin.winner else -0.5 for seat in range(3)}


def test_resets_after_a_seed_give_new_deals_in_the_same_order():
    def deals(seed):
        game = env(rules={"opening_card": "7H"})
        for each in (seed, None, None):
            game.reset(seed=each)
            assert bots.random(game.unwrapped.view(game.agent_selection)) == "7H"
            yield tuple(game.unwrapped.match.hand.held)

    assert [*deals(0)] == [*deals(np.int64(0))]
    assert len({*deals(0), *deals(1)}) == 6


def test_a_wrong_action_is_an_error_or_with_pettingzoos_wrapper_a_loss():
    game = env()
    game.reset(seed=1)
    agent = game.agent_selection
    for action, error in ((52, Illegal), (53, Malformed), (-1, Malformed), (None, Malformed)):
        with pytest.raises(error):
            game.step(action)
    assert (game.agent_selection, game.unwrapped.view(agent)["moves"]) == (agent, [])

    game = TerminateIllegalWrapper(env(), illegal_reward=-1)
    game.reset(seed=1)
    game.step(52)
    assert (game.rewards[agent], game.terminations[agent]) == (-1, True)


def test_it_renders_what_a_spectator_sees():
    game = env(2, render_mode="ansi")
    game.reset(seed=1)
    game.step(ACTIONS.index("7D"))
    assert [word for word in game.render().split() if word in PACK] == ["7D"]
    assert f"{game.agent_selection}: 26 in hand, to move" in game.render()


def test_without_its_extra_the_engine_loads_and_the_environment_says_what_it_needs():
    script = "import sys; sys.modules['gymnasium'] = None; import sevens_engine.env"
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert done.stderr.endswith('needs gymnasium. Install Sevens with its "rl" extra.\n')
