"""No deadline runs out on a player who could not write."""

import time
from contextlib import ExitStack, contextmanager
from datetime import datetime

import pytest

from tests.harness.api import Api, code, ok
from tests.harness.cluster import Cluster
from tests.harness.processes import Redis, Server, eventually

OPEN = {"open": True}


@pytest.fixture(scope="module", params=["redis", "cluster"])
def deployment(request):
    """The Redis servers, and two instances. Only the first gets requests."""
    with ExitStack() as stack:
        store = stack.enter_context(Redis() if request.param == "redis" else Cluster())
        servers = [stack.enter_context(Server(redis_url=store.url)) for _ in range(2)]
        yield store, stack.enter_context(Api(servers[0].url))


def redis_of(store, host):
    return store.primary_of(host.id) if isinstance(store, Cluster) else store


@contextmanager
def full(redis):
    redis.client.config_set("maxmemory", 1)
    try:
        yield
    finally:
        redis.client.config_set("maxmemory", 0)


def sleep_until(deadline, early=0):
    time.sleep(max(datetime.fromisoformat(deadline).timestamp() - early - time.time(), 0))


def next_event(host, view):
    """The first event after a view, once there is one and the store answers."""
    eventually(lambda: host.get().is_success and host.view()["version"] > view["version"])
    return host.events()[view["version"]]


@pytest.mark.parametrize("early", [0.3, -0.3], ids=["just before", "just after"])
def test_a_turn_starts_again_if_a_full_store_has_room_near_its_deadline(deployment, early):
    store, api = deployment
    host = api.create(auto_deal=True, turn_seconds=3)
    view = host.view()
    with full(redis_of(store, host)):
        assert code(host.move("7D")) == "storage_full"
        sleep_until(view["turn_deadline"], early)
        assert host.view() == view
    assert next_event(host, view)["type"] == "clock_restarted"
    host.delete()


def test_each_outage_restarts_the_turn_and_then_the_clock_runs_out_as_usual(deployment):
    store, api = deployment
    host = api.create(auto_deal=True, turn_seconds=3)
    for _ in range(2):
        view = host.view()
        with full(redis_of(store, host)):
            assert code(host.move("7D")) == "storage_full"
            sleep_until(view["turn_deadline"])
        assert next_event(host, view)["type"] == "clock_restarted"
    eventually(lambda: any(event["timed_out"] for event in host.events()))
    host.delete()


def test_patience_and_a_timed_start_wait_for_a_full_store(deployment):
    store, api = deployment
    patient = api.create(auto_deal=True, patience_seconds=3)
    starting = api.create(seats=[{}, {}, OPEN], start_after_seconds=3)
    turn, waiting = patient.view()["turn"], starting.view()
    with full(redis_of(store, patient)), full(redis_of(store, starting)):
        assert code(patient.move("7D")) == code(starting.spectator().join()) == "storage_full"
        sleep_until(waiting["start_deadline"])
    assert code(patient.seat(turn - 1).change_seat(turn, away=True)) == "forbidden"
    assert ok(starting.spectator().join())["seat"] == 2


def test_a_turn_starts_again_after_a_restart_of_redis(own_redis):
    own_redis.client.config_set("appendfsync", "always")
    with Server(redis_url=own_redis.url) as server, Api(server.url) as api:
        host = api.create(auto_deal=True, turn_seconds=3)
        view = host.view()
        own_redis.kill()
        sleep_until(view["turn_deadline"])
        own_redis.start()
        assert next_event(host, view)["type"] == "clock_restarted"


def test_a_turn_starts_again_after_a_restart_of_the_service(own_store):
    with Server(**own_store) as server, Api(server.url) as api:
        host = api.create(auto_deal=True, turn_seconds=2)
        view = host.view()
        server.restart()
        assert next_event(host, view)["type"] == "clock_restarted"
