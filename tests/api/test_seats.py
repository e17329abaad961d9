import pytest

from tests.harness.api import code, ok


def test_strangers_take_the_open_seats_and_then_the_deal_can_come(either_api):
    host = either_api.create(seats=[{}, {"open": True}, {"open": True, "name": "South"}])
    stranger = host.spectator()
    assert code(host.deal()) == "seats_open"
    assert code(stranger.join(seat=0)) == "seat_taken"
    assert code(stranger.join(seat=3)) == "invalid_request"
    assert ok(stranger.join(seat=2))["game"]["seats"][2]["name"] == "South"
    joined = ok(stranger.join(name="East"))
    assert (joined["seat"], joined["game"]["you"], joined["game"]["seed"]) == (1, 1, None)
    assert code(stranger.join()) == "table_full"
    assert len(ok(host.holding(joined["token"]).deal())["seats"][1]["cards"]) in (17, 18)
    changed = host.events()[1]
    assert (changed["type"], changed["seat"]) == ("seat_changed", 1)
    assert changed["occupant"] == {"name": "East", "bot": None, "open": False}


def test_renaming_keeps_the_token(api):
    host = api.create()
    renamed = ok(host.seat(1).change_seat(1, name="East"))
    assert (renamed["token"], renamed["game"]["you"]) == (host.seat_tokens[1], 1)
    assert host.seat(1).view()["seats"][1]["name"] == "East"


def test_a_token_is_dead_once_its_seat_changes_hands(either_api):
    host = either_api.create(seats=[{"name": "North"}, {}])
    left = ok(host.seat(0).change_seat(0, open=True))
    assert (left["token"], left["game"]["you"], left["game"]["seats"][0]["name"]) == (None,) * 3
    assert code(host.seat(0).get()) == "invalid_token"
    second = ok(host.spectator().join())["token"]
    third = ok(host.change_seat(0, new_token=True))["token"]
    assert code(host.seat(0).get()) == code(host.holding(second).get()) == "invalid_token"
    assert host.holding(third).view()["you"] == 0


def test_during_a_hand_a_player_leaves_to_a_bot_and_can_be_handed_back(api):
    host = api.create(auto_deal=True)
    turn = host.view()["turn"]
    assert code(host.change_seat(turn, open=True)) == "hand_in_play"
    left = ok(host.seat(turn).change_seat(turn, bot="heuristic"))
    assert (left["game"]["moves"], left["game"]["seats"][turn]["cards"]) == (["7D"], None)
    token = ok(host.change_seat(turn, bot=None))["token"]
    assert len(host.holding(token).view()["seats"][turn]["cards"]) == 12
    assert code(host.seat(turn).get()) == "invalid_token"


def test_the_host_fills_an_open_seat_with_a_bot_or_takes_it(api):
    host = api.create(seats=[{"open": True}, {"open": True}], auto_deal=True)
    assert ok(host.change_seat(0, open=False))["token"]
    filled = ok(host.change_seat(1, bot="random"))
    assert (filled["token"], filled["game"]["status"]) == (None, "playing")


def test_with_a_version_the_host_does_not_evict_a_player_who_has_just_joined(api):
    host = api.create(seats=[{}, {"open": True}])
    ok(host.spectator().join(expected_version=0))
    assert code(host.change_seat(1, bot="random", expected_version=0)) == "stale_version"
    assert ok(host.change_seat(1, bot="random", expected_version=1))["token"] is None


def test_a_seat_that_is_not_at_the_table_is_not_found(api):
    host = api.create()
    for seat in (4, 9, -1, "x", "9" * 5000):
        assert code(host.change_seat(seat, name="x")) == "not_found"


def test_a_rematch_is_one_game_with_the_same_table(either_api):
    seats = [{"name": "North"}, {"bot": "random"}, {}]
    host = either_api.create(
        seats=seats, seed="first", dealer=2, metadata={"a": "b"}, auto_pass=True
    )
    assert code(host.rematch()) == "game_not_finished"
    token = ok(host.change_seat(2, new_token=True))["token"]
    ended = host.play_hand()

    by_seat, by_host = ok(host.holding(token).rematch()), ok(host.rematch())
    game = by_host["game"]
    assert by_seat["game"]["id"] == game["id"] == host.spectator().view()["next_game_id"]
    assert (by_seat["game"]["you"], by_seat["game"]["seed"], game["you"]) == (2, None, None)
    assert (game["dealer"], game["version"], len(game["seed"])) == (0, 0, 32)
    for same in ("rules", "metadata", "auto_pass"):
        assert game[same] == ended[same]
    assert [(seat["name"], seat["bot"]) for seat in game["seats"]] == [
        (seat["name"], seat["bot"]) for seat in ended["seats"]
    ]
    assert host.events()[-1]["type"] == "rematched"

    host.path = f"/v1/games/{game['id']}"
    assert code(host.get()) == "invalid_token"


def test_a_rematch_never_hands_out_a_later_holders_token(api):
    host = api.create()
    host.play_hand()
    again = ok(host.rematch())
    headers = {"Authorization": f"Bearer {again['token']}"}
    ok(api.patch(f"/v1/games/{again['game']['id']}/seats/0", json={"open": True}, headers=headers))
    assert code(host.seat(0).rematch()) == "seat_taken"
    renewed = host.holding(ok(host.change_seat(0, new_token=True))["token"])
    assert code(renewed.rematch()) == "seat_taken"


@pytest.mark.parametrize(
    ("count", "said"),
    [(0, "No seat is open."), (1, "Seat 2 is open."), (3, "Seats 2, 3 and 4 are open.")],
)
def test_a_refused_join_says_which_seats_are_open(api, count, said):
    host = api.create(seats=[{}, {}, *[{"open": True}] * count])
    assert host.holding(None).join(seat=0).json()["detail"] == f"Seat 0 is taken. {said}"
