from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import pytest
from anyio.from_thread import start_blocking_portal

from sevens_client import AsyncSevens, Sevens, retries
from tests.clients.blocking import Blocking
from tests.clients.proxy import Proxy
from tests.clients.staging import Staging
from tests.harness.processes import Server


@pytest.fixture
def proxy(server):
    with Proxy(server) as proxy:
        yield proxy


@pytest.fixture(autouse=True)
def quick_retries(monkeypatch):
    """Shortens the delays between retries, and gives the real first one."""
    real = retries.FIRST_DELAY
    monkeypatch.setattr(retries, "FIRST_DELAY", 0.01)
    return real


@pytest.fixture
def real_retries(quick_retries, monkeypatch):
    monkeypatch.setattr(retries, "FIRST_DELAY", quick_retries)


@pytest.fixture
def pool():
    with ThreadPoolExecutor() as pool:
        yield pool


@pytest.fixture(scope="session")
def strict_server(redis_server):
    """It wants an API key, allows a key one game a second, and has no room for a waiter."""
    settings = {"api_keys": "sesame,hasty", "rate_limit": "1/second", "max_waiters": 0}
    with Server(redis_url=redis_server.url, **settings) as server:
        yield server


@pytest.fixture(scope="session")
def app_server(redis_server, tmp_path_factory):
    """It has one app, whose key is `chat-key`, and an archive."""
    archive_url = f"sqlite:///{tmp_path_factory.mktemp('archive')}/results.sqlite3"
    apps = '[chat]\nkeys = ["chat-key"]'
    with Server(redis_url=redis_server.url, apps=apps, archive_url=archive_url) as server:
        yield server


@pytest.fixture(scope="session")
def staging_url(server):
    with Staging(server) as staging:
        yield staging.url


@pytest.fixture
def app_proxy(app_server):
    with Proxy(app_server) as proxy:
        yield proxy


@pytest.fixture(params=["sync", "async"])
def connect(request):
    """`Sevens`, and then `AsyncSevens` made to look like it."""
    with ExitStack() as stack:
        if request.param == "sync":
            yield lambda url, **options: stack.enter_context(Sevens(url, **options))
            return
        portal = stack.enter_context(start_blocking_portal())

        def connect(url, **options):
            entered = portal.wrap_async_context_manager(AsyncSevens(url, **options))
            return Blocking(stack.enter_context(entered), portal)

        yield connect


@pytest.fixture
def sevens(connect, proxy):
    return connect(proxy.url)


@pytest.fixture
def app(connect, app_proxy):
    """The client of that app."""
    return connect(app_proxy.url, api_key="chat-key")


@pytest.fixture
def game(sevens):
    """Four seats, just dealt. Seat 2 holds the 7 of diamonds."""
    return sevens.create_game(seed=42, auto_deal=True)
