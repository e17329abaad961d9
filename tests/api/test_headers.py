"""The headers that proxies, scrapers and other sites' pages send."""

import socket
from base64 import b64encode

import pytest

from sevens_service.settings import Rate
from tests.harness.api import SPEC, code, ok
from tests.harness.in_process import FakeClock, in_process


def basic(login):
    return {"Authorization": f"Basic {b64encode(login.encode()).decode()}"}


@pytest.mark.parametrize("proxys", [{}, basic("staging:hush"), {"Authorization": "Bearer a.b.c"}])
def test_a_token_has_a_header_of_its_own(api, proxys):
    host = api.create(players=2)
    seat = proxys | {"X-Sevens-Token": host.seat_tokens[1]}
    assert ok(api.post(f"{host.path}/deal", headers=seat))["you"] == 1
    for wrong in ("", "x", api.create().token):
        answer = api.get(host.path, headers=proxys | {"X-Sevens-Token": wrong})
        assert (answer.status_code, code(answer)) == (401, "invalid_token")


def test_a_connection_that_stays_open_gets_the_same_headers_as_one_that_closes(api):
    kept, closed = (api.get("/healthz", headers={"Connection": c}) for c in ("keep-alive", "close"))
    assert set(kept.headers) == set(closed.headers) - {"connection"}


def test_a_proxys_password_alone_is_a_spectator(api):
    host = api.create()
    assert ok(api.get(host.path, headers=basic("staging:hush"))) == host.spectator().view()
    assert code(api.post(f"{host.path}/deal", headers=basic("staging:hush"))) == "token_required"


def test_a_token_sent_as_a_password_is_not_a_quiet_spectator(api):
    host = api.create()
    for misplaced in (
        basic(f"me:{host.token}"),
        basic(f"{host.seat_tokens[0]}:x"),
        basic(host.token),
        {"Authorization": f"Basic {host.token}"},
        {"Authorization": "Basic é".encode()},
        {"Authorization": "Basic"},
    ):
        assert code(api.get(host.path, headers=misplaced)) == "invalid_token"


def test_a_key_may_be_a_bearer_token_where_no_token_is_taken(tmp_path):
    with in_process(FakeClock(), data_dir=tmp_path, api_keys=("the-key",)) as api:
        key = {"Authorization": "Bearer the-key"}
        assert api.get("/metrics", headers=key).status_code == 200
        host = api.host_of(ok(api.post("/v1/games", headers=key)))
        assert code(api.get(host.path, headers=key)) == "invalid_token"
        assert ok(api.post("/v1/games", headers=host.headers() | {"X-API-Key": "the-key"}))
        for wrong in (host.headers(), basic("me:the-key"), key | {"X-API-Key": "another"}):
            assert code(api.get("/metrics", headers=wrong)) == "invalid_api_key"


@pytest.mark.parametrize(
    ("first", "same", "another"),
    [
        ("203.0.113.7:51234", ["203.0.113.7:51235", "203.0.113.7"], "203.0.113.8:51234"),
        ("[2001:db8::7]:51234", ["[2001:db8::8]", "2001:db8::7"], "[2001:db8:1::7]:51234"),
    ],
)
def test_a_forwarded_port_is_no_part_of_the_address(tmp_path, first, same, another):
    limit = Rate(1, 3600)
    with in_process(FakeClock(), data_dir=tmp_path, rate_limit=limit, trusted_proxies=1) as api:
        statuses = [
            api.post("/v1/games", headers={"X-Forwarded-For": address}).status_code
            for address in (first, *same, another)
        ]
    assert statuses == [201, 429, 429, 201]


@pytest.mark.parametrize("asked", ["traceparent,tracestate", "sentry-trace, x-sevens-token"])
def test_a_page_on_another_origin_may_add_any_header(api, asked):
    preflight = {
        "Origin": "https://example.com",
        "Access-Control-Request-Method": "POST",
        "Access-Control-Request-Headers": asked,
    }
    allowed = api.options("/v1/games", headers=preflight).headers["Access-Control-Allow-Headers"]
    assert asked in allowed
    assert "X-Sevens-Token" in allowed


@pytest.mark.parametrize(("digits", "status"), [("2", 201), ("9" * 30, 400)])
def test_a_length_with_thousands_of_zeros_is_no_fault_of_the_server(server, digits, status):
    head = f"POST /v1/games HTTP/1.1\r\nHost: x\r\nContent-Length: {'0' * 5000}{digits}\r\n\r\n"
    with socket.create_connection(("127.0.0.1", server.port), timeout=15) as connection:
        connection.sendall(f"{head}{{}}".encode())
        assert int(connection.recv(1000).split()[1]) == status


@pytest.mark.parametrize(
    ("proxies", "forwarded", "prefix"),
    [
        (1, "/sevens", "/sevens"),
        (2, "/games/sevens/", "/games/sevens"),
        (0, "/sevens", ""),
        (1, "//another.example", ""),
        (1, '/"a', ""),
    ],
)
def test_a_trusted_proxy_may_add_a_prefix(tmp_path, proxies, forwarded, prefix):
    with in_process(FakeClock(), data_dir=tmp_path, trusted_proxies=proxies) as api:
        api.headers.update({"X-Forwarded-Prefix": forwarded})
        created = api.post("/v1/games")
        assert created.headers["Location"] == prefix + api.host_of(ok(created)).path
        assert ok(api.get("/openapi.json")) == SPEC | {"servers": [{"url": prefix or "/"}]}
