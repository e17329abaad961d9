"""A store that goes back to an earlier version, and gets new moves before a waiter can notice."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import pytest

from tests.harness.api import Api, events_in, ok
from tests.harness.cluster import Cluster
from tests.harness.processes import Redis, Server
from tests.harness.sockets import Socket


@pytest.fixture(scope="module", params=["redis", "cluster"])
def deployment(request):
    with ExitStack() as stack:
        store = stack.enter_context(Redis() if request.param == "redis" else Cluster())
        watched, other = (stack.enter_context(Server(redis_url=store.url)) for _ in range(2))
        yield store, watched, *(stack.enter_context(Api(each.url)) for each in (watched, other))


@pytest.mark.parametrize("is_notified", [True, False], ids=["notified", "cut off"])
@pytest.mark.parametrize("new_changes", [1, 2, 3, 40])
def test_no_waiter_is_sent_two_histories(deployment, new_changes, is_notified):
    store, watched, api, other_api = deployment
    host = other_api.create()
    redis = (store.primary_of(host.id) if isinstance(store, Cluster) else store).client
    ok(host.change_seat(0, name="kept"))
    saved = {key: redis.dump(key) for key in (f"sevens:{{{host.id}}}{k}" for k in ("", ":log"))}

    with Socket(host.through(api)) as socket, host.through(api).stream() as stream:
        socket.hello(after=0)
        streamed = events_in(stream)
        for _ in range(2):
            ok(host.change_seat(0, name="lost"))
        socket.view_at(3)
        assert [next(streamed)["seq"] for _ in range(3)] == [1, 2, 3]

        watched.worker().suspend()
        try:
            if not is_notified:
                redis.client_kill_filter(_type="pubsub")
            for key, value in saved.items():
                redis.restore(key, 60_000, value, replace=True)
            for _ in range(new_changes):
                ok(host.change_seat(0, name="new"))
        finally:
            watched.worker().resume()

        with ThreadPoolExecutor(1) as pool:
            assert pool.submit(list, streamed).result(20) == []
        assert list(iter(socket.receive_or_none, None)) == []
        assert socket.connection.close_code == 1012
