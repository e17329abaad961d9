"""Presence, across two instances. A seat stays connected for 5 s, so the cases run together."""

import time
from concurrent.futures import ThreadPoolExecutor
from uuid import uuid4

import pytest

from sevens_service.clock import system_clock
from sevens_service.games import presence
from tests.harness.api import Caller, code, ok
from tests.harness.in_process import in_process
from tests.harness.processes import eventually
from tests.harness.sockets import Socket


def seats(view, field):
    return [seat[field] for seat in view["seats"]]


def until_seats(socket, field, wanted):
    while seats(view := socket.receive(40)["game"], field) != wanted:
        pass
    return view


def a_change_makes_no_version_and_reaches_sockets(here, elsewhere):
    started = time.monotonic()
    host = here.create(seats=[{}, {}, {"bot": "random"}, {"open": True}], absence_seconds=2)
    with Socket(host.seat(0).through(elsewhere)) as socket:
        first = socket.hello()["game"]
        assert seats(first, "connected") == [True, True, None, None]
        gone = until_seats(socket, "connected", [True, False, None, None])
        assert time.monotonic() - started >= 5
        time.sleep(2.5)  # Before the first deal, absence does nothing.
        assert seats(host.seat(1).view(), "connected") == [True, True, None, None]
        back = until_seats(socket, "connected", [True, True, None, None])
    assert back == first == gone | {"seats": first["seats"]}
    assert host.events() == []


def an_absent_seat_is_away_until_it_connects(here, elsewhere):
    host = here.create(players=3, auto_deal=True, absence_seconds=2)
    ok(host.seat(2).change_seat(2, away=True))
    with Socket(host.seat(0)) as socket:
        socket.hello()
        until_seats(socket, "away", [False, True, True])
        for seat in (1, 2):
            host.seat(seat).through(elsewhere).view()
    assert seats(host.view(), "away") == [False, False, True]


def a_long_poll_and_a_stream_keep_a_seat_connected(here, elsewhere):
    host = here.create(players=3, absence_seconds=2)
    with host.seat(0).through(elsewhere).stream():
        view = host.seat(1).view(wait=8, after=0)
        eventually(lambda: seats(host.view(), "connected") == [True, True, False])
    assert view["version"] == 0
    eventually(lambda: seats(host.view(), "connected") == [False] * 3)


def an_absent_seat_resigns_a_ranked_game(here, elsewhere):
    host = here.create(players=2, auto_deal=True, ranked=True, absence_seconds=2)
    with Socket(host.seat(1).through(elsewhere)) as socket:
        socket.hello()
        view = until_seats(socket, "resigned", [True, False])
    assert (view["winner"], view["ended_by"]) == (1, "resignation")


def a_ranked_game_is_dealt_when_everyone_is_connected(here, elsewhere):
    challenge = [{"user_id": "u1"}, {"user_id": "u4", "reserved": True}]
    host = here.create(seats=challenge, auto_deal=True, ranked=True, absence_seconds=60)
    eventually(lambda: seats(host.view(), "connected") == [False, False])
    assert ok(host.join(user_id="u4"))["game"]["status"] == "waiting"
    assert code(host.deal()) == "seats_open"
    assert host.seat(0).through(elsewhere).view()["status"] == "playing"


def absence_counts_from_the_first_deal(here, elsewhere):
    host = here.create(players=2, absence_seconds=3)
    eventually(lambda: seats(host.view(), "connected") == [False, False])
    time.sleep(3)
    assert seats(ok(host.deal()), "away") == [False, False]
    eventually(lambda: seats(host.view(), "away") == [True, True])


def whoever_follows_one_who_left_is_connected(here, elsewhere):
    host = here.create(players=2, absence_seconds=60)
    ok(host.seat(1).change_seat(1, open=True))
    eventually(lambda: seats(host.view(), "connected") == [False, None])
    time.sleep(1)
    assert seats(ok(host.join())["game"], "connected") == [False, True]


