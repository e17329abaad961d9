"""Starting with whoever came, and going on without whoever has left."""

from uuid import uuid4

import pytest

from sevens_engine import replay
from sevens_engine.shuffle import cut
from tests.harness.api import Api, code, first_legal, ok, parked
from tests.harness.in_process import FakeClock, in_process
from tests.harness.processes import Server, eventually
from tests.harness.sockets import Socket
from tests.harness.vectors import WORKED_DEAL

OPEN, BOT = {"open": True}, {"bot": "random"}


@pytest.fixture
def clock():
    return FakeClock()


@pytest.fixture
def timed_api(clock, tmp_path):
    with in_process(clock, data_dir=tmp_path) as api:
        yield api


def own_cards(view):
    return [seat["seat"] for seat in view["seats"] if seat["cards"] is not None]


def test_dropped_seats_close_up_and_each_token_follows_its_holder(either_api):
    seats = [OPEN, {"name": "North"}, OPEN, BOT, {"name": "West"}]
    host = either_api.create(seats=seats, dealer=4)
    view = ok(host.deal(open_seats="drop"))
    assert [seat["name"] for seat in view["seats"]] == ["North", None, "West"]
    assert (view["dealer"], view["status"]) == (2, "playing")
    assert [(e["type"], e["dropped"]) for e in host.events()[:2]] == [
        ("seats_dropped", [0, 2]),
        ("dealt", None),
    ]
    for old, new in ((1, 0), (4, 2)):
        seen = host.seat(old).view()
        assert (seen["you"], own_cards(seen)) == (new, [new])
    assert replay(host.play_hand() and host.record()).players == 3
    assert ok(host.seat(4).rematch())["game"]["you"] == 2


def test_a_dropped_dealer_is_cut_for_again(api):
    host = api.create(seats=[OPEN, {}, {}, {}], dealer=0, seed="cut")
    assert ok(host.deal(open_seats="drop"))["dealer"] == cut("cut", 3)


def test_a_new_token_after_a_drop_is_no_other_holders(api):
    host = api.create(seats=[OPEN, {}, {}])
    ok(host.deal(open_seats="drop"))
    token = ok(host.change_seat(1, new_token=True))["token"]
    assert (host.holding(token).view()["you"], host.seat(1).view()["you"]) == (1, 0)
    assert code(host.seat(2).get()) == "invalid_token"


def test_waits_sockets_and_repeats_find_their_holder_after_a_drop(api, other_api):
    created_key, join_key = str(uuid4()), str(uuid4())
    options = {"seats": [OPEN, {}, OPEN, {}]}
    host = api.create(created_key, **options)
    joined = ok(host.spectator().join(seat=2, key=join_key))
    ok(host.seat(3).change_seat(3, key="rename", name="West"))
    far, version = host.through(other_api), host.view()["version"]
    waits = [
        parked(other_api, lambda: far.seat(1).view(wait=30, after=version)),
        parked(other_api, lambda: far.seat(1).view(wait=30, after=version, as_seat=1)),
        parked(other_api, lambda: far.view(wait=30, after=version, as_seat=1)),
    ]
    with Socket(far.seat(1)) as socket:
        socket.hello()
        ok(host.deal(open_seats="drop"))
        views = [socket.receive()["game"], *(wait.result(10) for wait in waits)]
    assert [(view["you"], own_cards(view)) for view in views] == [(0, [0])] * 4

    again = ok(host.spectator().join(seat=2, key=join_key))
    assert (again["seat"], again["token"], own_cards(again["game"])) == (1, joined["token"], [1])
    renamed = ok(host.seat(3).change_seat(3, key="rename", name="West"))
    assert (renamed["seat"], renamed["token"]) == (2, host.seat_tokens[3])
    tokens = api.create(created_key, **options).seat_tokens
    assert tokens == [host.seat_tokens[1], None, host.seat_tokens[3]]


