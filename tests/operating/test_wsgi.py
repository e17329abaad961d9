"""The factory that takes no arguments: under gunicorn, and mounted in another Flask app."""

import shlex
import subprocess
import sys
import time

import httpx
import pytest
from websockets.exceptions import InvalidStatus

from tests.clients.installs import code_blocks
from tests.harness.api import Api, code, ok, parked
from tests.harness.connections import holds, read_until, status_on
from tests.harness.play import play_while_followed
from tests.harness.processes import Server, eventually
from tests.harness.sockets import Socket
from tests.harness.webhooks import Receiver

[COMMAND] = [block for block in code_blocks("docs/running.md", "sh") if "gunicorn" in block]
[MOUNTING] = code_blocks("docs/running.md", "python")


class Gunicorn(Server):
    """The manual's command, with more flags, and perhaps another application."""

    def __init__(self, *flags, application=None, **settings):
        variable, _, *self.words, ours = shlex.split(COMMAND.splitlines()[-1])
        name, value = variable.removeprefix("SEVENS_").lower().split("=")
        super().__init__(**{name: value} | settings)
        self.words += [*flags, "--bind", f"127.0.0.1:{self.port}", application or ours]

    def command(self):
        return [sys.executable, "-m", "gunicorn", "--no-control-socket", *self.words]


@pytest.fixture(params=["redis", "sqlite"])
def store(request, redis_server):
    return {"redis_url": redis_server.url} if request.param == "redis" else {}


def test_play_waits_and_streams_work_on_threads_and_there_is_no_socket(store):
    with Gunicorn("--workers", "1", **store) as server, Api(server.url) as api:
        play_while_followed(api, sockets=False)
        with pytest.raises(InvalidStatus, match="404"):
            Socket(api.create())
        # gunicorn drops a connection with so much unread, without saying that it will.
        huge = {"content": b"{}".ljust(2**18 + 1), "headers": {"Connection": "close"}}
        assert code(api.post("/v1/games", **huge)) == "body_too_large"
        chunked = api.post("/v1/games", content=iter([b'{"players"', b": 3}"]))
        assert len(ok(chunked)["seat_tokens"]) == 3
        server.stop()
        assert "Traceback" not in server.output()


@pytest.mark.parametrize("flags", [[], ["--preload"]], ids=["forked first", "preloaded"])
def test_workers_wake_each_others_waiters(store, flags, many_sockets):
    with Gunicorn(*flags, **store) as server, Api(server.url) as api:
        host, streams = api.create(), {}

        def both_workers_hold_a_stream():
            stream = many_sockets(server, f"GET {host.path}/stream HTTP/1.1\r\nHost: x\r\n\r\n")
            assert status_on(stream) == 200
            [worker] = [each for each in server.family() if holds(each, stream)]
            streams.setdefault(worker, stream)
            time.sleep(0.5 * (len(streams) < 2))  # The other may still be starting.
            return len(streams) == 2

        eventually(both_workers_hold_a_stream, seconds=35)
        ok(host.deal())
        for stream in streams.values():
            read_until(stream, b"id: 1\n")
        eventually(lambda: '"route":"deal"' in server.output())


def test_timers_and_webhooks_run_in_preloaded_workers():
    with (
        Receiver() as receiver,
        Gunicorn("--preload", apps=receiver.app("chat", "key")) as server,
        Api(server.url, headers={"X-API-Key": "key"}) as api,
    ):
        host = api.create(auto_deal=True, turn_seconds=1)
        eventually(lambda: receiver.version_of(host.id) >= 2)


def test_waiters_leave_threads_for_moves():
    with (
        Gunicorn("--workers", "1", "--threads", "3", max_waiters=2) as server,
        Api(server.url) as api,
    ):
        host = api.create()
        waits = [parked(api, lambda: host.view(wait=30, after=0)) for _ in range(2)]
        assert code(host.get(wait=30, after=0)) == "too_many_waiters"
        ok(host.deal())
        assert [wait.result(10)["version"] for wait in waits] == [1, 1]


def test_a_bad_setting_stops_it_with_the_reason():
    server = Gunicorn(game_ttl=0)
    done = subprocess.run(
        server.command(), env=server.environment(), capture_output=True, text=True, timeout=60
    )
    assert done.returncode
    assert "StartupError: SEVENS_GAME_TTL must be" in done.stderr


def test_it_can_be_mounted_in_another_flask_app(tmp_path):
    (tmp_path / "site_app.py").write_text(MOUNTING + "app.get('/')(lambda: 'Our own page')\n")
    flags = "--workers", "1", "--pythonpath", str(tmp_path)
    with (
        Gunicorn(*flags, application="site_app:app") as server,
        Api(f"{server.url}/sevens") as api,
    ):
        play_while_followed(api, sockets=False)
        created = api.post("/v1/games")
        assert created.headers["Location"] == f"/sevens/v1/games/{ok(created)['game']['id']}"
        assert all(api.get(page).is_success for page in ("/", "/web/main.js", "/docs"))
        assert httpx.get(server.url, trust_env=False).text == "Our own page"
