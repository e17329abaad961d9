"""Importing Locust would patch this process for gevent, so every run is a subprocess."""

import pytest

from tests.harness.processes import Server


@pytest.fixture(scope="session")
def service(redis_server):
    """An instance that nothing else plays at, so that its counters are the load test's alone."""
    with Server(redis_url=redis_server.url, log_level="warning") as service:
        yield service
