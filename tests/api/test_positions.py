"""Set-ups, forks and hints."""

import json
from uuid import uuid4

import pytest

from sevens_engine import bots, replay
from sevens_service.games.codec import decode_event, decode_game, encode_event
from tests.harness.api import code, first_legal, ok
from tests.harness.formats import store_in_format_1
from tests.harness.in_process import FakeClock, in_process
from tests.referee import PACK

SUITS = [[card for card in PACK if card[-1] == suit] for suit in "DCHS"]
"""A suit for each of four seats. Seat 0 opens."""
POSITION = "status", "hand_number", "dealer", "turn", "layout", "moves", "last_hand", "winner"


def position(view):
    seats = ("cards", "passes_left", "hands_won", "points", "missed_turns")
    return [view[name] for name in POSITION], [[s[name] for name in seats] for s in view["seats"]]


def occupants(view):
    return [(seat["name"], seat["bot"], seat["open"]) for seat in view["seats"]]


def fork(host, **body):
    return host.api.host_of(ok(host.send("/fork", **body)))


def fields_at_fault(response):
    assert code(response) == "invalid_request"
    return [error["field"] for error in response.json()["errors"]]


def test_a_setup_gives_the_position_that_its_deal_and_moves_would(either_api):
    played = either_api.create(seed="setup")
    moves = played.play_hand()["moves"]
    finished = either_api.create(seed="setup", setup={"moves": moves})
    assert position(finished.view()) == position(played.view())
    assert finished.record()["hands"] == played.record()["hands"]
    assert ok(finished.rematch())["game"]["status"] == "waiting"

    too_many = {"seed": "setup", "setup": {"moves": [*moves, "pass"]}}
    refused = either_api.post("/v1/games", json=too_many)
    assert fields_at_fault(refused) == [f"setup.moves.{len(moves)}"]
    assert either_api.create(setup={}).view()["version"] == 1


def test_bots_and_the_clock_start_after_a_setups_last_move(api):
    seats = [{}, *[{"bot": "random"}] * 3]
    setup = {"hands": SUITS, "moves": ["7d", "7C", "7H", "7S", "8D", "6C"]}
    view = api.create(seats=seats, setup=setup, turn_seconds=600, start_after_seconds=600).view()
    assert view["moves"][:6] == ["7D", "7C", "7H", "7S", "8D", "6C"]
    assert (len(view["moves"]), view["turn"], view["stacked"]) == (8, 0, True)
    assert view["turn_deadline"]
    assert view["start_deadline"] is None


@pytest.mark.parametrize(
    ("body", "fields"),
    [
        ({"setup": {"hands": SUITS, "moves": ["7D", "pass"]}}, ["setup.moves.1"]),
        ({"setup": {"hands": SUITS, "moves": ["7D", "7C", "11X"]}}, ["setup.moves.2"]),
        ({"setup": {"moves": ["pass"] * 1001}}, ["setup.moves"]),
        ({"setup": {"hands": SUITS[:3]}}, ["setup.hands"]),
        ({"setup": {}, "seats": [{}, {"open": True}]}, ["setup", "seats.1.open"]),
    ],
)
def test_a_setup_that_cannot_be_made_names_its_fault_and_uses_no_key(api, body, fields):
    key = str(uuid4())
    refused = api.post("/v1/games", json=body, headers={"Idempotency-Key": key})
    assert fields_at_fault(refused) == fields
    assert api.create(key, setup={}).id == api.create(key, setup={}).id
    reused = api.post("/v1/games", json={}, headers={"Idempotency-Key": key})
    assert code(reused) == "idempotency_key_reused"


