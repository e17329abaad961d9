"""Timers, webhooks and lists through `kill -9`, an outage, and a receiver that is slow or dead.

Reading a game would play its overdue turns, so these tests learn of games from webhooks alone.
"""

import random
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, nullcontext, suppress
from datetime import datetime
from functools import partial

import httpx
import pytest

from sevens_service.storage.redis.indexes import CLAIM, ENQUEUE, FINISH
from sevens_service.storage.redis.scripts import COMMIT
from tests.harness.api import Api, ok
from tests.harness.cluster import Cluster
from tests.harness.processes import Redis, Server, eventually, free_port
from tests.harness.proxy import Proxy
from tests.harness.webhooks import Receiver

SHORT_LEASE = {"webhook": 2}
"""A webhook that was in progress at a crash is taken again 3 s after its time-out."""


@pytest.fixture
def receiver():
    with Receiver() as receiver:
        yield receiver


@contextmanager
def serving(receiver, **settings):
    settings = {"apps": receiver.app("chat", "key"), "timeouts": SHORT_LEASE} | settings
    with Server(**settings) as server, Api(server.url, headers={"X-API-Key": "key"}) as api:
        yield server, api


def abandoned(user_id):
    """A game that only its timers can finish: a timed start, and then about ten time-outs."""
    seats = [{"user_id": user_id}, *[{"open": True}] * 5]
    timers = {"start_after_seconds": 1, "open_seats": "random", "turn_seconds": 1}
    return {"seats": seats, "tag": "abandoned", **timers}


def has_ended(receiver, host):
    heard = receiver.of(host.id)
    return any(each.game["status"] == "finished" and each.status < 300 for each in heard)


def listed(api, **query):
    ids, cursor = [], {}
    while cursor is not None:
        page = ok(api.get("/v1/games", params=query | cursor))
        ids += [game["id"] for game in page["games"]]
        cursor = page["next_cursor"] and {"cursor": page["next_cursor"]}
    assert len(set(ids)) == len(ids)
    return set(ids)


def check_all_ended(api, receiver, hosts):
    """`hosts` has each abandoned game's, by the `user_id` of its one person."""
    eventually(lambda: all(has_ended(receiver, host) for host in hosts.values()), seconds=90)
    ids = {host.id for host in hosts.values()}
    assert ids <= listed(api, finished=True) & listed(api, tag="abandoned") & listed(api)
    assert not ids & listed(api, finished=False)
    for user_id, host in hosts.items():
        assert listed(api, user_id=user_id) == {host.id}
        view, events = host.view(), host.events()
        assert receiver.version_of(host.id) == view["version"] == len(events)
        turns = [e for e in events if e["type"] in ("played", "passed") and e["seat"] == 0]
        assert len(turns) == view["seats"][0]["missed_turns"] > 0


def test_kill_9_at_any_moment_misses_no_timeout_webhook_or_list(pytestconfig):
    """On each store at once, since most of the time goes in waiting for timers."""
    stores = [nullcontext(), Redis(), Cluster()]
    with ThreadPoolExecutor(len(stores)) as pool:
        list(pool.map(partial(crash_while_creating, pytestconfig.option), stores))


def crash_while_creating(options, store):
    chance, hosts = random.Random(options.seed), {}
    with (
        store as redis,
        Receiver() as receiver,
        serving(receiver, redis_url=redis.url if redis else "") as (server, api),
    ):

        def create_until_killed(name):
            with suppress(httpx.TransportError):
                for number in range(20):
                    hosts[f"{name}-{number}"] = api.create(**abandoned(f"{name}-{number}"))

        for crash in range(30 if options.long else 3):
            with ThreadPoolExecutor(3) as pool:
                goal = len(hosts) + chance.randrange(5, 30)
                creating = pool.map(create_until_killed, [f"{crash}-{n}" for n in range(3)])
                eventually(lambda: len(hosts) >= goal)  # noqa: B023
                server.kill()
                list(creating)
            server.start()
            time.sleep(chance.uniform(0, 1))
        check_all_ended(api, receiver, hosts)
        eventually(lambda: api.metric('sevens_webhook_backlog{app="chat"}') == 0, seconds=60)


