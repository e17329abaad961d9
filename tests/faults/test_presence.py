"""Presence through a kill or a freeze of an instance, and through an outage of the store."""

import time
from contextlib import ExitStack

import pytest

from tests.harness.api import Api
from tests.harness.processes import Server, eventually
from tests.harness.sockets import Socket


def seats(host, field):
    return [seat[field] for seat in host.view()["seats"]]


@pytest.fixture
def instances(request, tmp_path):
    """Two servers on one store, and a client of each."""
    kind = getattr(request, "param", "own_redis")
    store = {"redis_url": request.getfixturevalue(kind).url} if kind else {"data_dir": tmp_path}
    with ExitStack() as stack:
        servers = [stack.enter_context(Server(**store)) for _ in range(2)]
        yield servers, [stack.enter_context(Api(each.url)) for each in servers]


@pytest.mark.parametrize("instances", ["own_redis", "cluster", ""], indirect=True)
def test_a_killed_instances_seats_are_noticed(instances):
    (doomed, _), (doomed_api, api) = instances
    host = api.create(players=2, auto_deal=True, ranked=True, absence_seconds=2)
    with Socket(host.seat(0).through(doomed_api)) as lost, Socket(host.seat(1)) as staying:
        lost.hello()
        staying.hello()
        doomed.kill()
        eventually(lambda: seats(host, "resigned") == [True, False], seconds=5 + 2 + 15)


def test_a_frozen_instance_connects_its_seats_again(instances):
    (frozen, _), (frozen_api, api) = instances
    host = api.create(players=2, absence_seconds=60)
    with Socket(host.seat(0).through(frozen_api)) as socket:
        socket.hello()
        frozen.worker().suspend()
        try:
            eventually(lambda: seats(host, "connected") == [False, False])
        finally:
            frozen.worker().resume()
        eventually(lambda: seats(host, "connected") == [True, False])


def test_an_outage_of_the_store_is_nobodys_absence(instances, own_redis):
    _, (api, other_api) = instances
    host = api.create(players=2, auto_deal=True, ranked=True, absence_seconds=4)
    with Socket(host.seat(0).through(other_api)) as socket:
        socket.hello()
        eventually(lambda: seats(host, "connected") == [True, False])
        own_redis.kill()
        time.sleep(7)  # Past the absence, and past both instances' leases.
        own_redis.start()
        eventually(lambda: host.get().is_success)
        assert seats(host, "resigned") == [False, False]
        eventually(lambda: seats(host, "resigned") == [False, True], seconds=30)
        assert seats(host, "connected") == [True, False]
