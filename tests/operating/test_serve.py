"""`sevens serve`: how it starts, refuses to, and stops."""

import json
import signal
import sqlite3
import stat
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.harness.api import SPEC, Api, code, events_in, first_legal, ok, parked
from tests.harness.connections import connect, holds, read_until, status_on
from tests.harness.processes import (
    ROOT,
    SEVENS,
    Redis,
    Server,
    eventually,
    free_port,
    refusal_to_start,
)
from tests.harness.sockets import Socket


def test_it_says_where_it_is_and_where_games_are_kept():
    with Server() as server:
        eventually(lambda: "Games are kept" in server.output())
        database = server.folder / "data/games.sqlite3"
        assert server.output().splitlines() == [
            f"Sevens is serving at {server.url}",
            f"Try the API at {server.url}/docs",
            f"Games are kept in SQLite, in {database}",
        ]
        for path in (database.parent, *database.parent.iterdir()):
            assert stat.S_IMODE(path.stat().st_mode) & 0o077 == 0


def test_a_port_in_use_is_one_line(tmp_path, server):
    assert f"Port {server.port} is already in use" in refusal_to_start(tmp_path, port=server.port)


def test_a_flag_outranks_its_variable(tmp_path, server):
    assert "already in use" in refusal_to_start(tmp_path, "--port", str(server.port), port="x")


@pytest.mark.parametrize(
    ("settings", "said"),
    [
        ({"port": "http"}, "SEVENS_PORT must be a whole number from 0 to 65535, not 'http'"),
        ({"workers": 2}, "keep games in Redis"),
        ({"game_ttl": 0}, "SEVENS_GAME_TTL must be"),
        ({"rate_limit": "5/day"}, "SEVENS_RATE_LIMIT must be N/second"),
        ({"api_keys": " , "}, "SEVENS_API_KEYS must be"),
        ({"api_keys": "hunter2é"}, "SEVENS_API_KEYS must be"),
        ({"cors_origins": "example.com"}, "SEVENS_CORS_ORIGINS must be"),
        ({"redis_wait_replicas": 1}, "needs Redis"),
        ({"data_dir": "/dev/null/games"}, "Cannot keep games in /dev/null/games"),
        ({"host": "a..b"}, "Cannot listen on 'a..b'"),
        ({"redis_url": "localhost:6379"}, "The Redis URL must be like"),
        ({"redis_url": "http://:hunter2@127.0.0.1"}, "The Redis URL must be like"),
        ({"redis_url": "redis://:hunter2/x@127.0.0.1"}, "The Redis URL must be like"),
        ({"redis_url": "redis://127.0.0.1:1?hunter2@127.0.0.1"}, "The Redis URL must be like"),
        ({"redis_url": "redis://127.0.0.1/?pasword=hunter2"}, "The Redis URL must be like"),
    ],
)
def test_a_bad_setting_is_one_line(tmp_path, settings, said):
    assert said in refusal_to_start(tmp_path, **settings)


def test_an_unreachable_redis_is_one_line_with_no_password(tmp_path):
    address = f"127.0.0.1:{free_port()}"
    line = refusal_to_start(tmp_path, redis_url=f"redis://user:hunter2@{address}/3")
    assert line.startswith(f"Error: Cannot reach Redis, at redis://{address}/3: ")


def test_a_wrong_password_is_one_line(tmp_path):
    with Redis(requirepass="right") as redis:
        line = refusal_to_start(tmp_path, redis_url=f"redis://:hunter2@127.0.0.1:{redis.port}")
    assert "invalid username-password pair" in line


def test_the_wrong_kind_of_redis_is_one_line(tmp_path, redis_server, cluster):
    as_server = cluster.url.replace("+cluster", "")
    assert "start with redis+cluster://" in refusal_to_start(tmp_path, redis_url=as_server)
    as_cluster = redis_server.url.replace("redis:", "redis+cluster:")
    assert "start with redis://" in refusal_to_start(tmp_path, redis_url=as_cluster)