@pytest.mark.slow
def test_a_fork_at_any_version_is_the_game_as_it_was(api):
    rules = {"hands_to_play": 2, "leftover_points": "pips", "voluntary_passes": 1}
    host = api.create(seed="the original's", rules=rules, metadata={"a": "b"})
    seen = [host.view()]
    for hands in (None, SUITS):
        seen.append(ok(host.deal(hands=hands)))
        while seen[-1]["status"] == "playing":
            may_pass = seen[-1]["legal_moves"]["can_pass"]
            seen.append(ok(host.move("pass" if may_pass else first_legal(seen[-1]))))
    ok(host.rematch())
    before = host.view()

    for version in range(before["version"] + 1):
        created = ok(host.send("/fork", at_version=version))
        # A version between a last move and the end of its hand has that end too.
        then = next((view for view in seen if view["version"] >= version), seen[-1])
        view = created["game"]
        assert position(view) == position(then)
        assert (view["version"], view["stacked"]) == (then["version"], version > 0)
        assert (view["metadata"], view["next_game_id"]) == ({"a": "b"}, None)
        assert "the original's" not in json.dumps(created)
    assert host.view() == before
    assert replay(fork(host).record()).winner == before["winner"]


def test_the_same_moves_end_a_forks_hand_alike_and_its_later_deals_are_its_own(either_api):
    host = either_api.create(players=3, rules={"hands_to_win": 2})
    ended = host.play_hand()
    forked = fork(host, at_version=26)
    assert forked.play_hand()["last_hand"] == ended["last_hand"]
    assert position(ok(forked.deal())) != position(ok(host.deal()))
    forked.play_hand()
    record = forked.record()
    assert [hand["stacked"] for hand in record["hands"]] == [True, False]
    assert replay(record).hands_won == [seat["hands_won"] for seat in forked.view()["seats"]]
    assert code(forked.holding(host.token).get()) == "invalid_token"
    assert code(forked.holding(host.seat_tokens[0]).get()) == "invalid_token"


@pytest.mark.parametrize("dealer", [0, 3])
def test_a_fork_has_the_seats_of_its_version_though_some_were_dropped_since(api, dealer):
    seats = [{"open": True, "name": "Kept free"}, {"name": "A"}, {"open": True}, {"name": "B"}]
    host = api.create(seats=seats, dealer=dealer)
    seen = [host.view(), ok(host.join(seat=2, name="C"))["game"]]
    seen.append(ok(host.change_seat(1, name="D"))["game"])
    dealt = ok(host.deal(open_seats="drop"))
    ok(host.change_seat(2, bot="random"))
    for version, then in enumerate(seen):
        view = fork(host, at_version=version).view()
        assert (occupants(view), view["dealer"]) == (occupants(then), dealer)
    dropped = fork(host, at_version=3).view()
    assert (dropped["status"], dropped["dealer"]) == ("waiting", dealt["dealer"])

    forked = fork(host, at_version=4)
    assert (position(forked.view()), occupants(forked.view())) == (
        position(dealt),
        occupants(dealt),
    )
    assert [forked.seat(seat).view()["you"] for seat in range(3)] == [0, 1, 2]
    assert forked.play_hand()["winner"] == replay(forked.record()).winner


def test_a_fork_keeps_missed_turns_and_has_a_new_clock_and_no_labels(own_redis):
    clock = FakeClock()
    with in_process(clock, redis_url=own_redis.url) as api:
        seats = [{"user_id": "u"}, {}, {}, {}]
        host = api.create(seats=seats, tag="t", turn_seconds=10, setup={"hands": SUITS})
        for seconds in (11, 60):  # A time-out, and then a turn that is started again.
            clock.advance(seconds)
            host.view()
        before = ok(host.change_seat(3, away=True))["game"]
        clock.advance(5)
        forked = fork(host)
        view = forked.view()
        assert position(view) == position(before)
        assert view["turn_deadline"] > before["turn_deadline"]
        assert [(e["type"], e["timed_out"]) for e in forked.events()] == [
            ("dealt", False),
            ("played", True),
        ]
        assert not any(seat["away"] or seat["user_id"] or view["tag"] for seat in view["seats"])
        timed = api.create(seats=[{}, {}, {"open": True}], start_after_seconds=5)
        assert fork(timed).view()["start_deadline"] is None


