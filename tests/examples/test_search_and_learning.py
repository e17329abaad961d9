"""The Monte Carlo bot, the learning agent, their page and their benchmark."""

import re
import sys

import pytest

from examples import monte_carlo
from sevens_engine import arena
from tests.clients.installs import code_blocks, run
from tests.harness.processes import ROOT

PAGE = "docs/engine.md"


def test_the_monte_carlo_bot_beats_random(monkeypatch):
    monkeypatch.setattr(monte_carlo, "GUESSES", 3)
    assert arena.run([monte_carlo.choose, "random"], 60, seed=1).results[0].low > 1 / 2


def test_the_agent_learns_to_beat_random():
    def interval(episodes):
        printed = run(sys.executable, ROOT / "examples/learn.py", str(episodes), "400")
        return [float(rate) for rate in re.findall(r"([\d.]+)%", printed)[1:3]]

    untrained, trained = interval(0), interval(600)
    assert trained[0] > max(untrained[1], 25)


@pytest.mark.parametrize("code", code_blocks(PAGE, "python"), ids=lambda code: "")
def test_the_python_on_the_page_runs(code):
    assert run(sys.executable, "-c", code).splitlines() == re.findall(r"# prints: (.*)", code)


def test_the_benchmark_runs():
    options = "--rounds=1", "--seconds=0.001"
    assert run(sys.executable, "-m", "benchmarks.search", *options, cwd=ROOT).count("x\n") == 9
