"""Each finished game has exactly one result, whatever fails."""

import json
import random
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from threading import Event
from uuid import uuid4

import httpx
import pytest

from tests.archive.recount import check_archive
from tests.archive.sites import BOTS, App, serving
from tests.harness.api import code, ok
from tests.harness.postgres import Postgres
from tests.harness.processes import Redis, Server, eventually

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def postgres():
    """Not the shared one, since these tests kill it."""
    with Postgres() as postgres:
        yield postgres


def test_an_archive_that_is_down_for_longer_than_a_game_lives_loses_nothing(own_store, postgres):
    archive_url = postgres.new_database()
    postgres.kill()
    with serving(**own_store, archive_url=archive_url, game_ttl=3) as site:
        try:
            app = site.other
            eventually(lambda: "Finished games wait until it answers" in site.server.output())
            hosts = [app.win("north", "south", leaderboard="spring") for _ in range(3)]
            ok(hosts[0].rematch())
            erased = app.win("secret", "east")
            for deleted in (hosts[1], erased):
                assert deleted.delete().status_code == 204
                assert code(deleted.get()) == "game_not_found"
            assert code(app.get("/v1/results")) == "storage_unavailable"
            assert (
                code(app.post("/v1/erasures", json={"user_id": "secret"})) == "storage_unavailable"
            )
            assert app.get("/readyz").is_success
            unfinished = app.table("north", "south")
            eventually(lambda: unfinished.get().status_code == 404)
            assert app.metric("sevens_archive_backlog") >= 4
            assert "archive failed" in site.server.output()
            site.server.restart()
        finally:
            postgres.start()
        app.erase("secret")
        app.wait_for_archive()
        check_archive(app, {host.id: 0 for host in (*hosts, erased)})
        assert "secret" not in json.dumps([app.results(), app.archived(erased)]).lower()
        eventually(lambda: all(host.get().status_code == 404 for host in hosts))


def test_a_frozen_archive_holds_up_neither_play_nor_its_own_callers(postgres):
    with serving(archive_url=postgres.new_database()) as site, ThreadPoolExecutor(6) as callers:
        site.chat.archived(site.chat.create(**BOTS))
        postgres.freeze()
        try:
            answers = [callers.submit(site.chat.get, "/v1/results") for _ in range(6)]
            host = site.chat.create(**BOTS)
            assert {code(each.result()) for each in answers} == {"storage_unavailable"}
        finally:
            postgres.thaw()
        assert site.chat.archived(host)["result"]["seq"] == 2


def until_answered(request):
    """Send a request that is safe to repeat, through any outage."""

    def attempt():
        with suppress(httpx.TransportError):
            answer = request()
            return answer if answer.status_code != 503 else None

    return eventually(attempt, 90)


def finish_games(app, seed, winners, tables, is_over):
    """Games that end by play or by resignation. Some are deleted at once.

    `tables` gets each one's leaderboard, and its users with whether they won and whether they left.
    """
    chance = random.Random(seed)
    while not is_over.is_set():
        users = chance.sample([f"u{number}" for number in range(12)], 3)
        body = {"seats": [{"user_id": each} for each in users], "auto_deal": True}
        body["leaderboard"] = chance.choice(["spring", "summer"])
        headers = {"Idempotency-Key": str(uuid4())}
        host = app.host_of(
            ok(until_answered(partial(app.post, "/v1/games", json=body, headers=headers)))
        )
        is_resigned = chance.random() < 0.5
        stayer = users[0] if is_resigned else None
        tables[host.id] = body["leaderboard"], [(u, u == stayer, u != stayer) for u in users]
        if is_resigned:
            steps = [partial(host.resign, seat=seat) for seat in (1, 2)]
        else:
            steps = [partial(host.change_seat, seat, bot="random") for seat in range(3)]
        for step in steps:
            ok(until_answered(partial(step, key=str(uuid4()))))
        winners[host.id] = ok(until_answered(host.get))["winner"]
        if chance.random() < 0.4:
            assert until_answered(host.delete).status_code in (204, 404)


def test_a_recount_agrees_after_kills_of_workers_redis_and_postgresql(postgres, pytestconfig):
    seed, winners, tables, is_over = pytestconfig.option.seed, {}, {}, Event()
    settings = {"apps": "[chat]\nkeys = ['chat-key']", "archive_url": postgres.new_database()}
    with (
        Redis(appendfsync="always") as redis,
        Server(redis_url=redis.url, **settings) as one,
        Server(redis_url=redis.url, **settings) as two,
        App(one) as first,
        App(two) as second,
        ThreadPoolExecutor(2) as pool,
    ):
        players = [
            pool.submit(finish_games, app, seed + number, winners, tables, is_over)
            for number, app in enumerate((first, second))
        ]
        faults = [one.replace_worker, two.restart, redis.restart, postgres.restart]
        faults *= 25 if pytestconfig.option.long else 2
        random.Random(seed).shuffle(faults)
        try:
            for fault in faults:
                goal = len(winners) + 8
                while len(winners) < goal and not any(each.done() for each in players):
                    time.sleep(0.01)
                fault()
        finally:
            is_over.set()
        for each in players:
            each.result()
        until_answered(partial(first.get, "/readyz"))
        eventually(lambda: len(ok(until_answered(partial(first.get, "/v1/results")))["results"]))
        first.wait_for_archive()
        check_archive(first, winners)
        for result in first.results(limit=200):
            users = [(p["user_id"], p["won"], p["left"]) for p in result["players"] if not p["bot"]]
            assert (result["leaderboard"], users) == tables[result["game_id"]]
        print(f"\n{len(winners)} results through {len(faults)} kills.")
        kept = first.each("/v1/games", "games", limit=200)
        lives = [*map(redis.client.ttl, redis.client.scan_iter("sevens:{*}"))]
        assert len(lives) == len(kept)
        assert max(lives) <= 7 * 86_400