def test_a_game_of_the_first_release_can_be_forked(api, redis_server):
    host = api.create(seats=[{"name": "A"}, {}, {}, {}], setup={"hands": SUITS, "moves": ["7D"]})
    before = host.view()
    ok(host.change_seat(0, name="A", bot="random"))
    store_in_format_1(redis_server, host.id)
    # That release did not store whom a seat change replaced.
    client, key = redis_server.client, f"sevens:{{{host.id}}}"
    game = decode_game(host.id, client.get(key))
    change = decode_event(game, 3, client.lindex(f"{key}:log", 2))
    change.replaced = None
    client.lset(f"{key}:log", 2, encode_event(game, change))
    view = fork(host, at_version=2).view()
    assert (position(view), occupants(view)) == (position(before), occupants(before))


def test_new_seats_take_a_fork_over_and_bots_then_move(api):
    host = api.create(setup={"hands": SUITS, "moves": ["7D", "7C"]})
    created = ok(host.send("/fork", seats=[{"bot": "heuristic"}] * 4))
    assert created["seat_tokens"] == [None] * 4
    assert replay(api.host_of(created).record()).winner == created["game"]["winner"] is not None
    one_open = [{}, {"open": True}, {}, {}]
    assert fork(host, at_version=0, seats=one_open).view()["seats"][1]["open"]
    for body, field in [
        ({"seats": one_open}, "seats.1.open"),
        ({"seats": [{}, {}]}, "seats"),
        ({"seats": [{"user_id": "u"}, {}, {}, {}]}, "seats.0.user_id"),
        ({"at_version": 4}, "at_version"),
    ]:
        assert fields_at_fault(host.send("/fork", **body)) == [field]


def test_only_the_host_forks_and_a_repeat_makes_no_second_fork(api):
    key = str(uuid4())
    host, other = api.create(key, setup={}), api.create()
    assert code(host.seat(0).send("/fork")) == "forbidden"
    assert code(host.spectator().send("/fork")) == "token_required"
    first = host.send("/fork", key=key)
    ok(host.move("7D"))
    again = host.send("/fork", key=key)
    assert (ok(again), again.headers["Idempotent-Replayed"]) == (ok(first), "true")
    assert first.headers["Location"] == api.host_of(ok(first)).path
    assert code(host.send("/fork", key=key, at_version=0)) == "idempotency_key_reused"
    assert fork(other, key=key).id != ok(first)["game"]["id"]


@pytest.mark.parametrize("players", [2, 4])
def test_a_hint_is_the_bots_move_from_the_seats_view(api, players):
    host = api.create(players=players, seed="hints", setup={})
    for _ in range(12):
        view = host.view()
        seat = host.seat(view["turn"])
        hint = {"version": view["version"], "move": bots.expert(seat.view())}
        assert ok(seat.get("/hint")) == ok(host.get("/hint", bot="expert")) == hint
        ok(seat.move(hint["move"], expected_version=hint["version"]))


def test_a_hint_does_not_depend_on_the_seed(api, other_api):
    """Each instance has a cache of its own."""
    moves = ["7D", "7C", "7H", "7S"]
    for _ in range(8):
        setup = {"hands": SUITS, "moves": moves}
        one, other = (each.create(setup=setup) for each in (api, other_api))
        for bot in ("heuristic", "random"):
            hint = ok(one.get("/hint", bot=bot))
            assert ok(other.get("/hint", bot=bot)) == hint
        moves.append(hint["move"])


def test_a_hint_is_for_the_seat_on_turn_during_a_hand(api):
    host = api.create()
    assert code(host.get("/hint")) == "no_hand_in_play"
    ok(host.deal(hands=SUITS))
    assert code(host.seat(1).get("/hint")) == "not_your_turn"
    assert code(host.spectator().get("/hint")) == "token_required"
    assert fields_at_fault(host.get("/hint", bot="oracle")) == ["bot"]
    host.play_hand()
    assert code(host.seat(1).get("/hint")) == "no_hand_in_play"
