"""Games and records from each stored format open whole. A sample is never made again."""

import json
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from sevens_engine import replay
from tests.harness.api import Api, Caller, ok
from tests.harness.processes import Server
from tests.harness.transfer import transfer

SAMPLES = sorted(Path(__file__).parent.glob("format-*"))


def restore_redis(sample, redis_server):
    client = redis_server.client
    for key, value in json.loads((sample / "redis.json").read_text()).items():
        if isinstance(value, str):
            client.set(key, bytes.fromhex(value))
        elif isinstance(value, list):
            client.rpush(key, *map(bytes.fromhex, value))
        elif all(isinstance(score, int) for score in value.values()):
            client.zadd(key, {bytes.fromhex(member): score for member, score in value.items()})
        else:
            client.hset(key, mapping={bytes.fromhex(k): bytes.fromhex(v) for k, v in value.items()})
        client.expire(key, 600)
    return {"redis_url": redis_server.url}


def restore_sqlite(sample, folder):
    with closing(sqlite3.connect(folder / "games.sqlite3")) as db:
        db.executescript((sample / "sqlite.sql").read_text() + "UPDATE games SET expires = 1e12;")
    return {"data_dir": folder}


def assert_holds(actual, expected):
    """Answers may have gained fields since the sample was made."""
    if isinstance(expected, dict):
        for name, value in expected.items():
            assert_holds(actual[name], value)
    elif isinstance(expected, list):
        for pair in zip(actual, expected, strict=True):
            assert_holds(*pair)
    else:
        assert actual == expected


@pytest.mark.parametrize("sample", SAMPLES, ids=lambda sample: sample.name)
@pytest.mark.parametrize("store", ["redis", "sqlite"])
@pytest.mark.parametrize("is_moved", [False, True], ids=["in place", "moved"])
def test_games_tokens_keys_and_records_still_work(sample, store, is_moved, own_redis, tmp_path):
    expected = json.loads((sample / f"{store}-expected.json").read_text())
    settings = (
        restore_redis(sample, own_redis) if store == "redis" else restore_sqlite(sample, tmp_path)
    )
    if is_moved:
        transfer("export", tmp_path / "export", settings)
        settings = {"data_dir": tmp_path} if store == "redis" else {"redis_url": own_redis.url}
        transfer("import", tmp_path / "export", settings)
    settings |= expected.get("settings", {})
    with Server(**settings) as server, Api(server.url, headers=expected.get("headers")) as api:
        hosts = [Caller(api, game["view"]["id"], game["host_token"]) for game in expected["games"]]
        for host, game in zip(hosts, expected["games"], strict=True):
            assert_holds(host.view(), game["view"])
            assert_holds(host.events(), game["events"])
            assert_holds(host.record(), game["record"])
            assert replay(game["record"]).winner == game["view"]["winner"]

        for query, game_ids in expected.get("lists", {}).items():
            assert [game["id"] for game in ok(api.get(f"/v1/games?{query}"))["games"]] == game_ids

        for repeat in expected["repeats"]:
            headers = hosts[0].holding(repeat["token"]).headers(repeat["key"])
            again = api.request(
                repeat["method"], repeat["path"], json=repeat["body"], headers=headers
            )
            # The samples' keys are no UUIDs, so with no credential they could be a stranger's.
            is_own = bool(repeat["token"] or api.headers.get("X-API-Key"))
            assert again.headers.get("Idempotent-Replayed") == ("true" if is_own else None)
            assert (repeat["returns"] in again.text) == is_own

        in_play, rematched, rematch = hosts
        assert ok(rematched.rematch())["token"] == rematch.token
        assert in_play.play_hand()["last_hand"]["hand_number"] == 2
