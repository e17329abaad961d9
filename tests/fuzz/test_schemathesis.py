"""Schemathesis, with all its default checks, against a real server on Redis."""

import os
import subprocess
import sys
from collections import Counter

import pytest

from tests.harness.processes import ROOT

LONG_SECONDS = 150
PLAYING = "^(createGame|deal|playCard|passTurn)$"


@pytest.fixture
def fuzz(server, tmp_path, pytestconfig):
    """Run Schemathesis, and count its successful requests by phase and operation."""

    def run(*options, reseed=0):
        successes = tmp_path / "successes"
        if pytestconfig.option.long:
            options += ("--max-time", str(LONG_SECONDS))
        done = subprocess.run(
            [
                *(sys.executable, "-m", "schemathesis.cli"),
                *("--config-file", ROOT / "tests/fuzz/schemathesis.toml"),
                *(
                    "run",
                    f"{server.url}/openapi.json",
                    "--seed",
                    str(pytestconfig.option.seed + reseed),
                ),
                *("--suppress-health-check", "too_slow", *options),
            ],
            cwd=tmp_path,
            env=os.environ
            | {
                "PYTHONPATH": str(ROOT),
                "SCHEMATHESIS_HOOKS": "tests.fuzz.hooks",
                "SUCCESSES_FILE": str(successes),
            },
            capture_output=True,
            text=True,
        )
        print(done.stdout, done.stderr)
        assert done.returncode == 0
        counts = Counter(successes.read_text().splitlines())
        print(sorted(counts.items()))
        return counts

    return run


def test_every_operation_keeps_to_the_spec(fuzz):
    successes = fuzz("--max-examples", "40")
    assert successes["fuzzing createGame"] > 0
    assert successes["stateful createGame"] > 0


def test_following_links_gets_into_games(fuzz):
    """Among all the operations, a random walk seldom stays in one game for long."""
    only = "--phases", "stateful", "--mode", "positive", "--include-operation-id-regex", PLAYING
    wanted = {"stateful deal", "stateful playCard", "stateful passTurn"}
    # Ids and deals are random, so a seed does not fix how far a run goes.
    for round_number in range(3):
        if (
            wanted
            <= (successes := fuzz(*only, "--max-examples", "600", reseed=round_number)).keys()
        ):
            break
    assert wanted <= successes.keys()
