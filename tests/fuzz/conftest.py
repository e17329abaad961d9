"""Servers for the fuzzers, and seeded runs of a state machine."""

import time

import pytest
from hypothesis import seed, settings
from hypothesis.stateful import run_state_machine_as_test

from tests.harness.api import Api
from tests.harness.postgres import Postgres
from tests.harness.processes import Redis, Server

APP_KEY = "the-fuzzers-key"
LONG_SECONDS = 300


@pytest.fixture(scope="module")
def redis_server():
    """Not the shared one, where fuzzed games with turn clocks would play on through other tests."""
    with Redis() as redis_server:
        yield redis_server


@pytest.fixture(scope="module")
def server(redis_server):
    with Server(redis_url=redis_server.url) as server:
        yield server


@pytest.fixture(scope="module")
def api(server):
    with Api(server.url) as api:
        yield api


@pytest.fixture(scope="module")
def app_server(redis_server):
    settings = {"redis_url": redis_server.url, "apps": f"[fuzzer]\nkeys = ['{APP_KEY}']"}
    with Postgres() as postgres, Server(archive_url=postgres.new_database(), **settings) as server:
        yield server


@pytest.fixture
def run_machine(pytestconfig):
    """Runs a machine for one round, or with `--long` for as many as there is time for."""

    def run(new_machine, examples):
        stop = time.monotonic() + LONG_SECONDS * pytestconfig.option.long
        for round_seed in range(pytestconfig.option.seed, pytestconfig.option.seed + 10**6):
            run_state_machine_as_test(
                seed(round_seed)(new_machine),
                settings=settings(max_examples=examples, stateful_step_count=50),
            )
            if time.monotonic() > stop:
                break

    return run
