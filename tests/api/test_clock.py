"""The turn clock, on a server."""

from datetime import datetime, timedelta

import pytest

from sevens_engine import replay
from tests.harness.api import Api, code, events_in, ok
from tests.harness.processes import Server, eventually


def test_a_waiter_and_a_stream_wake_at_the_deadline(either_api):
    host = either_api.create(auto_deal=True, turn_seconds=1)
    seen = host.view()
    later = host.spectator().view(wait=30, after=seen["version"])
    event = host.events()[seen["version"]]
    assert (event["timed_out"], event["at"]) == (True, seen["turn_deadline"])
    assert code(host.move("7D", expected_version=seen["version"])) == "stale_version"
    with host.stream(after=later["version"]) as stream:
        assert next(events_in(stream))["at"] == later["turn_deadline"]


@pytest.mark.parametrize("store", ["redis", "sqlite"])
def test_a_game_with_bots_and_a_clock_carries_on_after_a_restart(store, redis_server):
    settings = {"redis_url": redis_server.url} if store == "redis" else {}
    with Server(**settings) as server, Api(server.url) as api:
        host = api.create(seats=[{}, {"bot": "random"}, {"bot": "expert"}], turn_seconds=1)
        before = ok(host.deal())
        server.restart()

        def timed_out():
            stamps = [event["at"] for event in host.events() if event["timed_out"]]
            return len(stamps) >= 2 and stamps

        first, second, *_ = eventually(timed_out)
        assert first == before["turn_deadline"]
        assert datetime.fromisoformat(second) - datetime.fromisoformat(first) == timedelta(
            seconds=1
        )
        ok(host.change_seat(0, bot="heuristic"))
        assert replay(host.record()).winner == host.view()["winner"] is not None
