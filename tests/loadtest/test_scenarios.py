"""Each scenario plays whole games, and counts them as the service does."""

import json
import shlex
import sys

import pytest

from tests.loadtest.proxy import proxy
from tests.loadtest.runs import Counters, played, report, run

NOSY_BOT = """
def choose(view):
    print("thinking")
    hands = [seat["seat"] for seat in view["seats"] if seat["cards"] is not None]
    assert hands == [view["you"]] == [view["turn"]] and view["seed"] is None
    move = (view["legal_moves"]["cards"] or ["pass"])[0]
    view["legal_moves"]["cards"].clear()
    view.clear()
    return move.lower()
"""

CLASS_BOT = """
class Bot:
    def __init__(self):
        self.seats = set()

    def choose(self, view):
        self.seats.add((view["id"], view["you"]))
        assert len(self.seats) == 1
        return (view["legal_moves"]["cards"] or ["pass"])[0]
"""

ASYNC_BOT = """
import asyncio

async def choose(view):
    await asyncio.sleep(0.001)
    return (view["legal_moves"]["cards"] or ["pass"])[0]
"""

PROGRAM = """
import json, sys

for line in sys.stdin:
    print((json.loads(line)["legal_moves"]["cards"] or ["pass"])[0], flush=True)
"""


def routes(found):
    return {route["route"]: route for route in found["routes"]}


@pytest.mark.parametrize(
    "options",
    [
        "--scenario=host --players=2 --hands-to-win=2",
        "--scenario=seats --players=3 --workers=2",
        "--scenario=sockets --players=3 --hands-to-win=2",
        "--scenario=batch --tables=30 --batch-size=20",
    ],
)
def test_a_users_bot_sees_only_its_seat_and_every_move_is_counted(service, tmp_path, options):
    (tmp_path / "nosy.py").write_text(NOSY_BOT)
    counters = Counters(service)

    found = report(
        service.url, f"{options} --timeout=60 --bot=nosy.py:choose --bot=heuristic", cwd=tmp_path
    )

    assert (found["games"], found["moves"]) == counters.games_and_moves()
    assert found["games"] >= found["tables"]
    assert found["errors"] == found["unfinished_games"] == 0
    assert found["wins_by_bot"].keys() == {"nosy.py:choose", "heuristic"}
    assert sum(found["wins_by_bot"].values()) == found["games"]
    assert sum(found["seats_by_bot"].values()) == found["games"] * found["players"]
    assert found["records_checked"] >= 1
    assert 0 < found["p50_ms"] <= found["p99_ms"] <= found["max_ms"]
    if found["scenario"] == "batch":
        assert 2 < played(found) / routes(found)["POST /v1/moves"]["requests"] <= 20


def test_the_servers_bots_moves_count_too(service):
    counters = Counters(service)

    found = report(service.url, "--scenario=server-bots --server-bot=random --hands-to-win=2")

    assert (found["games"], found["moves"]) == counters.games_and_moves()
    assert found["moves"] > 2 * found["requests"]
    assert found["seats_by_bot"] == {
        "random": found["games"],
        "random (server)": 3 * found["games"],
    }


def test_by_default_the_host_plays_one_hand_at_four_seats_with_keys_and_versions(service):
    with proxy(service, prefix="/sevens") as relay:
        done = run(f"{relay.url}/", "--timeout=60")

    assert done.returncode == 0
    assert done.stdout.startswith("2 tables of 4 at ")
    assert done.stdout.endswith("Passed.\n")
    writes = [request for request in relay.requests if request.body]
    creations = [write for write in writes if write.path == "/sevens/v1/games"]
    moves = [write for write in writes if write not in creations]
    assert creations[0].body["rules"] == {"hands_to_win": 1}
    assert len({write.headers["Idempotency-Key"] for write in writes}) == len(writes)
    assert all(move.body["expected_version"] >= 1 for move in moves)
    set_up = [len(creation.body.get("setup", {"moves": []})["moves"]) for creation in creations]
    lines = [line.split() for line in done.stdout.splitlines()]
    assert ["Moves", f"{len(moves) + sum(set_up):,}"] in lines


def test_the_wait_for_a_turn_is_not_latency_and_games_left_in_play_are_counted(service):
    counters = Counters(service)
    # Five others think for at least 0.25 s each, so every seat waits 1.25 s or more for its turn.
    done = run(
        service.url,
        "--json --scenario=seats --players=6 --think-ms=500 --tables=12 --seconds=1.5 --timeout=3",
    )

    found = json.loads(done.stdout)
    assert (found["games"], found["moves"]) == counters.games_and_moves()
    assert found["unfinished_games"] > 6
    assert found["errors"] == 0
    waits = routes(found)["POST /v1/games/{game_id}/play?wait"]
    assert waits["long_poll"]
    assert waits["p50_ms"] < 1250
    assert "1 of 1.5 s: " in done.stderr


def test_a_class_is_made_for_each_seat_and_game_and_an_async_bot_and_a_program_play(
    service, tmp_path
):
    (tmp_path / "one.py").write_text(CLASS_BOT)
    (tmp_path / "two.py").write_text(PROGRAM)
    (tmp_path / "three.py").write_text(ASYNC_BOT)
    bots = ["one.py:Bot", "three.py:choose", "random", f"exec:{sys.executable} two.py"]
    options = shlex.join(f"--bot={bot}" for bot in bots)

    found = report(service.url, f"{options} --workers=2 --timeout=60", cwd=tmp_path)

    assert found["seats_by_bot"] == dict.fromkeys(bots, found["games"])
    assert found["games"] >= 2


@pytest.mark.parametrize(
    ("scenario", "route"), [("host", "GET /v1/games/{game_id}?after&wait"), ("sockets", "WS game")]
)
def test_spectators_follow_each_table(service, scenario, route):
    counters = Counters(service)

    found = report(service.url, f"--scenario={scenario} --spectators=3 --think-ms=10 --timeout=60")

    assert (found["games"], found["moves"]) == counters.games_and_moves()
    # One that is slow may see two moves at once.
    assert 3 * found["games"] < routes(found)[route]["requests"] <= 3 * played(found)
    assert routes(found)[route]["p50_ms"] > 0
