"""A known fault fails the run, and a healthy service passes, in each scenario and both models.

`--long` runs the whole table. The short run has each fault in one scenario.
"""

import json
import time
from contextlib import ExitStack, contextmanager
from types import SimpleNamespace

import pytest

from sevens_cli.loadtest.options import SCENARIOS
from tests.harness.processes import Redis, Server, eventually
from tests.loadtest.proxy import proxy, slowly
from tests.loadtest.runs import finish, start

LIMIT_MS, FAULT_SECONDS = 1200, 2
COMMON = f"--json --tables=24 --batch-size=2 --timeout=3 --max-p99-ms={LIMIT_MS}"
MODELS = {"open": "--rate=120 --seconds=3.5", "closed": "--think-ms=200 --seconds=1.5"}


@pytest.fixture(scope="module")
def deployment():
    """Two workers on Redis."""
    with Redis() as redis, Server(redis_url=redis.url, workers=2, log_level="warning") as server:
        eventually(lambda: len(workers_of(server)) == 2)
        yield SimpleNamespace(redis=redis, server=server)


def workers_of(server):
    return [each for each in server.family()[1:] if each.net_connections()]


def freeze(workers):
    try:
        for worker in workers:
            worker.suspend()
        time.sleep(FAULT_SECONDS)
    finally:
        for worker in workers:
            worker.resume()


# Each fault gives the address to test, and what to do once the runs are under way.


@contextmanager
def healthy(deployment):
    yield deployment.server.url, lambda: None


@contextmanager
def all_workers_frozen(deployment):
    yield deployment.server.url, lambda: freeze(workers_of(deployment.server))


@contextmanager
def one_worker_frozen(deployment):
    yield deployment.server.url, lambda: freeze(workers_of(deployment.server)[:1])


@contextmanager
def slow_redis(deployment):
    yield deployment.server.url, lambda: deployment.redis.client.client_pause(1000 * FAULT_SECONDS)


@contextmanager
def one_slow_route(deployment):
    """Creation, which is under one request in fifty."""
    delay = slowly(lambda request: 1.3 * (request.path == "/v1/games"))
    with proxy(deployment.server, delay) as relay:
        yield relay.url, lambda: None


@contextmanager
def errors_on_one_instance(deployment):
    """A balancer gives every other connection to an instance, which then loses its store."""
    until = [0]

    def is_refused(request):
        return request.connection % 2 and request.at < until[0]

    with proxy(deployment.server, is_refused=is_refused) as relay:
        yield relay.url, lambda: until.insert(0, time.monotonic() + FAULT_SECONDS)


SLOW = ("Latency at p99", "Most requests of POST /v1/games ")
TABLE = [
    # The fault, how its failure begins, and its scenario in the short run.
    (healthy, None, "sockets"),
    (all_workers_frozen, SLOW, "seats"),
    (one_worker_frozen, SLOW, "batch"),
    (slow_redis, SLOW, "server-bots"),
    (one_slow_route, SLOW, "host"),
    (errors_on_one_instance, "Errors", "host"),
]


def pytest_generate_tests(metafunc):
    cases = [
        pytest.param(fault, cause, scenario, id=f"{fault.__name__}-{scenario}")
        for fault, cause, short in TABLE
        for scenario in (SCENARIOS if metafunc.config.option.long else [short])
    ]
    metafunc.parametrize(("fault", "cause", "scenario"), cases)


def test_the_verdict(deployment, fault, cause, scenario):
    with fault(deployment) as (url, strike), ExitStack() as stack:
        runs = [
            stack.enter_context(start(url, f"{COMMON} {model} --scenario={scenario}"))
            for model in MODELS.values()
        ]
        for run in runs:
            assert " games, " in run.stderr.readline()  # Its progress after one second.
        strike()
        ends = [finish(run) for run in runs]

    for model, done in zip(MODELS, ends, strict=True):
        found = json.loads(done.stdout)
        if cause:
            assert any(each.startswith(cause) for each in found["failures"]), (model, found)
        else:
            assert found["failures"] == [], model
        assert done.returncode == bool(cause)
        if cause is SLOW:
            assert found["longest_stall_ms"] > LIMIT_MS
