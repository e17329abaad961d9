"""A release and today's server on one Redis, as during an upgrade."""

import threading
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial
from uuid import uuid4

import httpx
import pytest

from tests.faults.tables import OPTIONS, History
from tests.harness.api import Api, code, first_legal, ok, parked
from tests.harness.processes import Redis, Server, eventually
from tests.harness.proxy import Proxy


@pytest.fixture
def redis():
    with Redis() as redis:
        yield redis


@pytest.fixture
def old_instance(release, redis):
    with release.serving(redis_url=redis.url) as (server, api):
        yield server, api


@pytest.fixture
def old(old_instance):
    return old_instance[1]


@pytest.fixture
def new(redis):
    with Server(redis_url=redis.url) as server, Api(server.url) as api:
        yield api


def stored(redis, host):
    """Every key of a game, with its value."""
    return {key: redis.client.dump(key) for key in redis.client.keys(f"*{host.id}*")}


def stored_format(redis, host):
    return redis.client.get(f"sevens:{{{host.id}}}")[0]


def test_a_creation_with_an_empty_seed_is_still_repeated(old, new):
    key, body = str(uuid4()), {"seed": "", "seats": [{"name": ""}, {"bot": None}], "dealer": None}
    first, again = old.create(key, **body), new.create(key, **body)
    assert (again.id, again.token, again.view()["seed"]) == (first.id, first.token, "")


def test_the_release_refuses_a_game_in_a_newer_format_and_leaves_it_untouched(redis, old, new):
    key = str(uuid4())
    host = old.create(key, **OPTIONS)
    released_format = stored_format(redis, host)
    version = ok(host.move("7D", key="first"))["version"]

    # Reads and repeats at the new instance leave the game to the release.
    before = stored(redis, host)
    assert ok(host.through(new).move("7D", key="first"))["version"] == version
    assert len(host.through(new).events()) == version
    assert stored(redis, host) == before

    ok(host.through(new).move("pass", key="second"))
    assert stored_format(redis, host) > released_format
    before = stored(redis, host)
    for refused in (
        # The release has this version cached, so it gets as far as trying to commit.
        host.move("pass", expected_version=version),
        host.move("pass", key="second"),
        host.get(),
        host.delete(),
        old.post("/v1/games", json=OPTIONS, headers={"Idempotency-Key": key}),
    ):
        assert (refused.status_code, code(refused)) == (500, "game_unreadable")
    assert stored(redis, host) == before
    assert host.through(new).view()["moves"] == ["7D", "pass"]


def test_no_move_is_lost_or_doubled_while_both_serve(old, new):
    """At each table, two players race for every move, and retry under the same key elsewhere."""

    def send(request, first):
        response = request(first)
        if response.status_code == 500:
            assert (first, code(response)) == (old, "game_unreadable")
            return request(new)
        return response

    def race(history, first):
        view = history.host.view()
        while view["status"] == "playing":
            legal, place = view["legal_moves"], len(view["moves"])
            # A pass is often legal twice, so a double would not be hidden by a refusal.
            move = "pass" if legal["can_pass"] and first is old else first_legal(view)
            body = {"key": str(uuid4()), "expected_version": view["version"]}

            def request(api, move=move, body=body):
                return history.host.through(api).move(move, **body)

            response = send(request, first)
            if response.is_success:
                history.acknowledged.append((place, move))
                # As if that answer had been lost.
                repeat = send(request, new if first is old else old)
                assert repeat.headers.get("Idempotent-Replayed") == "true", repeat.text
                view = ok(repeat)
            else:
                assert code(response) == "stale_version"
                view = history.host.view()

    def play(moves_before_the_race):
        history = History(old.create(**OPTIONS).through(new))
        view = history.host.view()
        for place in range(moves_before_the_race):
            move, key = first_legal(view), str(uuid4())
            view = ok(history.host.through(old).move(move, key=key))
            history.acknowledged.append((place, move))
            assert ok(history.host.move(move, key=key))["version"] == view["version"]
        with ThreadPoolExecutor(2) as pool:
            list(pool.map(race, [history] * 2, [old, new]))
        history.check()
        assert len(history.acknowledged) == len(history.host.view()["moves"])

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(play, range(0, 16, 2)))


@contextmanager
def players(api, count):
    """Players who retry until they are answered. Gives their histories, and the answers' counts."""
    histories, answers, stopping = [], Counter(), threading.Event()

    def insist(request):
        def attempt():
            try:
                response = request()
            except (httpx.NetworkError, httpx.RemoteProtocolError):
                return None
            answers["ok" if response.is_success else code(response)] += 1
            return [response]

        return ok(eventually(attempt, 60)[0])

    def play_game():
        headers = {"Idempotency-Key": str(uuid4())}
        created = insist(lambda: api.post("/v1/games", json=OPTIONS, headers=headers))
        histories.append(history := History(api.host_of(created)))
        view = created["game"]
        while view["status"] == "playing":
            move, place = first_legal(view), len(view["moves"])
            body = {"key": str(uuid4()), "expected_version": view["version"]}
            view = insist(partial(history.host.move, move, **body))
            history.acknowledged.append((place, move))

    def keep_playing():
        while not stopping.is_set():
            play_game()

    with ThreadPoolExecutor(count) as pool:
        playing = [pool.submit(keep_playing) for _ in range(count)]
        try:
            yield histories, answers
        finally:
            stopping.set()
            for player in playing:
                player.result()


def test_the_manuals_upgrade_step_gives_no_error(old_instance, new):
    """Start the new instance with no traffic, stop the old with SIGTERM, then move the traffic."""
    old_server, _ = old_instance
    with (
        Proxy(old_server.port) as balancer,
        Api(f"http://127.0.0.1:{balancer.port}", checked=False) as api,
    ):
        idle = api.create(**OPTIONS)
        with players(api, 4) as (histories, answers):
            eventually(lambda: answers["ok"] > 100)
            waiting = parked(api, lambda: idle.get(wait=30, after=1))
            ok(new.get("/readyz"))
            old_server.stop()
            balancer.upstream_port, before = new.base_url.port, answers["ok"]
            eventually(lambda: answers["ok"] > before + 100)
        assert ok(waiting.result(10))["version"] == 1
        assert idle.play_hand()["status"] == "finished"
        assert answers.keys() == {"ok"}
        assert "game_unreadable" not in old_server.output()
        for history in histories:
            history.check()
