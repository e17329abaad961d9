"""Long polls and streams."""

import asyncio
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from itertools import islice

import pytest

from sevens_service.concurrency import wait_for
from sevens_service.games.requests import GameRequest
from sevens_service.scheduling import Job, current_job
from sevens_service.settings import Settings
from sevens_service.wiring import Service
from tests.harness.api import Api, code, events_in, first_legal, ok, parked
from tests.harness.processes import Server, eventually
from tests.harness.vectors import WORKED_DEAL


@pytest.fixture(params=["across instances", "sqlite"])
def apis(request):
    """One instance to write through, and one to wait on."""
    names = ["sqlite_api"] * 2 if request.param == "sqlite" else ["api", "other_api"]
    return [request.getfixturevalue(name) for name in names]


@pytest.fixture
def host(apis):
    host = apis[0].create()
    ok(host.deal(hands=WORKED_DEAL))
    return host


def test_a_seat_waits_for_its_turn_and_no_sooner(apis, host):
    waiting = parked(apis[1], lambda: host.seat(2).through(apis[1]).view(wait=30))
    ok(host.move("7D"))
    ok(host.move("7H"))
    assert waiting.result(10)["legal_moves"]["cards"] == ["8D"]


def test_a_move_waits_for_the_movers_next_turn(apis, host):
    waiting = parked(apis[1], lambda: host.seat(0).through(apis[1]).move("7D", wait=30))
    for move in ("7H", "8D", "pass"):
        ok(host.move(move))
    assert ok(waiting.result(10))["moves"] == ["7D", "7H", "8D", "pass"]


def test_a_spectator_waits_for_any_change_or_for_the_end(apis, host):
    spectator = host.spectator().through(apis[1])
    game = parked(apis[1], lambda: spectator.view(wait=30, after=1))
    page = parked(apis[1], lambda: ok(spectator.get("/events", wait=30, after=1)))
    end = parked(apis[1], lambda: spectator.view(wait=30))
    ok(host.move("7D"))
    assert game.result(10)["version"] == 2
    assert [event["card"] for event in page.result(10)["events"]] == ["7D"]
    host.play_hand()
    assert end.result(10)["status"] == "finished"


def test_a_seat_waits_until_it_can_deal(apis):
    host = apis[0].create(seats=[{}, {"open": True}])
    waiting = parked(apis[1], lambda: host.seat(0).through(apis[1]).view(wait=30))
    ok(host.spectator().join())
    assert waiting.result(10)["version"] == 1


def test_when_the_time_runs_out_the_answer_is_a_normal_one(host):
    assert host.seat(1).view(wait=0.2) == host.seat(1).view()


def test_deleting_the_game_or_revoking_the_token_ends_a_wait(apis, host):
    revoked = parked(apis[1], lambda: host.seat(1).through(apis[1]).get(wait=30))
    deleted = parked(apis[1], lambda: host.seat(2).through(apis[1]).get(wait=30))
    ok(host.change_seat(1, new_token=True))
    assert code(revoked.result(10)) == "invalid_token"
    host.delete()
    assert code(deleted.result(10)) == "game_not_found"


def test_no_wake_up_is_lost_between_a_read_and_the_subscription(apis):
    host = apis[0].create()
    spectator = host.spectator().through(apis[1])
    with ThreadPoolExecutor(1) as pool:
        for version in range(150):
            waiting = pool.submit(spectator.view, wait=30, after=version)
            ok(host.change_seat(0, name="x"))
            assert waiting.result(10)["version"] == version + 1


def test_a_waiter_is_woken_for_a_change_that_others_heard_of_just_after_its_read(redis_server, api):
    host = api.create()

    async def join_late(service):
        current_job.set(Job("a test"))
        seen = await service.handler.execute(GameRequest(host.id))
        with service.waiters.follow(None, seen) as early:
            ok(host.deal())
            while not early.update():
                await early.sleep(10)
            with service.waiters.follow(None, seen) as late:
                await asyncio.wait_for(late.sleep(30), 10)
                return late.update()

    with closing(Service(Settings(redis_url=redis_server.url))) as service:
        assert wait_for(join_late(service))


def test_a_stream_cut_and_resumed_elsewhere_has_no_gap_or_repeat(apis, host):
    with host.spectator().stream() as stream:
        ok(host.move("7D"))
        heard = list(islice(events_in(stream), 2))
    ok(host.move("7H"))
    elsewhere = host.spectator().through(apis[1])
    with elsewhere.stream({"Last-Event-ID": "2"}, after=0) as stream:
        host.play_hand()
        heard += events_in(stream)
    assert heard == host.events()
    assert heard[-1]["type"] == "game_ended"
    assert elsewhere.get("/stream", after=len(heard)).status_code == 204


def test_a_stream_ends_at_the_games_end_and_a_resume_brings_the_rematch(api):
    host = api.create(seats=[{"bot": "random"}] * 6, auto_deal=True, rules={"hands_to_win": 10})
    ok(host.rematch())
    with host.stream() as stream:
        heard = list(events_in(stream))
    assert len(heard) > 1000
    assert heard == host.events()[:-1]
    with host.stream(after=len(heard)) as stream:
        assert [event["type"] for event in events_in(stream)] == ["rematched"]


def test_a_stream_ends_when_its_game_is_deleted(api):
    host = api.create(auto_deal=True)
    with host.stream() as stream:
        lines = filter(None, stream.iter_lines())
        assert next(line for line in lines if line.startswith("data:"))
        host.delete()
        assert list(lines) == []


def test_a_waiter_learns_that_its_game_has_expired(redis_server):
    with Server(redis_url=redis_server.url, game_ttl=1) as server, Api(server.url) as api:
        host = api.create()
        assert code(host.get(wait=30, after=0)) == "game_not_found"
        assert redis_server.client.keys(f"*{host.id}*") == []


def test_a_process_subscribes_only_to_games_that_it_waits_on(api, other_api, redis_server):
    def subscribers(host):
        return redis_server.client.pubsub_numsub(f"sevens:{{{host.id}}}")[0][1]

    watched, unwatched = api.create(), api.create()
    waits = [parked(api, lambda: watched.view(wait=30, after=0)) for _ in range(3)]
    eventually(lambda: subscribers(watched) == 1)
    assert subscribers(unwatched) == 0
    ok(watched.through(other_api).deal())
    assert [wait.result(10)["version"] for wait in waits] == [1, 1, 1]
    eventually(lambda: subscribers(watched) == 0)


@pytest.mark.parametrize("auto_deal", [True, False])
def test_four_remote_bots_finish_a_match_with_one_request_a_move(apis, auto_deal):
    host = apis[0].create(auto_deal=auto_deal, rules={"hands_to_win": 3})

    def play(seat):
        me = host.seat(seat).through(apis[seat % 2])
        view, requests = me.view(wait=30), 1
        while view["status"] != "finished":
            requests += 1
            if view["turn"] == seat:
                view = ok(me.move(first_legal(view), wait=30, expected_version=view["version"]))
                continue
            # Anything but a deal here is a wait that ran out, or one that ended too soon.
            assert view["status"] in ("waiting", "hand_over")
            dealt = me.deal(expected_version=view["version"])
            assert dealt.is_success or code(dealt) == "stale_version"
            view = me.view(wait=30)
        return requests

    with ThreadPoolExecutor(4) as pool:
        requests = sum(pool.map(play, range(4)))
    hands = host.record()["hands"]
    moves = sum(len(hand["moves"]) for hand in hands)
    assert requests <= 4 + moves + (0 if auto_deal else 4 * len(hands))
