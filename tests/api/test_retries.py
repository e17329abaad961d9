"""No move is lost or doubled."""

import json
import re
import threading
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from uuid import uuid4

import httpx
import pytest

from tests.harness.api import Api, code, ok
from tests.harness.vectors import WORKED_DEAL


def new_key():
    return str(uuid4())


def replayed(response):
    assert response.is_success, response.text
    return response.headers.get("Idempotent-Replayed") == "true"


@pytest.fixture
def at_once(api, other_api):
    """Send so many copies of a request together, through two server processes."""

    def race(copies, send):
        start = threading.Barrier(copies)

        def run(number):
            start.wait()
            return send([api, other_api][number % 2])

        with ThreadPoolExecutor(copies) as pool:
            return list(pool.map(run, range(copies)))

    return race


def test_twenty_copies_of_a_move_apply_once(api, at_once):
    host = api.create(auto_deal=True)
    answers = at_once(20, lambda each: host.through(each).move("7D"))
    assert Counter(answer.status_code for answer in answers) == {200: 1, 409: 19}
    assert host.view()["moves"] == ["7D"]


@pytest.mark.parametrize("guard", [{"key": "one"}, {"expected_version": 2}])
def test_twenty_copies_of_a_pass_apply_once_though_each_would_be_legal(api, at_once, guard):
    host = api.create(auto_deal=True, rules={"voluntary_passes": 10})
    ok(host.move("7D"))
    answers = at_once(20, lambda each: host.through(each).move("pass", **guard))
    outcomes = Counter(
        replayed(answer) if answer.is_success else code(answer) for answer in answers
    )
    assert outcomes == {False: 1, True if "key" in guard else "stale_version": 19}
    assert host.view()["moves"] == ["7D", "pass"]


def test_twenty_different_writes_at_once_all_apply(api, at_once):
    host = api.create(auto_deal=True, rules={"voluntary_passes": 10})
    ok(host.move("7D"))
    answers = at_once(20, lambda each: host.through(each).move("pass"))
    assert sorted(ok(answer)["version"] for answer in answers) == list(range(3, 23))


def test_twenty_copies_of_a_create_make_one_game(at_once):
    headers = {"Idempotency-Key": new_key()}
    answers = at_once(20, lambda each: each.post("/v1/games", headers=headers))
    assert Counter(map(replayed, answers)) == {False: 1, True: 19}
    assert len({answer.text for answer in answers}) == 1


def test_ten_callers_join_four_seats_and_four_get_in(api, at_once):
    host = api.create(seats=[{"open": True}] * 4, auto_deal=True)
    answers = at_once(10, lambda each: host.spectator().through(each).join())
    seated = [answer.json() for answer in answers if answer.is_success]
    assert sorted(host.holding(each["token"]).view()["you"] for each in seated) == [0, 1, 2, 3]
    assert [code(answer) for answer in answers if answer.is_error] == ["table_full"] * 6
    assert host.view()["status"] == "playing"


def test_callers_who_race_to_a_rematch_get_one_game(api, at_once):
    host = api.create()
    host.play_hand()
    answers = at_once(10, lambda each: host.through(each).rematch())
    assert len({answer.text for answer in answers}) == 1
    assert [event["type"] for event in host.events()].count("rematched") == 1


def test_a_repeat_succeeds_with_the_game_as_it_is_now(either_api):
    host = either_api.create()
    writes = [
        lambda: host.deal(key="deal", hands=WORKED_DEAL, expected_version=0),
        lambda: host.move("7D", key="a", expected_version=1),
        lambda: host.seat(1).move("7H", key="b"),
        lambda: host.move("8D", key="c"),
        lambda: host.move("pass", key="d"),
        lambda: host.change_seat(0, key="e", name="North"),
    ]
    assert not any(replayed(write()) for write in writes)
    end = host.play_hand()
    for write in writes:
        repeat = write()
        assert replayed(repeat)
        assert repeat.json().get("game", repeat.json())["version"] == end["version"]


def test_a_key_is_for_one_request_and_one_token(api):
    host = api.create()
    ok(host.deal(hands=WORKED_DEAL))
    ok(host.move("7D", key="k"))
    assert replayed(host.move(" 7d ", key="k"))
    for other in (host.move("7H", key="k"), host.move("pass", key="k"), host.deal(key="k")):
        assert code(other) == "idempotency_key_reused"
    assert code(host.move("7D", key="k", expected_version=2)) == "idempotency_key_reused"
    assert not replayed(host.seat(1).move("7H", key="k"))


def test_what_an_instance_last_saw_of_a_game_never_decides_an_answer(api, other_api):
    moved_on, deleted, revoked, used_key = (api.create(auto_deal=True) for _ in range(4))
    ok(moved_on.through(other_api).move("7D"))
    assert code(moved_on.move("pass", expected_version=1)) == "stale_version"

    deleted.through(other_api).delete()
    assert code(deleted.move("7D", expected_version=1)) == "game_not_found"

    opener = revoked.view()["turn"]
    ok(revoked.through(other_api).change_seat(opener, new_token=True))
    assert code(revoked.seat(opener).move("7D", expected_version=1)) == "invalid_token"

    ok(used_key.change_seat(0, key="k", name="North"))
    assert code(used_key.move("7D", key="k", expected_version=2)) == "idempotency_key_reused"


