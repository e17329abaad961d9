"""The Python client for an app: lists, tokens, quick match, and seats that are dropped or away."""

from uuid import uuid4

import pytest

from sevens_client import NotFound
from tests.harness.api import first_legal

OPEN = {"open": True}


@pytest.fixture
def label():
    return str(uuid4())


@pytest.fixture
def lobby(sevens):
    """People in seats 1, 3 and 4, of five."""
    return sevens.create_game(seats=[OPEN, {"name": "A"}, OPEN, {"name": "B"}, {"name": "C"}])


def test_a_list_pages_by_itself_as_it_is_read(app, app_proxy, label):
    made = [
        app.create_game(tag=label, seats=[{"user_id": f"{label}{n % 2}"}, {}]) for n in range(5)
    ]
    made[0].run(first_legal)

    def listed(**options):
        ids = [game.id for game in made]
        return sorted(ids.index(view["id"]) for view in app.list_games(page_size=2, **options))

    assert next(app.list_games(tag=label, page_size=2))["tag"] == label
    assert len(app_proxy.sent(r"games\?")) == 1
    assert listed(tag=label) == [0, 1, 2, 3, 4]
    assert listed(tag=label, finished=True) == [0]
    assert listed(user_id=f"{label}0", finished=False) == [2, 4]


def test_an_id_is_enough_to_act_for_anyone(app, app_proxy):
    game = app.create_game(seats=[{}, OPEN])
    guest = game.join(name="South", user_id="south")
    assert game.join(user_id="south").token == guest.token == game.seat(1).token
    assert app.get_tokens(game.id) == {"host_token": game.token, "seat_tokens": game.seat_tokens}

    host = app.host(game.id)
    assert host.seat(1).view() == guest.view()
    assert host.update_seat(0, user_id="north")["seats"][0]["user_id"] == "north"
    assert not any(request["api_key"] for request in app_proxy.sent("PATCH|/join"))
    with pytest.raises(NotFound):
        app.host("0" * 22)


def test_a_quick_match_seats_two_callers_though_a_reply_is_lost(app, app_proxy, label, pool):
    app_proxy.plan("lose_reply", on="quick-match")
    first = app.quick_match(queue=label, players=2, name="North", idempotency_key=label)
    again = app.quick_match(queue=label, players=2, name="North", idempotency_key=label)
    second = app.quick_match(queue=label, players=2, user_id="south")
    assert (again.token, first.you, second.you, second.id) == (first.token, 0, 1, first.id)
    views = pool.map(lambda seat: seat.run(first_legal), [first, second])
    assert [view["status"] for view in views] == ["finished"] * 2


def test_a_waiting_seat_follows_a_timed_start(sevens):
    game = sevens.create_game(seats=[OPEN, {}, {"bot": "random"}], start_after_seconds=1)
    seat = sevens.game(game.id, game.seat_tokens[1])
    assert seat.run(first_legal)["you"] == seat.you == 0


@pytest.mark.parametrize("learns_by", ["deal", "socket", "view", "seat's view", "events", "stream"])
def test_handles_follow_their_holders_when_seats_are_dropped(sevens, lobby, learns_by):
    tokens = [token for token in lobby.seat_tokens if token]
    seats = [lobby.seat(1), lobby.seat(3), lobby.seat(4)]
    if learns_by == "deal":
        lobby.deal(open_seats="drop")
    elif learns_by == "socket":
        with lobby.connect() as socket:
            socket.deal(open_seats="drop")
    else:
        sevens.handle(lobby.id, lobby.token).deal(open_seats="drop")
        {
            "view": lobby.view,
            "seat's view": seats[2].view,
            "events": lambda: list(lobby.events()),
            "stream": lambda: next(lobby.stream()),
        }[learns_by]()
    assert [seat.you for seat in seats] == [0, 1, 2]
    list(lobby.events())
    assert lobby.seat_tokens == [seat.token for seat in seats] == tokens
    assert [seat.view()["you"] for seat in (*seats, lobby.seat(1))] == [0, 1, 2, 1]


@pytest.mark.parametrize(("old", "new"), [(1, 0), (4, 2)])
def test_a_seat_with_no_token_of_its_own_follows_too(sevens, lobby, old, new):
    reader, mover = (sevens.game(lobby.id, lobby.token).seat(old) for _ in range(2))
    lobby.deal(open_seats="drop")
    while lobby.last_view["turn"] != new:
        lobby.move(first_legal(lobby.last_view))
    assert reader.view() == lobby.seat(new).view()
    assert mover.move(first_legal(lobby.last_view), idempotency_key="move")["you"] == new


def test_open_seats_go_to_bots(lobby):
    bots = [seat["bot"] for seat in lobby.deal(open_seats="random")["seats"]]
    assert bots == ["random", None, "random", None, None]


def test_a_seat_marks_another_away_and_stays_itself(sevens):
    game = sevens.create_game(seed=42, auto_deal=True, patience_seconds=1)
    waiting, absent = game.seat(3), game.seat(2)
    waiting.wait(timeout=1.1)
    assert waiting.update_seat(2, away=True)["moves"] == ["7D"]
    assert (waiting.you, waiting.token) == (3, game.seat_tokens[3])
    seat = absent.update_seat(2, away=False)["seats"][2]
    assert (seat["away"], seat["missed_turns"], absent.token) == (False, 1, game.seat_tokens[2])