def test_a_database_that_is_not_ours_is_left_alone(tmp_path):
    database = tmp_path / "games.sqlite3"
    database.write_text("This is not a database, though it is long enough to have a header. " * 3)
    assert "file is not a database" in refusal_to_start(tmp_path)
    database.unlink()
    sqlite3.connect(database).executescript("PRAGMA user_version = 99").connection.close()
    assert "newer release" in refusal_to_start(tmp_path)


@pytest.mark.parametrize(
    ("store", "stop"),
    [
        ("redis", signal.SIGTERM),
        ("redis", signal.SIGHUP),
        ("sqlite", signal.SIGTERM),
        ("sqlite", signal.SIGINT),
    ],
)
def test_shutdown_releases_waiters_and_exits_cleanly(redis_server, store, stop):
    settings = {"redis_url": redis_server.url, "workers": 2} if store == "redis" else {}
    program = ["env", "--default-signal=HUP", *SEVENS]  # The tests may be under nohup.
    with Server(program=program, **settings) as server, Api(server.url) as api:
        host = api.create()
        waiting = parked(api, lambda: host.get(wait=30, after=0))
        with host.stream() as stream, Socket(host) as following, Socket(host) as silent:
            following.hello()
            server.process.send_signal(stop)
            assert list(events_in(stream)) == []
            assert following.ending() == silent.ending() == (None, 1012)
        assert ok(waiting.result(10))["version"] == 0
        assert server.process.wait(10) == 0
        assert "Traceback" not in server.output()


def test_under_nohup_it_outlives_its_terminal():
    with Server(program=["nohup", *SEVENS]) as server, Api(server.url) as api:
        host, family = api.create(), server.family()
        for member in family:
            member.send_signal(signal.SIGHUP)
        assert host.view(wait=1, after=0)["version"] == 0
        assert host.play_hand()["status"] == "finished"
        assert server.family() == family


def test_ctrl_c_reaches_the_workers_too_and_still_stops_it_cleanly(redis_server):
    with Server(redis_url=redis_server.url, workers=2) as server, Api(server.url) as api:
        api.create()
        for member in reversed(server.family()):
            member.send_signal(signal.SIGINT)
        assert server.process.wait(10) == 0
        assert "Traceback" not in server.output()
        assert "ERROR" not in server.output()


@pytest.mark.parametrize("store", ["redis", "sqlite"])
def test_no_acknowledged_move_is_lost_to_kill_9(redis_server, store):
    settings = {"redis_url": redis_server.url} if store == "redis" else {}
    with Server(**settings) as server, Api(server.url) as api:
        host = api.create(auto_deal=True)
        view = host.view()
        for _ in range(3):
            view = ok(host.move(first_legal(view)))
            server.restart()
            assert host.view() == view


def test_workers_do_not_outlive_a_main_process_that_is_killed(redis_server):
    with Server(redis_url=redis_server.url, workers=2) as server:
        server.process.kill()
        eventually(lambda: not server.is_up())


def test_a_worker_that_is_killed_is_replaced_and_logged():
    with Server(log_level="error") as server, Api(server.url) as api:
        host, killed = api.create(), server.worker()
        server.replace_worker()
        assert host.view()["id"] == host.id
        line = json.loads(server.output().splitlines()[-1])
        assert (line["level"], line["pid"], line["signal"]) == ("error", killed.pid, signal.SIGKILL)