def test_a_refused_request_does_not_use_up_its_key(api):
    host = api.create()
    assert code(host.move("7D", key="k")) == "no_hand_in_play"
    ok(host.deal())
    assert not replayed(host.move("7D", key="k"))


def test_a_repeated_create_returns_its_tokens_but_not_a_later_holders(either_api):
    key = new_key()
    first = either_api.create(key, players=3)
    ok(first.change_seat(1, new_token=True))
    again = either_api.create(key, players=3)
    assert (again.id, again.token) == (first.id, first.token)
    assert again.seat_tokens == [first.seat_tokens[0], None, first.seat_tokens[2]]
    different = either_api.post("/v1/games", json={"players": 2}, headers={"Idempotency-Key": key})
    assert code(different) == "idempotency_key_reused"


def test_a_repeated_join_returns_its_token_until_the_seat_changes_hands(either_api):
    host, key = either_api.create(seats=[{}, {"open": True}]), new_key()
    stranger = host.spectator()
    first = ok(stranger.join(key=key))
    assert ok(stranger.join(key=key)) == first
    ok(host.change_seat(1, open=True))
    ok(stranger.join())
    assert code(stranger.join(key=key)) == "seat_taken"


def test_a_key_that_would_give_tokens_away_is_refused(api):
    assert code(api.post("/v1/games", headers={"Idempotency-Key": "1"})) == "invalid_request"
    assert code(api.create().spectator().join(key="1")) == "invalid_request"


def test_leaving_can_be_repeated_though_it_revoked_the_token(api):
    host = api.create(players=2, auto_deal=True)
    leaver = host.seat(0)
    ok(leaver.change_seat(0, key="rename", name="North"))
    ok(leaver.change_seat(0, key="leave", bot="random"))
    ok(host.change_seat(0, bot=None))
    repeat = leaver.change_seat(0, key="leave", bot="random")
    assert replayed(repeat)
    assert (repeat.json()["token"], repeat.json()["game"]["seats"][0]["cards"]) == (None, None)
    assert code(leaver.change_seat(0, key="rename", name="North")) == "invalid_token"


def test_a_repeated_new_token_is_the_same_token_and_never_a_later_one(api):
    host = api.create()
    token = ok(host.change_seat(0, key="k", new_token=True))["token"]
    assert ok(host.change_seat(0, key="k", new_token=True))["token"] == token
    ok(host.change_seat(0, new_token=True))
    assert ok(host.change_seat(0, key="k", new_token=True))["token"] is None


@pytest.fixture
def stranger(api):
    """A caller at another address."""
    with Api(api.base_url, transport=httpx.HTTPTransport(local_address="127.0.0.2")) as stranger:
        yield stranger


def ways_to_get_a_token(api):
    game, queue = api.create(seats=[{"open": True}] * 4).path, new_key()
    return [
        ("/v1/games", {}),
        ("/v1/bulk/games", {"games": [{}]}),
        ("/v1/quick-match", {"queue": queue}),
        (f"{game}/join", {}),
    ]


def tokens_from(api, path, body, key):
    answer = api.post(path, json=body, headers={"Idempotency-Key": key})
    return re.findall(r"(?:host|seat\d)_[0-9a-f]{32}", json.dumps(ok(answer)))


def test_strangers_who_choose_the_same_key_share_nothing(api, stranger):
    for path, body in ways_to_get_a_token(api):
        key = f"order-2027-01-01-{uuid4().int}"
        mine = tokens_from(api, path, body, key)
        assert not set(mine) & set(tokens_from(stranger, path, body, key))
        assert tokens_from(api, path, body, key) == tokens_from(api, path, body, f'"{key}"') == mine


def test_strangers_behind_an_undeclared_proxy_share_nothing(api):
    key = {"Idempotency-Key": f"order-2027-01-01-{uuid4().int}"}
    made = [
        ok(api.post("/v1/games", headers=key | {"X-Forwarded-For": f"192.0.2.{caller}"}))
        for caller in (1, 2, 1)
    ]
    assert made[0] == made[2] != made[1]


def test_a_random_uuid_is_the_same_key_from_any_address_and_in_quotes(api, stranger):
    for path, body in ways_to_get_a_token(api):
        mine = tokens_from(api, path, body, key := new_key())
        assert tokens_from(stranger, path, body, key) == mine != []
        assert tokens_from(stranger, path, body, f'"{key}"') == mine


def test_a_tokens_key_is_the_same_from_any_address(api, stranger):
    host = api.create()
    assert not replayed(host.deal(key="1"))
    assert replayed(host.through(stranger).deal(key="1"))
