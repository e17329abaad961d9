"""A run ends by itself, and says why, whatever goes wrong."""

import json
import os
import shlex
import signal
import ssl
import subprocess
from itertools import count

import httpx
import psutil
import pytest

from tests.clients.staging import Staging
from tests.harness.processes import Server, eventually, free_port
from tests.loadtest.proxy import proxy, slowly
from tests.loadtest.runs import Counters, finish, locust, played, report, run, start

STALE = {"status": 409, "code": "stale_version", "title": "", "detail": "It has moved on."}


def test_an_unreachable_url_is_one_line():
    url = f"http://127.0.0.1:{free_port()}"

    done = run(url, "--json")

    assert (done.returncode, done.stdout) == (1, "")
    assert done.stderr == (
        f"Error: Cannot create a game at {url}. No answer from {url}: Connection refused.\n"
    )


def test_a_url_that_is_not_the_services_root_is_one_line(service):
    done = run(f"{service.url}/v1")

    assert done.returncode == 1
    assert done.stderr.startswith(f"Error: Cannot create a game at {service.url}/v1. There is no")


def test_a_proxy_is_used_for_another_host_and_never_for_loopback(service, monkeypatch):
    for name in ("http_proxy", "no_proxy", "NO_PROXY"):
        monkeypatch.delenv(name, raising=False)
    with proxy(service) as relay:
        monkeypatch.setenv("HTTP_PROXY", relay.url.replace("//", "//me:hush@"))
        report(service.url, "--scenario=sockets")
        assert not relay.requests
        done = run(
            "http://sevens.invalid:8000", "--scenario=sockets --header='X-Staging: hush' --json"
        )

    assert done.returncode == 0, done.stderr
    assert json.loads(done.stdout)["options"]["headers"] == ["X-Staging"]
    assert "hush" not in done.stdout + done.stderr
    assert {"http://sevens.invalid:8000/v1/games", "sevens.invalid:8000"} <= {
        r.path for r in relay.requests
    }
    for request in relay.requests:
        assert request.headers["Proxy-Authorization"] == "Basic bWU6aHVzaA=="
        assert request.headers["X-Staging"] == "hush" or "//" not in request.path


@pytest.mark.parametrize("scenario", ["host", "sockets"])
def test_headers_that_change_the_answers_are_no_fault_of_the_service(service, scenario):
    headers = ["Accept-Encoding: br, gzip", "Connection: close", "Host: sevens.example"]
    with Staging(service, has_password=False) as nginx:
        found = report(
            nginx.url, shlex.join([f"--scenario={scenario}", *(f"--header={h}" for h in headers)])
        )
        answer = httpx.get(f"{nginx.url}readyz", trust_env=False)

    assert answer.headers["Content-Encoding"] == "gzip"
    assert found["games"] >= 2


def test_sockets_connect_again_after_a_restart_and_no_move_is_made_twice(own_redis):
    with (
        Server(redis_url=own_redis.url) as service,
        start(
            service.url, "--json --scenario=sockets --think-ms=10 --seconds=600 --timeout=60"
        ) as process,
    ):
        Counters(service).wait_for_play()
        counters = Counters(service.restart())
        eventually(lambda: counters.games_and_moves()[0] >= 3, seconds=60)
        process.terminate()
        found = json.loads(finish(process).stdout)

    assert found["errors_by_code"].keys() == {"connection_failed"}
    assert found["records_checked"] == 1
    assert found["unfinished_games"] <= 2


def test_a_service_that_wants_a_key_gets_it_and_no_report_shows_it(tmp_path):
    key, page = "a-key-to-keep-secret", tmp_path / "report.html"
    with Server(api_keys=key, rate_limit="2/hour") as service:
        without = run(service.url, "--seconds=600")
        done = run(
            service.url, f"--json --tables=3 --timeout=2 --max-errors=5 --html={page}", api_key=key
        )

    assert without.returncode == 1
    assert without.stderr.endswith("wants a valid API key. Put one in SEVENS_API_KEY.\n")
    found = json.loads(done.stdout)
    assert (done.returncode, found["games"]) == (0, 2)
    assert found["errors_by_code"].keys() == {"rate_limited"}
    assert "SEVENS_RATE_LIMIT" in found["notes"][-1]
    assert key not in done.stdout + done.stderr + page.read_text("utf-8")


def test_https_is_verified_and_a_hang_up_on_an_idle_connection_is_no_error(
    service, tmp_path, monkeypatch
):
    pem = tmp_path / "own.pem"
    make = "openssl req -x509 -newkey ed25519 -nodes -subj /CN=own -keyout - -addext"
    pem.write_bytes(subprocess.check_output([*make.split(), "subjectAltName=IP:127.0.0.1"]))
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(pem)

    with proxy(service, tls=tls, idle_seconds=0.8) as relay:
        untrusted = run(relay.url)
        monkeypatch.setenv("SSL_CERT_FILE", str(pem))
        found = report(relay.url, "--tables=1 --rate=0.6 --seconds=2")

    assert "self-signed certificate" in untrusted.stderr
    assert (played(found), found["errors"]) == (2, 0)