def test_metrics_are_the_sum_over_workers(own_redis):
    def play(_):
        with Api(server.url) as api:  # A connection each, so that every worker gets some.
            host = api.create()
            return host.id, len(host.play_hand()["moves"])

    with Server(redis_url=own_redis.url, workers=3) as server, Api(server.url) as api:
        with ThreadPoolExecutor(4) as pool:
            ids, moves = zip(*pool.map(play, range(12)), strict=True)
        assert api.metric("sevens_moves_total") == sum(moves)
        assert api.metric("sevens_games_started_total") == 12
        assert api.metric("sevens_games_finished_total") == 12
        assert api.metric('sevens_requests_total{route="deal",status="200"}') == 12
        assert api.metric('sevens_request_duration_seconds_count{route="deal"}') == 12
        assert api.metric("sevens_commit_conflicts_total") == 0
        host = api.create()
        waiting = parked(api, lambda: host.view(wait=30, after=0))
        assert api.metric("sevens_waiters") == 1
        ok(host.deal())
        assert waiting.result(10)["version"] == 1
        assert api.metric("sevens_waiters") == 0
        assert not [game_id for game_id in ids if game_id in api.get("/metrics").text]


def test_metrics_need_no_temporary_folder_and_outlast_a_worker(own_redis):
    no_folder = (
        "import tempfile; tempfile.tempdir = '/dev/null/tmp'; import sevens_cli as c; c.main()"
    )
    settings = {"program": [sys.executable, "-c", no_folder], "redis_url": own_redis.url}
    with Server(workers=2, **settings) as server, Api(server.url) as api:
        host = api.create()
        with connect(server, f"GET {host.path}/stream HTTP/1.1\r\nHost: x\r\n\r\n"):
            eventually(lambda: api.metric("sevens_waiters") == 1)
            workers = server.family()[1:]
            for worker in workers:
                worker.kill()
            eventually(lambda: len(set(server.family()[1:]) - set(workers)) == 2)
        with Api(server.url) as again:
            again.create()
            assert again.metric("sevens_games_started_total") == 2
            assert again.metric("sevens_waiters") == 0


def test_metrics_are_answered_while_another_worker_is_stuck(own_redis):
    with Server(redis_url=own_redis.url, workers=2) as server:
        request = "GET /metrics HTTP/1.1\r\nHost: x\r\n\r\n"
        with connect(server, request.replace("metrics", "healthz")) as scraper:
            assert status_on(scraper) == 200
            [other] = [each for each in server.family()[1:] if not holds(each, scraper)]
            other.suspend()
            scraper.sendall(request.encode())
            assert read_until(scraper, b"sevens_waiters 0.0")


def test_each_request_is_one_line_of_json_with_its_id(api, server):
    given = api.get("/v1/games/none", headers={"X-Request-ID": "trace-1"})
    assert given.headers["X-Request-ID"] == "trace-1"
    made = api.get("/healthz", headers={"X-Request-ID": '"}{ forged'}).headers["X-Request-ID"]
    eventually(lambda: made in server.output())
    lines = [json.loads(line) for line in server.output().splitlines() if line.startswith("{")]
    [line] = [line for line in lines if line.get("request_id") == "trace-1"]
    assert (line["route"], line["status"], line["code"]) == ("getGame", 404, "game_not_found")
    assert "forged" not in server.output()


def test_the_spec_is_the_committed_one(api):
    committed = (ROOT / "openapi/openapi.json").read_bytes()
    assert api.get("/openapi.json").content == committed, "run scripts/generate"
    assert subprocess.check_output([*SEVENS, "openapi", "-"]) == committed


def test_every_operation_is_described():
    for path in SPEC["paths"].values():
        for operation in (value for name, value in path.items() if name != "parameters"):
            assert {"operationId", "summary", "description", "security"} <= operation.keys()


def test_pages_are_cached_and_games_never_are(api):
    assert api.get("/", headers={"If-None-Match": api.get("/").headers["ETag"]}).status_code == 304
    assert api.create().get().headers["Cache-Control"] == "no-store"


def test_a_wrong_route_or_method_is_a_problem_too(api):
    for path in ("/v2/games", "/v1//games", "/web/../settings.py", "/web/%00", "/docs/nothing"):
        assert code(api.get(path)) == "not_found"
    refused = api.put("/v1/games")
    assert code(refused) == "method_not_allowed"
    assert refused.headers["Allow"] == "GET, HEAD, OPTIONS, POST"
