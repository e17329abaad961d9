"""The two tiers, the order of the run, real servers that it shares, and seeded property tests.

The quick tier is every test, except those in `SLOW_FOLDERS` and those marked `slow`.
"""

import resource
import secrets
from contextlib import ExitStack

import pytest
from hypothesis import HealthCheck, settings

pytest.register_assert_rewrite("tests.harness")

from tests.harness.api import Api  # noqa: E402
from tests.harness.cluster import Cluster  # noqa: E402
from tests.harness.connections import connect  # noqa: E402
from tests.harness.processes import ROOT, Redis, Server  # noqa: E402

SLOW_FOLDERS = {
    "cli",
    "clients",
    "examples",
    "faults",
    "fuzz",
    "loadtest",
    "operating",
    "release",
    "web",
}

# Each worker takes a whole file at a time. These start first, so that the run ends on short files,
# with no worker left waiting for another.
LONGEST_FIRST = [
    "fuzz",
    "faults",
    "web",
    "operating",
    "loadtest",
    "clients",
    "examples",
    "release",
    "cli",
    "arena",
]

settings.register_profile(
    "sevens",
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("sevens")


def pytest_addoption(parser):
    parser.addoption("--quick", action="store_true", help="the quick tier alone")
    parser.addoption("--long", action="store_true", help="the long form of each test that has one")
    parser.addoption("--seed", type=int, help="for fuzz and faults: 7, or fresh with --long")


def pytest_configure(config):
    if hasattr(config, "workerinput"):
        config.option.seed = config.workerinput["seed"]
    elif config.option.seed is None:
        config.option.seed = secrets.randbelow(10**9) if config.option.long else 7


def pytest_configure_node(node):
    """Give each of xdist's workers the seed that the header prints."""
    node.workerinput["seed"] = node.config.option.seed


def pytest_ignore_collect(collection_path, config):
    """The slow folders are not even imported, since the quick tier lacks their dependencies."""
    is_slow = collection_path.parent == ROOT / "tests" and collection_path.name in SLOW_FOLDERS
    return True if config.option.quick and is_slow else None


def pytest_collection_modifyitems(config, items):
    if config.option.quick:
        config.hook.pytest_deselected(items=[i for i in items if i.get_closest_marker("slow")])
        items[:] = [item for item in items if not item.get_closest_marker("slow")]
    places = {folder: place for place, folder in enumerate(LONGEST_FIRST)}
    items.sort(key=lambda item: places.get(item.path.parent.name, len(places)))


def pytest_report_header(config):
    return f"fuzz and fault seed: --seed {config.option.seed}"


@pytest.fixture(scope="session")
def redis_server():
    """Any server on it takes any test's timers. To count moves or fake a clock, use `own_redis`."""
    with Redis() as redis_server:
        yield redis_server


@pytest.fixture(scope="session")
def server(redis_server):
    """`sevens serve` on Redis. Its address is `server.url`."""
    with Server(redis_url=redis_server.url) as server:
        yield server


@pytest.fixture(scope="session")
def api(server):
    with Api(server.url) as api:
        yield api


@pytest.fixture(scope="session")
def other_api(redis_server):
    """A second instance, on the same Redis."""
    with Server(redis_url=redis_server.url) as server, Api(server.url) as api:
        yield api


@pytest.fixture(scope="session")
def sqlite_api():
    with Server() as server, Api(server.url) as api:
        yield api


@pytest.fixture(params=["redis", "sqlite"])
def either_api(request):
    """An instance on each store in turn."""
    return request.getfixturevalue("api" if request.param == "redis" else "sqlite_api")


@pytest.fixture
def own_redis():
    """An empty Redis, whose timers no other server takes."""
    with Redis() as own_redis:
        yield own_redis


@pytest.fixture(params=["redis", "sqlite"])
def own_store(request, tmp_path):
    """The settings for an empty store of each kind, whose timers no other server takes."""
    if request.param == "sqlite":
        return {"data_dir": tmp_path}
    return {"redis_url": request.getfixturevalue("own_redis").url}


@pytest.fixture(scope="session")
def cluster():
    with Cluster() as cluster:
        yield cluster


@pytest.fixture
def many_sockets():
    """`connect`, for thousands of connections, which are closed after the test."""
    _, most = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (min(most, 24_000), most))
    with ExitStack() as sockets:
        yield lambda server, sent: sockets.enter_context(connect(server, sent))
