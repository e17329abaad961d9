"""Schemathesis, with all its default checks, against a real server on Redis."""

import os
import subprocess
import sys
from collections import Counter
from functools import reduce
from operator import getitem

import pytest

from tests.fuzz.conftest import APP_KEY
from tests.harness.api import SPEC, first_legal, ok
from tests.harness.processes import ROOT

LONG_SECONDS = 150
PLAYING = "^(createGame|deal|playCard|passTurn)$"
POSITIONS = "^(createGame|forkGame|getHint|getTokens)$"


@pytest.fixture
def fuzz(tmp_path, pytestconfig):
    """Run Schemathesis, and count its successful requests by phase and operation."""

    def run(server, *options, examples, steer_moves=False):
        successes = tmp_path / "successes"
        if pytestconfig.option.long:
            options += ("--max-time", str(LONG_SECONDS))
            examples *= 5
        done = subprocess.run(
            [
                *(sys.executable, "-m", "schemathesis.cli"),
                *("--config-file", ROOT / "tests/fuzz/schemathesis.toml"),
                *("run", f"{server.url}/openapi.json", "--seed", str(pytestconfig.option.seed)),
                *("--suppress-health-check", "too_slow", "--request-timeout", "60"),
                *("--max-examples", str(examples), *options),
            ],
            cwd=tmp_path,
            env=os.environ
            | {
                "PYTHONPATH": str(ROOT),
                "SCHEMATHESIS_HOOKS": "tests.fuzz.hooks",
                "SUCCESSES_FILE": str(successes),
                "STEER_MOVES": "yes" if steer_moves else "",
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


def test_every_operation_keeps_to_the_spec(fuzz, app_server):
    successes = fuzz(app_server, "--header", f"X-API-Key: {APP_KEY}", examples=8)
    for operation in ("createGame", "createGames", "getRecords", "listGames", "quickMatch"):
        assert successes[f"coverage {operation}"] > 0
    succeeded = {success.split()[1] for success in successes}
    assert succeeded >= {"listResults", "getResult", "getStats", "getLeaderboard", "eraseUser"}
    assert {success.split()[0] for success in successes} >= {"examples", "fuzzing", "stateful"}


def test_a_random_walk_keeps_to_the_spec_inside_games(fuzz, server):
    """Chance seldom finds a legal move, so the hooks make some of each kind legal."""
    only = "--phases", "stateful", "--mode", "positive", "--include-operation-id-regex", PLAYING
    successes = fuzz(server, *only, examples=30, steer_moves=True)
    assert {"stateful deal", "stateful playCard", "stateful passTurn"} <= successes.keys()


def test_a_walk_from_an_apps_game_reaches_its_forks_hints_and_tokens(fuzz, app_server):
    only = "--phases", "stateful", "--mode", "positive", "--include-operation-id-regex", POSITIONS
    key = "--header", f"X-API-Key: {APP_KEY}"
    successes = fuzz(app_server, *only, *key, examples=3, steer_moves=True)
    assert {"stateful forkGame", "stateful getHint", "stateful getTokens"} <= successes.keys()


def test_following_links_plays_a_whole_match(api):
    operations = {
        item["post"]["operationId"]: (path, item["post"])
        for path, item in SPEC["paths"].items()
        if "post" in item
    }
    followed, name = set(), "createGame"
    response = api.post("/v1/games", json={"seed": 42, "rules": {"hands_to_win": 2}})
    view, headers = ok(response)["game"], api.host_of(ok(response)).headers()
    while view["status"] != "finished":
        links = operations[name][1]["responses"][str(response.status_code)]["links"]
        if view["status"] != "playing":
            link, body = links["deal"], {}
        elif (move := first_legal(view)) == "pass":
            link, body = links["passTurn"], {}
        else:
            link, body = links["playCard"], {"card": move}
        pointer = link["parameters"]["game_id"].removeprefix("$response.body#/")
        game_id = reduce(getitem, pointer.split("/"), response.json())
        followed.add(name := link["operationId"])
        response = api.post(operations[name][0].format(game_id=game_id), json=body, headers=headers)
        view = ok(response)
    assert followed == {"deal", "playCard", "passTurn"}
