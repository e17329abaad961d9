"""The turn clock, on a server."""

from datetime import datetime, timedelta

import pytest

from sevens_engine import replay
from tests.harness.api import Api, code, events_in, ok
from tests.harness.in_process import FakeClock, in_process
from tests.harness.processes import Server


def test_a_waiter_and_a_stream_wake_at_the_deadline(either_api):
    host = either_api.create(auto_deal=True, turn_seconds=1)
    seen = host.view()
    later = host.spectator().view(wait=30, after=seen["version"])
    event = host.events()[seen["version"]]
    assert (event["timed_out"], event["at"]) == (True, seen["turn_deadline"])
    assert code(host.move("7D", expected_version=seen["version"])) == "stale_version"
    with host.stream(after=later["version"]) as stream:
        assert next(events_in(stream))["at"] == later["turn_deadline"]


@pytest.fixture(params=["redis", "sqlite"])
def store(request, redis_server, tmp_path):
    return {"redis_url": redis_server.url} if request.param == "redis" else {"data_dir": tmp_path}


def test_a_turn_runs_out_at_its_deadline_and_no_sooner(store):
    with in_process(clock := FakeClock(), **store) as api:
        host = api.create(auto_deal=True, turn_seconds=60)
        before = host.view()
        clock.advance(59.999)
        assert host.view() == before
        clock.advance(0.001)
        assert code(host.move("7D", expected_version=before["version"])) == "stale_version"
        [event] = host.events()[before["version"] :]
        assert (event["timed_out"], event["at"]) == (True, before["turn_deadline"])


def test_a_game_with_bots_and_a_clock_carries_on_after_a_restart(store):
    clock = FakeClock()
    clock.advance(-150)
    with in_process(clock, **store) as api:
        host = api.create(seats=[{}, {"bot": "random"}, {"bot": "expert"}], turn_seconds=60)
        before = ok(host.deal())
    with Server(**store) as server, Api(server.url) as api:
        host = host.through(api)
        first, second, *_ = [event["at"] for event in host.events() if event["timed_out"]]
        assert first == before["turn_deadline"]
        gap = datetime.fromisoformat(second) - datetime.fromisoformat(first)
        assert gap == timedelta(seconds=60)
        ok(host.change_seat(0, bot="heuristic"))
        assert replay(host.record()).winner == host.view()["winner"] is not None
