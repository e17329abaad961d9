"""Creating many games, and getting many records, with one request."""

from concurrent.futures import ThreadPoolExecutor
from uuid import uuid4

import pytest

from sevens_engine import replay
from sevens_service.limits import Timeouts
from sevens_service.settings import Rate
from tests.harness.api import Api, code, ok
from tests.harness.in_process import FakeClock, in_process
from tests.harness.processes import Redis, Server

BOTS = {"seats": [{"bot": "heuristic"}] * 4, "auto_deal": True}
LONG_MATCH = BOTS | {"rules": {"hands_to_win": 10}}


def create(api, games, key=None):
    headers = {"Idempotency-Key": key} if key else {}
    return api.post("/v1/bulk/games", json={"games": games}, headers=headers)


def records(api, game_ids):
    return api.post("/v1/bulk/records", json={"game_ids": game_ids})


def codes(response):
    return [result["error"] and result["error"]["code"] for result in ok(response)["results"]]


def ids(response):
    return [result["game"] and result["game"]["id"] for result in ok(response)["results"]]


def test_each_game_succeeds_or_fails_alone(either_api):
    games = [{"seed": 1}, {"players": 9}, 7, {"setup": {"moves": ["pass"]}}, BOTS | {"seed": 2}]
    plain, *failed, played = ok(create(either_api, games))["results"]
    assert [each["error"]["errors"][0]["field"] for each in failed] == [
        "players",
        "body",
        "setup.moves.0",
    ]
    assert not any(each["game"] or each["host_token"] or each["seat_tokens"] for each in failed)
    assert either_api.host_of(plain).view() == plain["game"]
    assert either_api.host_of(plain).seat(3).view()["you"] == 3
    assert played["game"]["moves"] == either_api.create(**games[-1]).view()["moves"]


def test_records_come_in_order_as_a_spectator_sees_them(either_api):
    made = ids(create(either_api, [BOTS | {"seed": seed} for seed in range(60)] + [{}]))
    answer = records(either_api, ["no such game", *made])
    assert codes(answer) == ["game_not_found"] + [None] * 61
    found = [result["record"] for result in ok(answer)["results"][1:]]
    assert [(record["id"], record["seed"]) for record in found] == [(each, None) for each in made]
    assert all(replay(record).status == "finished" for record in found[:60])
    assert found[59] == ok(either_api.get(f"/v1/games/{made[59]}/record"))


def test_a_damaged_game_fails_alone(api, redis_server):
    first, second, third = ids(create(api, [BOTS] * 3))
    redis_server.client.set(f"sevens:{{{first}}}", b"\2damaged")
    redis_server.client.rpop(f"sevens:{{{second}}}:log")
    assert codes(records(api, [first, second, third])) == ["game_unreadable"] * 2 + [None]


def test_a_request_takes_500_entries_and_no_id_twice(api):
    made = ids(create(api, [{}] * 500))
    assert codes(records(api, made)) == [None] * 500
    assert codes(create(api, [])) == codes(records(api, [])) == []
    assert code(create(api, [{}] * 501)) == code(records(api, [*made, "x"])) == "invalid_request"
    assert records(api, [*made[:2], made[0]]).json()["errors"][0]["field"] == "game_ids.2"


def test_copies_of_a_request_make_each_game_once(api, other_api):
    key, games = str(uuid4()), [BOTS] * 20
    with ThreadPoolExecutor(4) as pool:
        first, *others = pool.map(lambda each: ok(create(each, games, key)), [api, other_api] * 2)
    assert others == [first] * 3
    assert create(api, games, key).headers["Idempotent-Replayed"] == "true"
    assert code(create(api, [*games, {}], key)) == "idempotency_key_reused"
    assert code(create(api, [*games[1:], {}], key)) == "idempotency_key_reused"
    assert api.create(key).id not in [result["game"]["id"] for result in first["results"]]


def test_each_game_counts_against_the_rate_limit_and_a_repeat_tries_the_rest(tmp_path):
    key, games = str(uuid4()), [{}, {"setup": {"moves": ["pass"]}}, {}, {}]
    with in_process(FakeClock(), data_dir=tmp_path, rate_limit=Rate(3, 3600)) as api:
        host = api.create()
        first = create(api, games, key)
        assert codes(first) == [None, "invalid_request", None, "rate_limited"]
        assert code(api.post("/v1/games")) == code(host.send("/fork")) == "rate_limited"
    with in_process(FakeClock(), data_dir=tmp_path, rate_limit=Rate(10, 3600)) as api:
        again = create(api, games, key)
    assert codes(again) == [None, "invalid_request", None, None]
    assert ids(again)[:3] == ids(first)[:3]
    assert "Idempotent-Replayed" not in again.headers


def test_a_request_stops_when_it_has_used_its_cpu(tmp_path):
    with in_process(FakeClock(), data_dir=tmp_path, timeouts=Timeouts(batch_cpu=0.4)) as api:
        found = codes(create(api, [LONG_MATCH] * 500))
    assert (found[0], found[-1]) == (None, "rate_limited")


def test_a_request_that_has_used_its_cpu_costs_no_other_request_anything(tmp_path):
    with in_process(FakeClock(), data_dir=tmp_path, timeouts=Timeouts(batch_cpu=0.05)) as api:
        host = api.create(setup={"moves": ["7D"]})
        assert codes(create(api, [LONG_MATCH] * 100))[-1] == "rate_limited"
        assert codes(create(api, [{}])) == codes(records(api, [host.id])) == [None]
        ok(host.move(ok(host.get("/hint"))["move"]))


@pytest.mark.slow
def test_a_store_that_is_down_fails_the_whole_request():
    with Redis() as redis, Server(redis_url=redis.url) as server, Api(server.url) as api:
        made = ids(create(api, [{}] * 2))
        redis.kill()
        assert code(create(api, [{}] * 2)) == code(records(api, made)) == "storage_unavailable"
