"""The Python client when all goes well."""

import asyncio
import re
from concurrent.futures import ThreadPoolExecutor

import numpy
import pytest

from sevens_client import AsyncSevens, Conflict, Forbidden, NotFound, Sevens, Unauthorized
from sevens_engine import bots, replay
from tests.harness.api import SPEC, first_legal


def test_a_script_deals_plays_and_passes(sevens):
    game = sevens.create_game(seed=42)
    opener, next_seat = game.seat(2), game.seat(3)
    assert game.deal()["turn"] == 2
    assert opener.legal_moves() == {"version": 1, "turn": 2, "cards": ["7D"], "can_pass": False}
    assert opener.play("7d")["layout"]["diamonds"] == ["7D"]
    assert next_seat.pass_turn()["moves"] == ["7D", "pass"]
    assert [event["type"] for event in game.events()] == ["dealt", "played", "passed"]


def test_a_view_is_the_apis_own_answer(game, api):
    headers = {"Authorization": f"Bearer {game.seat_tokens[1]}"}
    expected = api.get(f"/v1/games/{game.id}", headers=headers).json()
    assert game.seat(1).view() == game.view(as_seat=1) == expected


def test_a_token_decides_who_a_handle_is(sevens, game):
    def hands_seen(token):
        return [bool(seat["cards"]) for seat in sevens.game(game.id, token).view()["seats"]]

    assert hands_seen(game.token) == [True] * 4
    assert hands_seen(game.seat_tokens[1]) == [False, True, False, False]
    assert hands_seen(None) == [False] * 4


def test_the_host_can_stack_a_deal(sevens, game):
    hands = [seat["cards"] for seat in game.view()["seats"]][::-1]
    assert [seat["cards"] for seat in sevens.create_game().deal(hands)["seats"]] == hands


def test_a_bot_from_the_arena_plays_a_seat_with_one_request_a_move(sevens, proxy):
    game = sevens.create_game(seats=[{}, {"bot": "random"}], seed=1, auto_deal=True)
    view = game.seat(0).run(bots.heuristic)
    assert replay(game.record()).winner == view["winner"] is not None
    own_moves = view["moves"][view["opener"] :: 2]
    assert len(proxy.sent("/play|/pass")) == len(own_moves)
    assert len(proxy.log) == len(own_moves) + 3


def test_on_the_hosts_handle_a_bot_sees_one_seat_at_a_time(game):
    def bot(view):
        assert [seat["seat"] for seat in view["seats"] if seat["cards"]] == [view["you"]]
        return first_legal(view)

    assert game.run(bot)["status"] == "finished"


@pytest.mark.parametrize("auto_deal", [True, False])
def test_remote_bots_finish_a_match_with_no_busy_loop(sevens, proxy, auto_deal):
    seats = [{"open": True}] * 3
    game = sevens.create_game(seats=seats, rules={"hands_to_win": 2}, seed=3, auto_deal=auto_deal)
    with ThreadPoolExecutor() as pool:
        views = list(pool.map(lambda _: sevens.join(game.id).run(first_legal), seats))
    requests = len(proxy.log)
    assert sorted(view["you"] for view in views) == [0, 1, 2]
    assert {view["winner"] for view in views} == {replay(game.record()).winner}
    assert requests < game.view()["version"] + 40


def test_a_bot_plays_a_match_on_points_to_its_last_hand(sevens):
    rules = {"leftover_points": "pips", "hands_to_play": 2}
    game = sevens.create_game(seats=[{}, {"bot": "random"}], rules=rules)
    view, record = game.seat(0).run(first_legal), game.record()
    assert (view["hand_number"], view["rules"]["points_limit"]) == (2, None)
    assert (record["format"], record["id"], replay(record).winner) == (2, game.id, view["winner"])


def test_a_bot_that_outthinks_the_clock_plays_on(sevens):
    game = sevens.create_game(seats=[{}, {"bot": "random"}], seed=1, turn_seconds=1)
    spectator, slept = sevens.game(game.id), []

    def slow_at_first(view):
        if not slept:
            with Sevens(sevens.url) as other:
                slept.append(other.game(game.id).wait(after=view["version"]))
        return first_legal(view)

    assert game.seat(0).run(slow_at_first)["status"] == "finished"
    assert any(event["timed_out"] for event in spectator.events())


def test_a_bots_mistake_stops_the_run(game):
    with pytest.raises(Conflict, match="must_play"):
        game.seat(2).run(lambda view: "pass")
    with pytest.raises(TypeError, match='a card or "pass", not None'):
        game.seat(2).run(lambda view: None)


def test_a_spectator_cannot_run_a_bot(sevens, game):
    with pytest.raises(Unauthorized, match="token_required"):
        sevens.game(game.id).run(first_legal)


def test_async_bots_share_one_loop(server):
    async def bot(view):
        await asyncio.sleep(0)
        return first_legal(view)

    async def play():
        async with AsyncSevens(server.url) as sevens:
            game = await sevens.create_game(seed=42)
            return await asyncio.gather(*(game.seat(seat).run(bot) for seat in range(4)))

    assert {view["status"] for view in asyncio.run(play())} == {"finished"}


