"""The manual's nginx configuration, in front of a real server."""

import pytest
from websockets.exceptions import InvalidStatus

from tests.clients.installs import code_blocks
from tests.harness.api import Api, code
from tests.harness.connections import connect, status_on
from tests.harness.play import play_while_followed
from tests.harness.processes import Program, Server, eventually
from tests.harness.sockets import Socket


class Nginx(Program):
    def __init__(self, server):
        super().__init__()
        self.url = f"http://127.0.0.1:{self.port}"
        [sample] = code_blocks("docs/running.md", "nginx")
        assert "listen 80;" in sample
        sample = sample.replace("listen 80;", f"listen 127.0.0.1:{self.port};")
        temporary = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
        (self.folder / "nginx.conf").write_text(
            "daemon off; master_process off; pid nginx.pid; events {} http { access_log off;"
            + "".join(f"{kind}_temp_path {kind};" for kind in temporary)
            + sample.replace("127.0.0.1:8000", f"127.0.0.1:{server.port}")
            + "}"
        )

    def command(self):
        return ["nginx", "-p", self.folder, "-c", "nginx.conf", "-e", "stderr"]


@pytest.fixture(scope="module")
def server():
    settings = {"cors_origins": "https://app.example", "trusted_proxies": 1, "rate_limit": "9/hour"}
    with Server(**settings) as server:
        yield server


@pytest.fixture
def nginx(server):
    with Nginx(server) as nginx:
        yield nginx


@pytest.fixture
def api(nginx):
    with Api(nginx.url) as api:
        yield api


def test_waits_streams_and_sockets_pass_through(api):
    play_while_followed(api)


def test_the_proxys_address_is_the_servers_own_origin(nginx, api):
    host = api.create()
    with Socket(host, origin=nginx.url) as socket:
        assert socket.hello()["game"]["id"] == host.id
    with pytest.raises(InvalidStatus, match="403"):
        Socket(host, origin="https://elsewhere.example")


def test_an_address_may_hold_100_connections_and_frees_them_by_hanging_up(server, nginx, api):
    request = f"GET {api.create().path}/stream HTTP/1.1\r\nHost: sevens\r\n\r\n"
    streams = [connect(nginx, request) for _ in range(101)]
    assert sorted(map(status_on, streams)) == [200] * 100 + [429]
    for stream in streams:
        stream.close()
    with Api(server.url) as direct:
        eventually(lambda: direct.metric("sevens_waiters") == 0, seconds=2)
    api.create()


def test_a_caller_cannot_forge_an_address_to_get_past_the_rate_limit(api):
    for number in range(10):
        answer = api.post("/v1/games", headers={"X-Forwarded-For": f"192.0.2.{number}"})
    assert code(answer) == "rate_limited"
