"""The Python client behind proxies. Every address here is on loopback, or is never connected to."""

import os

import httpx
import pytest

from sevens_client import Sevens, SevensError, Unauthorized
from sevens_client.proxies import proxy_for
from tests.harness.api import first_legal
from tests.harness.processes import free_port

FAR = "http://sevens.invalid"


@pytest.fixture(autouse=True)
def no_proxies(monkeypatch):
    for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)


@pytest.mark.parametrize(
    ("variable", "scheme"),
    [("HTTP_PROXY", "http"), ("ALL_PROXY", "socks5"), ("all_proxy", "socks")],
)
def test_loopback_is_reached_with_no_proxy(connect, server, monkeypatch, variable, scheme):
    monkeypatch.setenv(variable, f"{scheme}://127.0.0.1:{free_port()}")
    with connect(server.url, retries=0).create_game().connect() as socket:
        assert socket.deal()["status"] == "playing"
    for host in ("localhost", "app.localhost", "127.8.9.1", "[::1]", "0.0.0.0"):
        assert proxy_for(httpx.URL(f"http://{host}:8000")) is None


def test_another_host_is_reached_through_the_proxy(connect, proxy, monkeypatch):
    monkeypatch.setenv("HTTP_PROXY", proxy.url.removeprefix("http://"))
    monkeypatch.setenv("ALL_PROXY", "socks://127.0.0.1:1")
    proxy.plan("answer", on="DELETE", status=204, body="")
    connect(FAR).handle("any").delete()
    assert [request["line"] for request in proxy.log] == [f"DELETE {FAR}/v1/games/any"]
    monkeypatch.setenv("NO_PROXY", "other.invalid,sevens.invalid")
    assert proxy_for(httpx.URL(FAR)) is None


@pytest.mark.parametrize("scheme", ["socks5", "socks", "ftp"])
def test_a_proxy_that_cannot_be_used_is_one_line(monkeypatch, scheme):
    monkeypatch.setenv("ALL_PROXY", f"{scheme}://me:secret@127.0.0.1:1")
    with pytest.raises(
        ValueError, match=r"^ALL_PROXY .* add sevens.invalid to NO_PROXY.$"
    ) as raised:
        Sevens(FAR)
    assert "secret" not in str(raised.value)


def test_a_token_gets_past_a_proxys_password(connect, staging_url):
    staging = connect(staging_url)
    game = staging.create_game(seed=42, auto_deal=True)
    assert (game.seat(2).play("7D")["you"], staging.game(game.id).you) == (2, None)
    with game.seat(3).connect() as socket:
        socket.pass_turn()
    game.run(first_legal)
    assert list(game.stream()) == list(game.events())
    with pytest.raises(Unauthorized, match="invalid_token"):
        staging.game(game.id, f"{game.token}0")
    with pytest.raises(Unauthorized, match="unexpected_response"):
        connect(staging_url.replace("me:", "you:")).create_game()


def test_a_redirect_says_where_to(sevens, proxy):
    proxy.plan("redirect", on="POST", location=f"{proxy.url}/moved")
    with pytest.raises(SevensError, match=rf"redirects \(308\) to '{proxy.url}/moved'"):
        sevens.create_game()
    assert len(proxy.log) == 1