def test_an_async_bot_plays_through_the_sync_client_even_inside_a_loop(server):
    loops = set()

    async def bot(view):
        loops.add(asyncio.get_running_loop())
        await asyncio.sleep(0)
        return first_legal(view)

    async def leaves(view):
        raise SystemExit(3)

    async def as_in_a_notebook():
        return game.run(bot)

    with Sevens(server.url) as sevens:
        game = sevens.create_game(players=2)
        with pytest.raises(SystemExit):
            game.run(leaves)
        assert asyncio.run(as_in_a_notebook())["status"] == "finished"
    assert len(loops) == 1


def test_numpy_values_go_wherever_pythons_do(connect, server):
    one, two = numpy.int64(1), numpy.int32(2)
    sevens = connect(server.url, timeout=numpy.float32(60))
    options = {"seed": numpy.int64(42), "auto_deal": numpy.True_, "rules": {"hands_to_win": one}}
    game = sevens.create_game(**options)
    [(made, _)] = sevens.create_games([options])
    twin = sevens.handle(made.id, made.token)
    moves = numpy.array(["7D", "pass"])
    assert sevens.create_game(seed=42, setup={"moves": moves}).last_view["moves"] == [*moves]
    assert twin.view(as_seat=two)["turn"] == game.wait(timeout=numpy.float32(1))["turn"] == 2
    game.play(numpy.str_("7D"), seat=two, expected_version=one, wait=numpy.float32(1))
    with twin.connect(after=one) as socket:
        assert socket.play("7D", seat=two, idempotency_key=one)["moves"] == game.last_view["moves"]
    assert game.update_seat(two, name="East")["seats"][2]["name"] == "East"
    assert game.fork(at_version=one).last_view["moves"] == []
    assert [event["seq"] for event in game.events(after=two)] == [3]


def test_a_value_that_json_lacks_is_named(sevens):
    with pytest.raises(TypeError, match="A set cannot be sent"):
        sevens.create_game(metadata={"tags": {"a"}})


def test_a_seat_renames_itself_leaves_and_is_handed_back(game):
    seat = game.seat(1)
    assert seat.update_seat(1, name="East")["seats"][1]["name"] == "East"
    assert seat.token == game.seat_tokens[1]
    with pytest.raises(Forbidden):
        seat.update_seat(0, name="North")

    seat.update_seat(1, bot="random")
    assert (seat.token, seat.you, seat.view()["you"]) == (None, None, None)
    game.update_seat(1, bot=None)
    assert game.seat(1).view()["you"] == 1


def test_a_rematch_gives_everyone_their_own_place(sevens):
    game = sevens.create_game(seats=[{}, {}, {"open": True}], seed=1)
    guest = sevens.join(game.id, name="Guest", seat=2)
    game.seat(1).update_seat(1, bot="random")
    game.run(first_legal)

    again = game.rematch()
    assert again.id == guest.rematch().id == game.view()["next_game_id"]
    assert (guest.rematch().you, again.seat(0).view()["you"]) == (2, 0)
    with pytest.raises(LookupError, match=r"no token for seat 1, only for seats \[0\]"):
        again.seat(1)


def test_a_deleted_game_is_not_found(game):
    game.delete()
    with pytest.raises(NotFound, match="game_not_found"):
        game.view()


def test_events_come_page_after_page(sevens):
    seats = [{"bot": "random"}] * 4
    game = sevens.create_game(seats=seats, rules={"hands_to_win": 3}, seed=1, auto_deal=True)
    assert game.version > 200
    assert [event["seq"] for event in game.events(after=5)] == [*range(6, game.version + 1)]


def test_the_client_reaches_every_route_of_the_api(sevens, game, proxy, app, app_proxy):
    app.get_tokens(app.quick_match().id), next(app.list_games())
    list(app.list_results()), list(app.get_leaderboard("spring")), app.get_stats("u1")
    app.erase_user("nobody")
    with pytest.raises(NotFound):
        app.get_result(game.id)
    proxy.log += app_proxy.log
    game.legal_moves()
    sevens.make_moves({game: "7D"})
    game.run(first_legal)
    list(game.events()), list(game.stream()), game.record()
    game.fork(at_version=1).hint(), sevens.create_games([{}]), sevens.get_records([game.id])
    game.text(), sevens.create_game(auto_deal=True).resign(seat=0)
    again = game.rematch()
    again.update_seat(0, name="North")
    sevens.join(sevens.create_game(seats=[{}, {"open": True}]).id)
    sevens.create_game().deal()
    again.delete()

    routes = [
        method.upper() + " " + re.sub(r"\{\w+\}", "[^/?]+", path) + r"(\?|$)"
        for path, operations in SPEC["paths"].items()
        for method in operations.keys() - {"parameters"}
        if path.startswith("/v1/")
    ]
    assert [route for route in routes if not proxy.sent(route)] == []
