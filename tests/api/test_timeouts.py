"""The time-outs: their documented defaults, and their effects on a server that has short ones."""

import socket
import time

import pytest

from sevens_service.limits import Timeouts
from sevens_service.settings import Settings
from tests.harness.api import Api
from tests.harness.processes import ROOT, Server


@pytest.fixture(scope="module")
def hasty(redis_server):
    timeouts = {"header": 1, "idle": 2, "heartbeat": 0.1}
    with Server(redis_url=redis_server.url, timeouts=timeouts) as server:
        yield server


def test_the_defaults_are_the_documented_ones():
    documented = Timeouts(header=30, idle=75, heartbeat=10, outage=3, batch_cpu=5)
    assert Settings.load({}).timeouts == documented
    limits, live = (
        " ".join((ROOT / "docs" / page).read_text("utf-8").split())
        for page in ("limits.md", "live-play.md")
    )
    assert "Time to send the headers | 30 s |" in limits
    assert "between requests | 75 s |" in limits
    assert "CPU for a batch or a bulk request | 5 s |" in limits
    assert "every 10 seconds" in live


def test_a_connection_that_sends_no_whole_request_is_closed(hasty):
    started = time.monotonic()
    silent, unfinished, idle = (
        socket.create_connection(("127.0.0.1", hasty.port), timeout=15) for _ in range(3)
    )
    with silent, unfinished, idle:
        unfinished.sendall(b"GET /healthz HTT")
        idle.sendall(b"GET /healthz HTTP/1.1\r\nHost: sevens\r\n\r\n")
        assert silent.recv(100) == unfinished.recv(100) == b""
        assert time.monotonic() - started >= 1
        assert b"".join(iter(lambda: idle.recv(1000), b"")).startswith(b"HTTP/1.1 200")


@pytest.mark.slow
def test_an_idle_connection_outlasts_the_time_for_headers_until_it_begins_a_request():
    with (
        Server(timeouts={"header": 1}) as server,
        socket.create_connection(("127.0.0.1", server.port), timeout=15) as connection,
    ):
        for pause in (1.5, 0):
            connection.sendall(b"HEAD /healthz HTTP/1.1\r\nHost: sevens\r\n\r\n")
            assert connection.recv(10_000).startswith(b"HTTP/1.1 200")
            connection.sendall(b"\r\n")
            time.sleep(pause)
        connection.sendall(b"GET /healthz HTT")
        assert connection.recv(100) == b""


def test_a_quiet_stream_sends_comments_and_ends_when_its_game_is_deleted(hasty):
    with Api(hasty.url) as api:
        host = api.create()
        with host.stream() as stream:
            lines = filter(None, stream.iter_lines())
            comments = (line for line in lines if line.startswith(":"))
            started = time.monotonic()
            assert all(next(comments) for _ in range(3))
            assert time.monotonic() - started < 10
            host.delete()
            assert all(line.startswith(":") for line in lines)