def test_open_seats_can_be_given_to_a_bot_but_dropped_only_before_the_first_deal(api):
    host = api.create(seats=[{}, {}, OPEN], rules={"hands_to_win": 2})
    assert ok(host.deal(open_seats="expert"))["seats"][2]["bot"] == "expert"
    host.play_hand()
    ok(host.change_seat(2, open=True))
    assert code(host.deal(open_seats="drop")) == "seats_open"
    assert ok(host.deal(open_seats="random"))["hand_number"] == 2


@pytest.mark.parametrize(
    ("seats", "deal", "refusal"),
    [
        ([{}, OPEN], {"open_seats": "drop"}, "seats_open"),
        ([BOT, BOT, OPEN], {"open_seats": "drop"}, "seats_open"),
        ([OPEN, OPEN], {"open_seats": "random"}, "seats_open"),
        ([{}, {}, {}, OPEN], {"open_seats": "drop", "hands": WORKED_DEAL}, "misdeal"),
        ([{}, {}, OPEN], {"open_seats": "random", "hands": WORKED_DEAL}, "misdeal"),
    ],
)
def test_a_start_that_is_refused_changes_no_seat(api, seats, deal, refusal):
    host = api.create(seats=seats)
    assert (code(host.deal(**deal)), host.view()["version"]) == (refusal, 0)


def test_a_timed_start_happens_with_nobody_looking(own_store):
    with Server(**own_store) as server, Api(server.url) as api:
        moves = api.metric("sevens_moves_total")
        host = api.create(
            seats=[{}, OPEN], start_after_seconds=1, open_seats="random", seed=1, dealer=0
        )
        assert host.view()["start_deadline"]
        ok(host.change_seat(0, away=True))
        ok(host.change_seat(0, away=False))
        eventually(lambda: api.metric("sevens_moves_total") > moves)
        assert (host.view()["status"], host.view()["start_deadline"]) == ("playing", None)


def test_a_timed_start_waits_for_one_more_player(timed_api, clock):
    host = timed_api.create(seats=[OPEN, OPEN, {}, OPEN], start_after_seconds=10)
    clock.advance(100)
    assert host.view()["status"] == "waiting"
    joined = ok(host.spectator().join(seat=3))
    assert (joined["seat"], own_cards(joined["game"]), len(joined["game"]["seats"])) == (1, [1], 2)
    host.play_hand()
    assert ok(host.rematch())["game"]["start_deadline"] is None


def test_an_away_seat_is_played_at_once_and_can_be_taken_back(either_api):
    host = either_api.create()
    ok(host.deal(hands=WORKED_DEAL))
    away = ok(host.seat(0).change_seat(0, away=True))
    assert (away["token"], away["game"]["moves"]) == (host.seat_tokens[0], ["7D"])
    assert host.events()[-1]["timed_out"]
    back = ok(host.seat(0).change_seat(0, away=False))["game"]["seats"][0]
    assert (back["away"], back["missed_turns"]) == (False, 1)
    host.play_hand()
    assert [seat["missed_turns"] for seat in host.record()["seats"]] == [1, 0, 0, 0]


def test_only_a_persons_seat_can_be_away_and_a_new_holder_is_not(api):
    host = api.create(seats=[{}, {}, BOT])
    assert code(host.change_seat(2, away=True)) == "invalid_request"
    ok(host.change_seat(0, away=True))
    assert ok(host.change_seat(0, new_token=True))["game"]["seats"][0]["away"]
    assert not ok(host.change_seat(0, open=True))["game"]["seats"][0]["away"]


def test_play_pauses_while_every_person_is_away(timed_api, clock):
    host = timed_api.create(
        seats=[{}, BOT], turn_seconds=10, auto_deal=True, rules={"hands_to_win": 3}
    )
    paused = ok(host.seat(0).change_seat(0, away=True))["game"]
    clock.advance(1000)
    assert (host.view()["version"], paused["turn"], paused["turn_deadline"]) == (
        paused["version"],
        0,
        None,
    )
    back = ok(host.seat(0).change_seat(0, away=False))["game"]
    assert (back["moves"], back["turn_deadline"] is None) == (paused["moves"], False)

    waiting = timed_api.create(seats=[{}, OPEN], auto_deal=True)
    ok(waiting.change_seat(0, away=True))
    assert ok(waiting.change_seat(1, bot="random"))["game"]["status"] == "waiting"
    assert ok(waiting.change_seat(0, away=False))["game"]["status"] == "playing"


