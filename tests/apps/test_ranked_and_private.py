"""Ranked games, private games and forks."""

from uuid import uuid4

from tests.harness.api import code, first_legal, ok
from tests.harness.in_process import FakeClock, in_process
from tests.harness.sockets import Socket

OPEN = {"open": True}


def test_a_ranked_seat_may_only_play(deployment):
    host = deployment.chat.create(seats=[{}, {}, OPEN], leaderboard="spring", patience_seconds=1)
    me = host.seat(0)
    assert (host.view()["ranked"], host.view()["leaderboard"]) == (True, "spring")
    assert me.view()["leaderboard"] is None
    assert code(host.spectator().join()) == "token_required"
    assert code(me.join()) == code(me.deal(open_seats="drop")) == "forbidden"
    assert code(me.change_seat(0, name="South")) == "forbidden"
    ok(host.seat(1).change_seat(1, open=True))
    for _ in range(2):
        ok(host.join())
    ok(me.deal())
    ok(host.get("/hint"))
    for refused in (
        me.get("/hint"),
        me.change_seat(0, bot="expert"),
        me.change_seat(0, away=True),
        me.change_seat(1, away=True),
    ):
        assert code(refused) == "forbidden"
    fork = ok(host.send("/fork"))["game"]
    assert (fork["ranked"], fork["leaderboard"]) == (False, None)
    ok(me.resign())
    host.play_hand()
    assert ok(host.rematch())["game"]["leaderboard"] == "spring"


def test_a_leaderboard_is_for_an_apps_ranked_games(deployment):
    for path in ("/v1/games", "/v1/quick-match"):
        wanted = {"leaderboard": "spring"}
        assert code(deployment.plain_key.post(path, json=wanted)) == "forbidden"
        assert (
            code(deployment.chat.post(path, json=wanted | {"ranked": False})) == "invalid_request"
        )


def test_three_time_outs_in_a_row_are_a_resignation(tmp_path):
    with in_process(clock := FakeClock(), data_dir=tmp_path) as api:
        host = api.create(players=2, ranked=True, auto_deal=True, turn_seconds=60)
        slow = host.view()["turn"]
        for is_in_time in (False, False, True, False, False, False):
            assert host.view()["turn"] == slow
            if is_in_time:
                ok(host.seat(slow).move(first_legal(host.view())))
            else:
                clock.advance(60)
            if (view := host.view())["status"] == "playing":
                ok(host.move(first_legal(view)))
        assert (view["winner"], view["ended_by"]) == (1 - slow, "resignation")


def test_a_private_game_is_read_with_a_token_or_its_apps_key(deployment):
    host = deployment.chat.create(seats=[{"user_id": "u1"}, OPEN], private=True, tag="room")
    for api in (deployment.anonymous, deployment.other_app, deployment.plain_key):
        stranger = host.spectator().through(api)
        for route in ("", "/events", "/stream", "/record", "/text"):
            assert code(stranger.get(route)) == "token_required"
        assert code(stranger.join()) == "token_required"
        [result] = ok(api.post("/v1/bulk/records", json={"game_ids": [host.id]}))["results"]
        assert result["error"]["code"] == "token_required"
    with Socket(host.spectator()) as socket:
        socket.send(type="hello")
        assert socket.ending() == ("token_required", 4401)

    app = host.spectator()
    assert app.view() == ok(deployment.chat.get("/v1/games", params={"limit": 1}))["games"][0]
    assert (app.view()["tag"], app.view()["seats"][0]["cards"]) == ("room", None)
    assert app.record() == host.seat(0).through(deployment.anonymous).record()
    ok(host.join())


def test_a_fork_of_a_game_in_play_shows_a_stranger_nothing(deployment):
    api, bots = deployment.plain_key, [{"bot": "random"}] * 4
    host = api.create(auto_deal=True)
    fork = api.host_of(ok(host.send("/fork", seats=bots)))
    assert code(fork.spectator().get("/record")) == "token_required"
    assert ok(fork.send("/fork"))["game"]["private"]
    assert not ok(host.send("/fork", private=False))["game"]["private"]
    host.play_hand()
    assert not ok(host.send("/fork", at_version=1))["game"]["private"]


def test_a_quick_match_that_needed_a_key_is_not_joined_by_its_id(deployment):
    for api in (deployment.chat, deployment.plain_key):
        seated = ok(api.post("/v1/quick-match", json={"queue": str(uuid4()), "players": 2}))
        path = f"/v1/games/{seated['game']['id']}/join"
        for headers in ({}, {"Authorization": f"Bearer {seated['token']}"}):
            assert code(deployment.anonymous.post(path, headers=headers)) == "forbidden"


def test_every_way_to_a_new_game_has_the_options(deployment):
    api = deployment.chat
    options = {"private": True, "ranked": True, "absence_seconds": 600, "auto_pass": True}
    bulk = ok(api.post("/v1/bulk/games", json={"games": [{"players": 2} | options]}))
    host = api.host_of(bulk["results"][0])
    ok(host.deal())
    ok(host.resign(seat=0))
    quick = ok(api.post("/v1/quick-match", json={"queue": str(uuid4())} | options))
    for view in (host.view(), ok(host.seat(0).rematch())["game"], quick["game"]):
        assert view.items() >= options.items()
    assert ok(host.send("/fork"))["game"].items() >= (options | {"ranked": False}).items()