def a_seat_stays_connected_through_a_new_token_and_dropped_seats(here, elsewhere):
    host = here.create(seats=[{"open": True}, {}, {}], absence_seconds=600)
    renewed = host.holding(ok(host.change_seat(2, new_token=True))["token"])
    with Socket(renewed.through(elsewhere)) as socket:
        socket.hello()
        ok(host.deal(open_seats="drop"))
        until_seats(socket, "connected", [False, True])
        time.sleep(1)
        assert seats(host.view(), "connected") == [False, True]
    eventually(lambda: seats(host.view(), "connected") == [False, False])


def ask(api, **options):
    seated = ok(api.post("/v1/quick-match", json={"players": 2} | options))
    return Caller(api, seated["game"]["id"], seated["token"])


def an_absent_seat_in_a_quick_match_is_opened(here, elsewhere):
    gone = ask(here, queue=str(uuid4()), absence_seconds=2)
    eventually(lambda: seats(gone.spectator().view(), "open") == [True, True])
    assert gone.spectator().view()["start_deadline"] is None
    assert code(gone.get()) == "invalid_token"


def a_quick_match_is_never_dealt_to_a_seat_that_has_gone(here, elsewhere):
    wanted = {"queue": str(uuid4()), "absence_seconds": 600}
    gone = ask(here, **wanted)
    eventually(lambda: seats(gone.spectator().view(), "connected") == [False, None])
    second = ask(elsewhere, **wanted)
    assert (second.id, seats(second.view(), "open")) == (gone.id, [True, False])
    assert ask(here, **wanted).view()["status"] == "playing"


def a_deal_that_cannot_happen_opens_no_seat(here, elsewhere):
    wanted = {"queue": str(uuid4()), "absence_seconds": 600, "players": 3}
    gone = ask(here, **wanted)
    eventually(lambda: seats(gone.spectator().view(), "connected") == [False, None, None])
    assert code(ask(elsewhere, **wanted).deal()) == "seats_open"
    assert gone.view()["you"] == 0


CASES = [
    a_change_makes_no_version_and_reaches_sockets,
    an_absent_seat_is_away_until_it_connects,
    a_long_poll_and_a_stream_keep_a_seat_connected,
    an_absent_seat_resigns_a_ranked_game,
    a_ranked_game_is_dealt_when_everyone_is_connected,
    absence_counts_from_the_first_deal,
    whoever_follows_one_who_left_is_connected,
    a_seat_stays_connected_through_a_new_token_and_dropped_seats,
    an_absent_seat_in_a_quick_match_is_opened,
    a_quick_match_is_never_dealt_to_a_seat_that_has_gone,
    a_deal_that_cannot_happen_opens_no_seat,
]


@pytest.fixture(scope="module")
def running(deployment):
    with ThreadPoolExecutor(len(CASES)) as pool:
        apis = deployment.chat, deployment.chat_elsewhere
        yield {case: pool.submit(case, *apis) for case in CASES}


@pytest.mark.slow
@pytest.mark.parametrize("case", CASES, ids=lambda case: case.__name__)
def test_presence(running, case):
    running[case].result()  # It raises the case's own assertion.


@pytest.mark.slow
def test_a_change_of_presence_sends_no_webhook(deployment):
    host = deployment.chat.create(seats=[{}, {"open": True}], absence_seconds=600)
    eventually(lambda: seats(host.view(), "connected") == [False, None])
    sent = len(eventually(lambda: deployment.receiver.of(host.id)))
    host.seat(0).view()
    time.sleep(0.5)
    assert len(deployment.receiver.of(host.id)) == sent


def test_a_game_without_presence_shows_none(deployment):
    assert seats(deployment.chat.create(players=2).view(), "connected") == [None, None]


def test_a_request_that_outlasts_its_seats_connections_leaves_none_connected(tmp_path, monkeypatch):
    monkeypatch.setattr(presence, "LINGER_MILLIS", 1)
    with in_process(system_clock, background=True, data_dir=tmp_path) as api:
        games = [{"absence_seconds": 60, "players": 6}] * 200
        first = api.host_of(ok(api.post("/v1/bulk/games", json={"games": games}))["results"][0])
        eventually(lambda: seats(first.view(), "connected") == [False] * 6)
