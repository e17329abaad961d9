"""API keys, the rate limit, CORS and forwarded addresses."""

from uuid import uuid4

import pytest

from tests.harness.api import Api, code, ok
from tests.harness.processes import Redis, Server, eventually


def test_only_creating_and_metrics_need_a_key():
    with (
        Server(api_keys="first, second") as server,
        Api(server.url, headers={"X-API-Key": "second"}) as back_end,
        Api(server.url) as browser,
    ):
        for wrong in (None, "", "secon", "first, second", "é".encode()):
            headers = {} if wrong is None else {"X-API-Key": wrong}
            assert (
                code(browser.post("/v1/games", content="[", headers=headers)) == "invalid_api_key"
            )
            assert code(browser.get("/metrics", headers=headers)) == "invalid_api_key"
        host = back_end.create().through(browser)
        host.play_hand()
        assert ok(host.seat(0).rematch())["game"]["you"] == 0
        assert back_end.metric("sevens_games_started_total") == 2

        key = str(uuid4())
        theirs = browser.post("/v1/games", headers={"X-API-Key": "first", "Idempotency-Key": key})
        assert ok(theirs)["game"]["id"] != back_end.create(key).id


def test_the_rate_limit_is_shared_by_instances_and_kept_for_each_key():
    settings = {"rate_limit": "3/hour", "api_keys": "a,b"}
    with (
        Redis() as redis,
        Server(redis_url=redis.url, **settings) as one,
        Server(redis_url=redis.url, **settings) as two,
        Api(one.url, headers={"X-API-Key": "a"}) as first,
        Api(two.url, headers={"X-API-Key": "a"}) as second,
    ):
        key = str(uuid4())
        rematched, refused_rematch = first.create(key), second.create()
        rematched.play_hand()
        refused_rematch.play_hand()
        ok(rematched.rematch())

        refused = second.post("/v1/games")
        assert code(refused) == code(refused_rematch.seat(0).rematch()) == "rate_limited"
        assert 3500 < int(refused.headers["Retry-After"]) <= 3600
        assert refused_rematch.view()["next_game_id"] is None
        # Repeats make no new game, and another key has its own count.
        assert second.create(key).id == rematched.id
        ok(rematched.seat(1).rematch())
        ok(second.post("/v1/games", headers={"X-API-Key": "b"}))


@pytest.mark.parametrize(
    ("trusted", "statuses"), [(0, [201, 429, 429, 429, 429]), (1, [201, 201, 429, 201, 429])]
)
def test_a_forwarded_address_is_believed_only_when_a_setting_says_so(trusted, statuses):
    forwarded = ["192.0.2.1", "192.0.2.2", "192.0.2.9, 192.0.2.2", "2001:db8::1", "2001:db8::2"]
    with Server(rate_limit="1/hour", trusted_proxies=trusted) as server, Api(server.url) as api:
        answers = [api.post("/v1/games", headers={"X-Forwarded-For": each}) for each in forwarded]
    assert [answer.status_code for answer in answers] == statuses


def test_a_browser_may_send_what_the_api_needs(api):
    asked = {"Origin": "https://example.com", "Access-Control-Request-Method": "PATCH"}
    allowed = api.options("/v1/games/any/seats/0", headers=asked).headers
    assert allowed["Access-Control-Allow-Origin"] == "*"
    assert "PATCH" in allowed["Access-Control-Allow-Methods"]
    for header in ("Authorization", "Idempotency-Key", "X-API-Key", "Last-Event-ID"):
        assert header in allowed["Access-Control-Allow-Headers"]
    assert "Retry-After" in allowed["Access-Control-Expose-Headers"]


def test_origins_can_be_listed():
    with (
        Server(cors_origins="https://a.example/, https://B.example") as server,
        Api(server.url) as api,
    ):
        for origin in ("https://a.example", "https://b.example", "https://a.example.org"):
            headers = api.get("/healthz", headers={"Origin": origin}).headers
            expected = None if origin.endswith(".org") else origin
            assert (headers.get("Access-Control-Allow-Origin"), headers["Vary"]) == (
                expected,
                "Origin",
            )


@pytest.mark.parametrize("keys", ["", "a-key"])
def test_listening_beyond_loopback_with_no_keys_is_warned_of(keys):
    with Server(host="0.0.0.0", api_keys=keys) as server:
        eventually(lambda: "Games are kept" in server.output())
        assert ("Warning: listening on 0.0.0.0" in server.output()) == (not keys)
