"""The turn clock, on a server."""

from datetime import datetime, timedelta

from sevens_engine import replay
from tests.harness.api import Api, code, events_in, ok
from tests.harness.formats import store_in_format_1
from tests.harness.in_process import FakeClock, in_process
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


def test_a_turn_runs_out_at_its_deadline_and_no_sooner(own_store):
    with in_process(clock := FakeClock(), **own_store) as api:
        host = api.create(auto_deal=True, turn_seconds=60)
        before = host.view()
        clock.advance(59.999)
        assert host.view() == before
        clock.advance(0.001)
        assert code(host.move("7D", expected_version=before["version"])) == "stale_version"
        [event] = host.events()[before["version"] :]
        assert (event["timed_out"], event["at"]) == (True, before["turn_deadline"])


def test_no_turn_is_played_for_someone_who_could_not_move(own_store):
    clock = FakeClock()
    clock.advance(-150)
    with in_process(clock, **own_store) as api:
        host = api.create(seats=[{}, {"bot": "random"}, {"bot": "expert"}], turn_seconds=60)
        before = ok(host.deal())
    with Server(**own_store) as server, Api(server.url) as api:
        host = host.through(api)
        [restarted] = host.events()[before["version"] :]
        assert (restarted["type"], restarted["seat"]) == ("clock_restarted", 0)
        deadline = datetime.fromisoformat(host.view()["turn_deadline"])
        assert deadline - datetime.fromisoformat(restarted["at"]) == timedelta(seconds=60)
        ok(host.change_seat(0, bot="heuristic"))
        assert replay(host.record()).winner == host.view()["winner"] is not None


def test_a_game_that_nobody_reads_plays_on_past_its_time_to_live(own_store):
    with Server(game_ttl=1, **own_store) as server, Api(server.url) as api:
        moves = api.metric("sevens_moves_total")
        host = api.create(auto_deal=True, turn_seconds=1)
        eventually(lambda: api.metric("sevens_moves_total") >= moves + 3)
        view = host.view()
        assert sum(seat["missed_turns"] for seat in view["seats"]) == len(view["moves"]) >= 3
        host.delete()


def test_a_game_expires_a_time_to_live_after_its_deadline(api):
    view = api.create(auto_deal=True, turn_seconds=604_800).view()
    life = datetime.fromisoformat(view["expires_at"]) - datetime.fromisoformat(view["created_at"])
    assert timedelta(days=14) <= life <= timedelta(days=14, seconds=1)


def test_a_game_in_format_1_catches_up_and_then_has_a_timer(own_redis):
    with in_process(clock := FakeClock(), redis_url=own_redis.url) as api:
        host = api.create(auto_deal=True, turn_seconds=60)
        store_in_format_1(own_redis, host.id)
        clock.advance(150)
        assert [event["timed_out"] for event in host.events()[1:]] == [True, True]
        clock.advance(150)
        assert [event["type"] for event in host.events()[3:]] == ["clock_restarted"]
