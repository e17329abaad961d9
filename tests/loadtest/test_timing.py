"""Latency, rates and capacity, against a proxy whose delay and cap are known.

The delays are long and the rates low, so that a busy machine adds little to them.
"""

import time
from itertools import count

import pytest

from tests.loadtest.proxy import proxy, slowly
from tests.loadtest.runs import Counters, played, report

COSTLY_BOT = """
import time
from sevens_engine.bots import heuristic

def choose(view):
    until = time.process_time() + 0.05
    while time.process_time() < until:
        pass
    return heuristic(view)
"""


def frozen(start, seconds):
    """A `spoil` that answers nothing for a while, `start` seconds after the first move."""
    first = []

    def spoil(request, answer):
        if request.path.endswith(("/play", "/pass")):
            first.append(request.at)
        if first and time.monotonic() >= first[0] + start:
            time.sleep(max(first[0] + start + seconds - time.monotonic(), 0))
        return answer

    return spoil


def test_a_freeze_fails_by_the_moves_that_were_due_and_shows_in_the_timeline(service):
    with proxy(service, frozen(1.2, 2)) as relay:
        found = report(relay.url, "--seconds=3 --think-ms=10 --max-p99-ms=1000", exit_code=1)

    assert found["p90_ms"] < 1000 < found["corrected_p90_ms"] < found["corrected_p99_ms"]
    assert found["longest_stall_ms"] == pytest.approx(2000, rel=0.25)
    assert [failure.partition(":")[0] for failure in found["failures"]] == ["Latency at p99"]
    assert found["timeline"][1]["corrected_p50_ms"] > 1000
    assert sum(second["moves"] for second in found["timeline"]) == played(found)
    assert found["thresholds"]["max_p99_ms"] == 1000
    assert found["options"]["think_ms"] == 10


def test_the_warm_up_is_counted_and_not_timed(service):
    counters = Counters(service)
    with proxy(service, frozen(0, 1.5)) as relay:
        found = report(relay.url, "--warmup=2 --seconds=1 --max-ms=1200")

    assert found["longest_stall_ms"] < 1200
    assert found["steady_moves_per_second"] == found["timeline"][2]["moves"]
    assert (found["games"], found["moves"]) == counters.games_and_moves()


@pytest.mark.parametrize("pace", ["--think-ms=2000", "--rate=4"])
def test_the_opening_burst_of_games_and_connections_is_not_timed(service, pace):
    opened = []

    def slow_at_first(request, answer):
        if request.path == "/v1/games" and len(opened) < 4:
            opened.append(request)
            time.sleep(1.2)
        return answer

    with proxy(service, slow_at_first) as relay:
        found = report(
            relay.url, f"--scenario=sockets --tables=4 {pace} --seconds=1 --timeout=2 --max-ms=1000"
        )

    assert found["longest_stall_ms"] < 1000


def test_a_table_whose_move_is_not_yet_due_is_not_stalled(service):
    found = report(service.url, "--scenario=sockets --tables=10 --rate=1 --seconds=2")

    assert found["longest_stall_ms"] < 1000


def test_games_end_from_the_start_and_a_rare_slow_route_fails_although_the_p99_hides_it(service):
    # Each table makes about 15 moves, and a game takes 50.
    with proxy(service, slowly(lambda request: 1.2 * ("record" in request.path))) as relay:
        found = report(
            relay.url,
            "--scenario=sockets --think-ms=200 --tables=60 --seconds=1 --timeout=2"
            " --max-p99-ms=1000",
            1,
        )

    assert found["games"] > 5
    assert found["failures"] == [
        "Most requests of GET /v1/games/{game_id}/record took over 1,000 ms."
    ]


def test_the_steady_rate_leaves_out_the_time_in_which_the_last_games_finish(service):
    # The first game's record is slow to come, so the run lasts well past its last move.
    with proxy(
        service, lambda request, answer: time.sleep(3 * ("record" in request.path)) or answer
    ) as relay:
        found = report(relay.url, "--tables=3 --seconds=2 --think-ms=5")

    assert found["steady_moves_per_second"] == sum(s["moves"] for s in found["timeline"][:2]) / 2
    assert found["seconds"] > 3
    played = found["moves"] - found["setup_moves"]
    assert found["moves_per_second"] == pytest.approx(played / found["seconds"], abs=0.2)


def test_the_percentiles_are_those_of_a_known_delay(service):
    turn = count()
    with proxy(
        service,
        slowly(
            lambda request: 0 if "/games/" not in request.path else 0.5 if next(turn) % 20 else 1
        ),
    ) as relay:
        found = report(relay.url, "--rate=30 --seconds=2 --tables=70 --workers=2")

    assert (found["offered_moves_per_second"], played(found), found["dropped"]) == (30, 60, 0)
    assert found["corrected_p50_ms"] == pytest.approx(550, abs=55)
    assert found["corrected_p99_ms"] == pytest.approx(1100, abs=110)


def test_moves_that_a_table_is_too_far_behind_to_send_are_dropped_and_fail_the_run(service):
    with proxy(service, slowly(lambda _: 0.2)) as relay:
        found = report(relay.url, "--rate=50 --seconds=1", exit_code=1)

    assert played(found) + found["dropped"] == found["offered_moves_per_second"] == 50
    assert found["failures"][0].startswith(f"Moves dropped: {found['dropped']},")
    assert found["corrected_max_ms"] > 1000
    assert found["tester_limited"]


def test_the_capacity_is_that_of_a_known_cap(service, tmp_path):
    page = tmp_path / "report.html"
    with proxy(service, slowly(lambda _: 0.1, cap=21)) as relay:
        found = report(relay.url, f"--rate=15:100:5 --step-seconds=2 --tables=20 --html={page}")

    assert found["capacity"] == pytest.approx(21, rel=0.1)
    assert [(step["rate"], step["passed"]) for step in found["steps"]] == [
        (15, True),
        (20, True),
        (25, False),
    ]
    assert played(found) < 300
    assert "Latency against load" in page.read_text("utf-8")
    assert found["intervals"] == {"capacity": {"value": 20, "low": 16, "high": 25}}


def test_there_is_no_capacity_if_the_first_step_breaks(service):
    found = report(service.url, "--rate=5:10:5 --step-seconds=1 --max-ms=0", exit_code=1)

    assert (found["capacity"], len(found["steps"])) == (None, 1)


def test_no_capacity_is_claimed_when_the_load_test_was_the_limit(service, tmp_path):
    (tmp_path / "bot.py").write_text(COSTLY_BOT)
    options = "--rate=4:44:40 --step-seconds=1 --tables=8 --bot=bot.py:choose"

    found = report(service.url, options, exit_code=1, cwd=tmp_path)

    assert (found["capacity"], found["tester_limited"]) == (None, True)
    assert "The load test itself was the limit" in found["failures"][0]