def test_a_hosts_rematch_keeps_a_seat_away_until_it_calls_the_rematch(api):
    host = api.create(players=3)
    ok(host.change_seat(1, away=True))
    ok(host.change_seat(2, away=True))
    host.play_hand()

    def away_after(caller):
        return [each["away"] for each in ok(caller.rematch())["game"]["seats"]]

    assert away_after(host) == [False, True, True]
    assert away_after(host.seat(1)) == [False, False, True]
    assert away_after(host.seat(2)) == [False, False, False]


def test_after_its_patience_any_seat_may_mark_the_seat_on_turn_away(timed_api, clock):
    host = timed_api.create(patience_seconds=30)
    deadline = ok(host.deal(hands=WORKED_DEAL))["patience_deadline"]
    clock.advance(29)
    assert code(host.seat(2).change_seat(0, away=True)) == "forbidden"
    assert ok(host.seat(0).change_seat(0, name="Slow"))["game"]["patience_deadline"] == deadline
    clock.advance(1)
    for seat, change in (
        (1, {"away": True}),
        (0, {"away": False}),
        (0, {"away": True, "name": "x"}),
    ):
        assert code(host.seat(2).change_seat(seat, **change)) == "forbidden"
    for _ in range(2):
        marked = ok(host.seat(2).change_seat(0, away=True, key="k"))
        assert (marked["seat"], marked["token"]) == (2, host.seat_tokens[2])
        assert (marked["game"]["moves"], own_cards(marked["game"])) == (["7D"], [2])


def test_marking_a_seat_that_is_already_away_gives_no_token_of_its(timed_api, clock):
    host = timed_api.create(players=2, patience_seconds=1, auto_deal=True)
    for seat in range(2):
        ok(host.change_seat(seat, away=True))
    clock.advance(2)
    turn = host.view()["turn"]
    assert (
        ok(host.seat(1 - turn).change_seat(turn, away=True))["token"] == host.seat_tokens[1 - turn]
    )


def test_after_its_patience_any_seat_may_start_without_the_open_seats(timed_api, clock):
    patient, plain = (
        timed_api.create(seats=[{}, OPEN, OPEN], **more) for more in ({"patience_seconds": 30}, {})
    )
    deadline = patient.view()["patience_deadline"]
    clock.advance(29)
    assert ok(patient.spectator().join())["game"]["patience_deadline"] == deadline
    assert code(patient.seat(0).deal(open_seats="drop")) == "forbidden"
    clock.advance(1)
    assert len(ok(patient.seat(0).deal(open_seats="drop"))["seats"]) == 2
    assert code(plain.seat(0).deal(open_seats="random")) == "forbidden"
    assert plain.view()["patience_deadline"] is None


def test_a_seat_that_uses_up_its_changes_affects_nobody_else(timed_api):
    host = timed_api.create(seats=[{}, {}, OPEN])
    noisy = host.seat(0)
    for _ in range(200):
        ok(noisy.change_seat(0))
    assert code(noisy.change_seat(0, name="x")) == "too_many_changes"
    ok(host.spectator().join())
    ok(host.seat(1).change_seat(1, name="East"))
    for change in ({"away": True}, {"away": False}, {"bot": "random"}):
        ok(noisy.change_seat(0, **change))
    token = ok(host.change_seat(0, bot=None))["token"]
    ok(host.holding(token).change_seat(0, name="A new holder"))
    assert first_legal(ok(host.deal()))


def test_joins_share_one_allowance(timed_api):
    host = timed_api.create(seats=[{}, OPEN])
    for _ in range(200):
        ok(host.holding(ok(host.spectator().join())["token"]).change_seat(1, open=True))
    assert code(host.spectator().join()) == "too_many_changes"
    ok(host.change_seat(1, bot="random"))