def test_kill_9_just_after_each_write_to_the_store_misses_nothing(receiver):
    with (
        Redis() as redis,
        Proxy(redis.port) as proxy,
        serving(receiver, redis_url=f"redis://127.0.0.1:{proxy.port}") as (server, api),
    ):
        hosts = {"first": api.create(**abandoned("first"))}
        eventually(lambda: receiver.version_of(hosts["first"].id) > 0)  # Redis has the scripts.
        for number, script in enumerate([ENQUEUE, COMMIT, CLAIM, FINISH]):
            user_id, key = f"user {number}", f"the key of game number {number}"
            proxy.drop_reply_to(script, meanwhile=server.kill)
            with suppress(httpx.TransportError):
                api.create(key, **abandoned(user_id))
            eventually(lambda: server.process.poll() is not None and not server.is_up())
            server.start()
            hosts[user_id] = api.create(key, **abandoned(user_id))
        check_all_ended(api, receiver, hosts)


def test_a_final_webhook_in_progress_at_a_crash_is_sent_by_another_instance(receiver):
    with Redis() as redis, serving(receiver, redis_url=redis.url) as (server, api):
        receiver.may_answer.clear()
        receiver.status = 500
        host = api.create(seats=[{"bot": "random"}] * 4, auto_deal=True)
        eventually(lambda: receiver.arrivals)
        server.kill()
        receiver.may_answer.set()
        eventually(lambda: receiver.of(host.id))
        receiver.status = 204
        with serving(receiver, redis_url=redis.url):
            eventually(lambda: has_ended(receiver, host))
    assert len({each.id for each in receiver.of(host.id)}) == 1


@pytest.mark.parametrize("down", ["the server", "the store"])
def test_no_turn_is_played_for_people_who_could_not_move(receiver, down):
    with (
        Redis(appendonly="yes", appendfsync="always") as redis,
        serving(receiver, redis_url=redis.url) as (server, api),
    ):
        host = api.create(auto_deal=True, turn_seconds=2)
        (program := server if down == "the server" else redis).kill()
        time.sleep(2 + 5.5)  # A timer that is over 5 s late shows that nothing could act.
        program.start()
        eventually(lambda: receiver.version_of(host.id) >= 3)
        dealt, restarted, played, *_ = host.events()
    assert [dealt["type"], restarted["type"]] == ["dealt", "clock_restarted"]
    times = [datetime.fromisoformat(event["at"]) for event in (restarted, played)]
    assert played["timed_out"]
    assert (times[1] - times[0]).total_seconds() >= 2


def test_a_slow_or_dead_receiver_delays_neither_play_nor_another_app(receiver):
    with Receiver() as slow:
        slow.may_answer.clear()
        dead = slow.app("dead", "dead").replace(slow.url, f"http://127.0.0.1:{free_port()}")
        apps = receiver.app("chat", "key") + slow.app("slow", "slow") + dead
        # Nothing that waited for the slow receiver could finish within the test.
        with serving(receiver, apps=apps, timeouts={"webhook": 600}) as (_, api):
            stuck = {}
            for app in ("slow", "dead"):
                api.headers["X-API-Key"] = app
                stuck[app] = [api.create() for _ in range(100)]  # More than are sent at once.
                assert stuck[app][0].play_hand()["status"] == "finished"
            api.headers["X-API-Key"] = "key"
            host = api.create()
            host.play_hand()
            eventually(lambda: has_ended(receiver, host))
            assert (slow.arrivals > 0, slow.deliveries) == (True, [])

            backlog = 'sevens_webhook_backlog{app="%s"}'
            eventually(lambda: api.metric(backlog % "slow") == api.metric(backlog % "dead") == 100)
            assert api.metric('sevens_webhooks_total{app="dead",outcome="failed"}') >= 100
            slow.may_answer.set()
            eventually(lambda: api.metric(backlog % "slow") == 0)
            assert has_ended(slow, stuck["slow"][0])
            assert all(slow.version_of(each.id) >= 0 for each in stuck["slow"])
