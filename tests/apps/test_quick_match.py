"""Quick match."""

import threading
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from uuid import uuid4

import pytest

from tests.harness.api import Api, Caller, code, ok
from tests.harness.processes import Server


@pytest.fixture
def queue():
    return str(uuid4())


def ask(api, key=None, **body):
    return api.post("/v1/quick-match", json=body, headers={"Idempotency-Key": key} if key else {})


def seat_of(answer):
    return ok(answer)["game"]["id"], answer.json()["seat"], answer.json()["token"]


def test_sixty_callers_through_two_instances_fill_fifteen_tables(deployment, queue):
    apis, start = (deployment.chat, deployment.chat_elsewhere), threading.Barrier(60)
    keys = [str(uuid4()) for _ in range(60)]

    def call(number):
        start.wait()
        return seat_of(ask(apis[number % 2], keys[number], queue=queue))

    with ThreadPoolExecutor(60) as pool:
        seats = list(pool.map(call, range(60)))
        assert list(pool.map(call, range(60))) == seats
    assert len(set(seats)) == 60
    assert list(Counter(game_id for game_id, _, _ in seats).values()) == [4] * 15
    games = ok(apis[0].get("/v1/games", params={"tag": queue}))["games"]
    assert [game["status"] for game in games] == ["playing"] * 15


def test_copies_of_one_request_get_one_seat(deployment, queue):
    key = str(uuid4())
    with ThreadPoolExecutor(8) as pool:
        seats = set(
            pool.map(lambda _: seat_of(ask(deployment.chat, key, queue=queue, players=2)), range(8))
        )
    assert len(seats) == 1
    assert code(ask(deployment.chat, key, queue=queue, players=3)) == "idempotency_key_reused"


def test_only_callers_with_the_same_owner_queue_and_options_meet(deployment, queue):
    chat = deployment.chat
    game = ok(ask(chat, queue=queue, players=6, name="North"))["game"]
    assert (game["auto_deal"], game["patience_seconds"], game["seats"][0]["name"]) == (
        True,
        60,
        "North",
    )
    spelled_out = {"rules": {"hands_to_win": 1}, "start_after_seconds": 60, "open_seats": "drop"}
    assert seat_of(ask(chat, queue=queue, players=6, **spelled_out))[:2] == (game["id"], 1)
    others = [
        ask(deployment.other_app, queue=queue, players=6),
        ask(deployment.plain_key, queue=queue, players=6),
        ask(chat, queue=queue + "x", players=6),
        ask(chat, queue=queue, players=6, turn_seconds=30),
    ]
    assert len({game["id"], *(seat_of(answer)[0] for answer in others)}) == 5
    assert code(ask(deployment.anonymous)) == "invalid_api_key"
    assert code(ask(deployment.plain_key, user_id="a")) == "forbidden"


def test_a_user_who_is_still_waiting_gets_its_seat_again(deployment, queue):
    chat, user = deployment.chat, str(uuid4())
    first = seat_of(ask(chat, queue=queue, user_id=user, players=2))
    key = str(uuid4())
    assert seat_of(ask(chat, key, queue=queue, user_id=user, players=2)) == first
    assert seat_of(ask(chat, queue=queue, user_id=user, players=3)) == first
    ok(ask(chat, queue=queue, user_id="another", players=2))
    assert seat_of(ask(chat, key, queue=queue, user_id=user, players=2)) == first
    assert seat_of(ask(chat, queue=queue, user_id=user, players=2)) == first  # A double tap.


def test_opening_your_seat_leaves_the_queue_and_a_deleted_game_is_passed_over(deployment, queue):
    chat = deployment.chat
    game_id, seat, token = seat_of(ask(chat, queue=queue))
    ok(Caller(chat, game_id, token).change_seat(seat, open=True))
    assert seat_of(ask(chat, queue=queue))[:2] == (game_id, seat)
    host_token = ok(chat.get(f"/v1/games/{game_id}/tokens"))["host_token"]
    Caller(chat, game_id, host_token).delete()
    assert seat_of(ask(chat, queue=queue))[0] != game_id


def test_bots_fill_the_table_when_the_wait_is_over(api, queue):
    game_id, _, token = seat_of(ask(api, queue=queue, start_after_seconds=1, open_seats="expert"))
    view = Caller(api, game_id, token).view(wait=30)
    assert [seat["bot"] for seat in view["seats"]] == [None, "expert", "expert", "expert"]


def test_only_a_new_game_counts_against_the_rate_limit():
    with Server(rate_limit="2/hour") as server, Api(server.url) as api:
        with ThreadPoolExecutor(8) as pool:
            assert len(set(pool.map(lambda _: seat_of(ask(api))[0], range(8)))) == 2
        assert code(ask(api)) == "rate_limited"