@pytest.mark.parametrize("scenario", ["host", "batch"])
def test_a_lost_answer_is_an_error_but_its_move_is_made_and_counted_once(service, scenario):
    writes = count()

    def lose_three(request, answer):
        return None if request.body and next(writes) in (0, 4, 9) else answer

    counters = Counters(service)
    with proxy(service, lose_three) as relay:
        found = report(relay.url, f"--scenario={scenario}", exit_code=1)

    assert found["errors_by_code"] == {"connection_failed": 3}
    assert (found["games"], found["moves"]) == counters.games_and_moves()
    assert found["unfinished_games"] == 0


def test_an_instance_that_fails_from_the_start_is_reported_and_does_not_end_the_run(service):
    with proxy(service, is_refused=lambda request: request.connection == 0) as relay:
        found = report(relay.url, "--tables=4 --timeout=1", exit_code=1)

    assert found["games"] >= 3
    assert found["errors_by_code"].keys() == {"storage_unavailable"}
    assert [failure.partition(":")[0] for failure in found["failures"]] == ["Errors"]


def test_a_socket_follows_no_redirect_since_its_token_would_go_with_it(service):
    with (
        proxy(service) as elsewhere,
        proxy(service, sockets_to=elsewhere.url.replace("http", "ws")) as relay,
    ):
        found = report(relay.url, "--scenario=sockets --timeout=1", exit_code=1)

    assert found["errors_by_code"].keys() == {"http_307"}
    assert [route["route"] for route in found["routes"] if route["errors"]] == ["WS hello"]
    assert not elsewhere.requests


@pytest.mark.parametrize("number", [signal.SIGKILL, signal.SIGSTOP])
def test_a_worker_that_is_killed_or_hangs_fails_the_run(service, number):
    counters = Counters(service)
    with start(service.url, "--json --seconds=600 --workers=2 --timeout=2") as process:
        counters.wait_for_play()
        psutil.Process(process.pid).children()[0].send_signal(number)
        done = finish(process)

    assert done.returncode == 1
    assert json.loads(done.stdout)["failures"][0].startswith("A worker process ended or hung")


def test_a_worker_that_exits_early_fails_the_run_whatever_its_exit_code(service, tmp_path):
    source = "import os\nfrom sevens_engine.bots import heuristic\nmoves = iter(range(20))\n"
    source += "def choose(view):\n    return heuristic(view) if next(moves, None) is not None"
    (tmp_path / "bot.py").write_text(f"{source} else os._exit(0)\n")

    found = report(service.url, "--rate=20 --seconds=60 --bot=bot.py:choose", 1, cwd=tmp_path)

    assert found["failures"][0].startswith("A worker process ended or hung")


def test_a_move_of_a_batch_that_meets_an_outage_is_sent_again_and_counted_once(service):
    batches = count()

    def refuse_one(request, answer):
        if request.path == "/v1/moves" and next(batches) == 2:
            problem = {"status": 503, "code": "storage_unavailable", "title": "", "detail": ""}
            answer["results"][0] = {"game": None, "error": problem}
        return answer

    counters = Counters(service)
    with proxy(service, refuse_one) as relay:
        found = report(relay.url, "--scenario=batch", exit_code=1)

    assert found["errors_by_code"] == {"storage_unavailable": 1}
    assert (found["games"], found["moves"]) == counters.games_and_moves()
    assert found["unfinished_games"] == 0


@pytest.mark.parametrize(
    ("spoil", "code", "cause"),
    [
        (lambda results: results.clear(), "bad_answer", "0 results"),
        (lambda results: results[0].update(game=None), "bad_answer", "not made"),
        (lambda results: results[0]["game"].update(version=999), "bad_answer", "not made"),
        (lambda results: results[0].update(error=STALE), "stale_version", STALE["detail"]),
    ],
)
def test_a_batch_must_make_each_move_once(service, spoil, code, cause):
    batches = count()

    def spoil_one(request, answer):
        if request.path == "/v1/moves" and next(batches) == 2:
            spoil(answer["results"])
        return answer

    with proxy(service, spoil_one) as relay:
        found = report(relay.url, "--scenario=batch --tables=1", exit_code=1)

    assert found["errors_by_code"] == {code: 1}
    assert cause in found["error_details"][code]


@pytest.mark.parametrize("address", ["http://me:hush@{}/path", "socks5://me:hush@{}"])
def test_a_proxy_that_cannot_be_used_is_not_quoted(service, monkeypatch, address):
    for name in ("http_proxy", "no_proxy", "NO_PROXY"):
        monkeypatch.delenv(name, raising=False)
    with proxy(service) as relay:
        monkeypatch.setenv("HTTP_PROXY", address.format(relay.url.removeprefix("http://")))
        done = run("http://sevens.invalid:8000", "--scenario=sockets --timeout=1")

    assert done.returncode in (1, 2)
    assert "proxy" in (done.stdout + done.stderr).lower()
    assert "hush" not in done.stdout + done.stderr


