"""Seeded, on deals that no training saw. `benchmarks/arena.py strength` plays many more."""

import subprocess
import sys
from pathlib import Path

import pytest

from sevens_engine import HouseRules
from sevens_engine.arena import run
from sevens_engine.bots import network
from sevens_engine.bots.features import ARMS, features
from sevens_engine.bots.observation import Observation
from tests.bots.positions import turns

pytestmark = pytest.mark.slow
np = pytest.importorskip("numba") and pytest.importorskip("numpy")


def result_of(bot, opponent, players, games, **rules):
    table = [bot, *[opponent] * (players - 1)]
    return run(table, games, seed="tests", rules=HouseRules(**rules), compiled=True).results[0]


def test_heuristic_wins_over_half_against_three_random():
    assert result_of("heuristic", "random", 4, 300_000).low > 0.525


def test_expert_beats_three_heuristic():
    assert result_of("expert", "heuristic", 4, 100_000).low > 0.26


def test_expert_does_better_than_heuristic_against_random():
    assert (
        result_of("expert", "random", 4, 100_000).low
        > result_of("heuristic", "random", 4, 1_000_000).win_rate
    )


@pytest.mark.parametrize(("players", "games"), [(2, 200), (3, 30_000), (5, 30_000), (6, 30_000)])
def test_expert_beats_heuristic_at_every_size_of_table(players, games):
    assert result_of("expert", "heuristic", players, games).low > 1 / players


def test_expert_beats_heuristic_when_passes_are_allowed():
    assert result_of("expert", "heuristic", 2, 200, voluntary_passes=3).low > 1 / 2


def test_the_network_in_integers_is_the_one_that_was_trained():
    weights = np.array(network.WEIGHTS) / network.ONE
    assert weights.shape == (network.ROWS, network.WIDTH)
    for match in turns(5, "network"):
        observation = Observation.of_match(match)
        counts = (
            observation.card_counts[observation.seat :]
            + observation.card_counts[: observation.seat]
        )
        found = features(observation.held, observation.history, counts)
        parts = np.zeros((ARMS + 1, network.WIDTH))
        for part, feature in found:
            parts[part] += weights[feature]
        arms = parts[:ARMS].clip(0)
        table = parts[ARMS] + arms.sum(0) @ weights[network.TO_GLOBAL : network.TO_QUERY]
        query = weights[network.BIAS] + table.clip(0) @ weights[network.TO_QUERY : network.BIAS]
        assert network.arm_values(found) == list(arms @ query * network.ONE**4)


def test_the_training_script_writes_weights_of_the_right_shape(tmp_path):
    script = Path(__file__).parents[2] / "scripts" / "train_expert.py"
    out = tmp_path / "weights"
    subprocess.run([sys.executable, script, "--steps", "3", "--out", out], check=True)
    assert len(out.read_bytes()) == network.ROWS * network.WIDTH
    assert len(set(out.read_bytes())) > 10
