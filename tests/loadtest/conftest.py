import pytest

from tests.harness.processes import Redis, Server


@pytest.fixture(scope="session")
def service():
    """An instance that nothing else plays at, so that its counters are the load test's alone."""
    # On a shared Redis it would also take other tests' timers, and count their moves.
    with Redis() as redis, Server(redis_url=redis.url, log_level="warning") as service:
        yield service