def test_a_false_record_and_each_missed_threshold_fail_the_run(service):
    def drop_a_move(request, answer):
        if request.path.endswith("/record"):
            del answer["hands"][0]["moves"][0]
        return answer

    limits = (
        "--max-errors=99 --max-p50-ms=0 --max-p99-ms=0.001 --max-ms=0 --min-moves-per-second=1e9"
    )
    with proxy(service, drop_a_move) as relay:
        found = report(relay.url, f"--scenario=server-bots {limits}", exit_code=1)

    assert "Hand 1, move 1" in found["error_details"]["bad_record"]
    assert [failure.partition(":")[0] for failure in found["failures"]] == [
        "A record did not replay as its game was played.",
        "Latency at p50",
        "Latency at p99",
        "Latency at max",
        "Moves a second",
    ]
    assert not found["passed"]


def test_a_bot_that_fails_stops_the_run_and_is_named(service, tmp_path):
    (tmp_path / "bot.py").write_text("def choose(view):\n    return 1 / 0\n")

    found = report(
        service.url, "--scenario=seats --seconds=600 --bot=bot.py:choose", 1, cwd=tmp_path
    )

    assert found["failures"][0].startswith("The bot bot.py:choose failed. It raised ZeroDivision")


@pytest.mark.parametrize(
    ("hang", "options"),
    [("time.sleep(600)", "--scenario=seats"), ("while True: pass", "--tables=100")],
)
def test_a_bot_that_hangs_is_named_and_the_service_is_not_blamed(service, tmp_path, hang, options):
    source = f"import time\ndef choose(view):\n    {hang}\n"
    (tmp_path / "bot.py").write_text(source)

    found = report(service.url, f"{options} --timeout=2 --bot=bot.py:choose", 1, cwd=tmp_path)

    assert found["failures"][0] == "The bot bot.py:choose failed. It gave no answer in 2 s."
    assert found["errors"] == 0


def test_the_locustfile_stops_and_fails_when_it_cannot_play(service, tmp_path):
    with locust(f"--headless --run-time 600 --host {service.url} --players 9", tmp_path) as process:
        done = finish(process)

    assert done.returncode == 1
    assert "Failed. Invalid value for '--players': 9 is not in the range" in done.stderr


def test_the_locustfile_fails_on_a_service_that_is_frozen(tmp_path):
    with Server() as service:
        service.worker().suspend()
        with locust(f"--headless -u 2 -r 2 -t 1 --timeout 3 -H {service.url}", tmp_path) as process:
            done = finish(process)

    assert done.returncode == 1
    assert "Failed. No move was made." in done.stderr


def test_a_game_is_counted_before_its_spectators_have_seen_its_end(service):
    counters = Counters(service)
    with (
        proxy(service, slowly(lambda request: 8 * ("after=" in request.path))) as relay,
        start(relay.url, "--json --spectators=1 --seconds=600") as process,
    ):
        eventually(lambda: counters.games_and_moves()[0] >= 2, seconds=60)
        process.terminate()
        found = json.loads(finish(process).stdout)

    assert (found["games"], found["moves"]) == counters.games_and_moves()


def test_it_gives_up_on_a_service_that_freezes_and_one_that_dies():
    options = "--json --seconds=600 --timeout=2"
    with Server() as frozen, Server() as dead:
        counters = Counters(frozen), Counters(dead)
        with (
            start(frozen.url, options) as one,
            start(dead.url, f"{options} --scenario=seats") as two,
        ):
            for counted in counters:
                counted.wait_for_play()
            frozen.worker().suspend()
            dead.kill()
            ends = {"timeout": finish(one), "connection_failed": finish(two)}

    for code, done in ends.items():
        found = json.loads(done.stdout)
        assert done.returncode == 1
        assert found["errors_by_code"][code] >= 2
        assert found["failures"][0].startswith("Every request failed for 4 s.")


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_reports_what_was_played_and_leaves_no_worker(service, tmp_path, number):
    counters, page = Counters(service), tmp_path / "report.html"
    with start(service.url, f"--json --quiet --seconds=600 --workers=2 --html={page}") as process:
        counters.wait_for_play()
        workers = psutil.Process(process.pid).children()
        os.killpg(process.pid, number)
        done = finish(process)

    found = json.loads(done.stdout)
    assert (done.returncode, done.stderr) == (130, "")
    assert found["interrupted"]
    assert "Interrupted." in page.read_text("utf-8")
    assert (found["games"], found["moves"]) == counters.games_and_moves()
    assert len(workers) == 2
    eventually(lambda: not any(worker.is_running() for worker in workers))


def test_a_signal_while_a_bot_is_loading_ends_the_run_at_once(service, tmp_path):
    (tmp_path / "bot.py").write_text("import time\nopen('loading', 'w')\ntime.sleep(600)\n")
    with start(service.url, "--bot=bot.py:choose", cwd=tmp_path) as process:
        eventually((tmp_path / "loading").exists, seconds=60)
        [worker] = psutil.Process(process.pid).children()
        process.terminate()
        done = finish(process)

    assert (done.returncode, done.stdout) == (130, "")
    assert not worker.is_running()
