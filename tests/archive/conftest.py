"""A service with two apps and an archive: on SQLite, and on Redis with PostgreSQL."""

from uuid import uuid4

import pytest

from tests.archive.sites import serving
from tests.harness.postgres import Postgres
from tests.harness.processes import Redis

KINDS = ["sqlite", pytest.param("postgresql", marks=pytest.mark.slow)]


@pytest.fixture(scope="session")
def postgres():
    with Postgres() as postgres:
        yield postgres


@pytest.fixture(scope="session", params=KINDS)
def site(request):
    if request.param == "sqlite":
        with serving() as site:
            yield site
        return
    archive_url = request.getfixturevalue("postgres").new_database()
    with Redis() as redis, serving(redis_url=redis.url, archive_url=archive_url) as site:
        yield site


@pytest.fixture(params=KINDS)
def archive_url(request, tmp_path):
    """An empty archive of each kind."""
    if request.param == "sqlite":
        return f"sqlite:///{tmp_path / 'results.sqlite3'}"
    return request.getfixturevalue("postgres").new_database()


@pytest.fixture
def label():
    """Text that no other test uses."""
    return uuid4().hex[:12]
