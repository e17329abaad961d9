"""The application in the test's own process, on a real store, with a clock that the test sets."""

import time
from contextlib import closing, contextmanager

import httpx

from sevens_service.app import create_app
from sevens_service.concurrency import wait_for
from sevens_service.settings import Settings
from sevens_service.wiring import Service
from tests.harness.api import Api


class FakeClock:
    """Milliseconds since 1970. It starts at the real time, and moves only when it is told to."""

    def __init__(self):
        self.now = time.time_ns() // 1_000_000

    def __call__(self):
        return self.now

    def advance(self, seconds):
        self.now += round(1000 * seconds)


@contextmanager
def in_process(clock, *, background=False, **settings):
    """An `Api` that needs no server. Settings are `Settings` fields: name a store among them."""
    assert settings.keys() & {"redis_url", "data_dir"}, "the default store is the user's own"
    service = Service(Settings(log_level="error", **settings), clock=clock)
    if not background:  # Its clock is not the servers', so it must take none of their timers.
        wait_for(service.background.close())
    wait_for(service.outages.beat())
    transport = httpx.WSGITransport(create_app(service))
    with closing(service), Api("http://127.0.0.1", transport=transport) as api:
        yield api
