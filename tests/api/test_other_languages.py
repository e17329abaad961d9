"""JSON and URLs as game engines and other languages' libraries write them."""

import json

import pytest

from sevens_engine import Match
from tests.harness.api import SPEC, code, first_legal, ok, validator
from tests.harness.sockets import Socket

OWN_TO_A_GAME = {"id", "seed", "seed_sha256", "dealer", "created_at", "expires_at"}


def options_of(api, body):
    game = ok(api.post("/v1/games", content=json.dumps(body)))["game"]
    return {name: value for name, value in game.items() if name not in OWN_TO_A_GAME}


def all_null(schema):
    """A body with null for each optional field, which the spec must allow."""
    declared = SPEC["components"]["schemas"][schema]
    assert "required" not in declared
    body = dict.fromkeys(declared["properties"])
    validator(f"#/components/schemas/{schema}").validate(body)
    return body


def test_an_empty_seed_is_a_random_one_but_the_engine_still_takes_it(api):
    first, second = (api.create(seed="", auto_deal=True) for _ in range(2))
    assert first.view()["seats"] != second.view()["seats"]
    assert first.spectator().view()["seed_sha256"]
    assert Match.new(4, seed="").seed == ""


@pytest.mark.parametrize(
    ("written", "plain"),
    [
        (None, {}),
        ([], {}),
        (all_null("NewGame"), {}),
        ({"players": 3, "seats": None, "rules": None}, {"players": 3}),
        ({"rules": all_null("HouseRules"), "seats": [all_null("NewSeat")] * 2}, {"players": 2}),
        ({"rules": [], "metadata": [], "seats": [[], []]}, {"players": 2}),
        ({"rules": {"leftover_points": "", "opening_card": ""}, "open_seats": ""}, {}),
        ({"seats": [{"bot": ""}, {"bot": "Expert"}]}, {"seats": [{}, {"bot": "expert"}]}),
        ({"rules": {"leftover_points": "PIPS"}}, {"rules": {"leftover_points": "pips"}}),
    ],
)
def test_a_creation_means_the_same_however_it_is_written(api, written, plain):
    assert options_of(api, written) == options_of(api, plain)


def test_null_is_unset_on_the_other_routes(api):
    host = api.create(seats=[{"open": True}, {}])
    assert ok(host.spectator().join(**all_null("JoinRequest")))["seat"] == 0
    assert ok(host.deal(**all_null("DealRequest")))["status"] == "playing"
    assert ok(api.post("/v1/quick-match", json=all_null("QuickMatchRequest")))["token"]
    assert code(host.move(None)) == code(host.move("")) == "invalid_request"


def test_in_a_seat_change_null_keeps_its_own_meaning_and_empty_text_changes_nothing(api):
    host = api.create(seats=[{}, {"name": "Bot", "bot": "random"}])
    for change, expected in [
        ({"bot": "", "open": None, "away": None, "new_token": None}, ("Bot", "random")),
        ({"bot": None, "name": None}, (None, None)),
    ]:
        seat = ok(host.change_seat(1, **change))["game"]["seats"][1]
        assert (seat["name"], seat["bot"]) == expected


def test_an_empty_table_is_an_object_or_a_list(api):
    host = api.create(auto_deal=True, rules={"voluntary_passes": 1})
    ok(host.move("7D"))
    assert ok(api.post(f"{host.path}/pass", json=[], headers=host.headers()))["moves"][1] == "pass"
    assert code(api.post(f"{host.path}/rematch", json=[], headers=host.headers())) == (
        "game_not_finished"
    )
    assert ok(api.post("/v1/moves", json={"moves": {}})) == {"results": []}


def test_positions_and_bulk_requests_are_read_in_the_same_ways(api):
    host = api.create(setup={"hands": None, "moves": {}})
    assert ok(host.get("/hint", bot="Heuristic"))["move"] == "7D"
    assert ok(host.send("/fork", at_version=None, seats=None))["game"]["status"] == "playing"
    assert ok(api.post("/v1/bulk/games", json={"games": {}})) == {"results": []}
    results = ok(api.post("/v1/bulk/games", json={"games": [[], {"seed": ""}]}))["results"]
    assert all(result["game"]["seed"] for result in results)


def test_a_whole_number_in_a_url_is_read_as_in_a_body(api):
    host = api.create(auto_deal=True)
    assert host.view(as_seat="1.0", after="0.0")["you"] == 1
    assert ok(host.get("/events", after="1.0", limit="1e1"))["next_after"] == 1
    assert ok(host.change_seat("1.0", name="East"))["seat"] == 1
    assert code(host.change_seat("1.5", name="East")) == "not_found"
    for wrong in ("1.5", "-1", "1e999", "nan", "1_0", "\u0661", "9" * 5000):
        assert code(host.get("/events", after=wrong)) == "invalid_request"


@pytest.mark.parametrize(
    ("body", "advice"),
    [
        ({"players": "3"}, "drop the quotes."),
        ({"rules": {"hands_to_win": "2.0"}}, "drop the quotes."),
        ({"auto_deal": "True"}, "drop the quotes."),
        ({"tag": 7}, "put it in quotes."),
        ({"players": "three"}, "from 2 to 6."),
    ],
)
def test_a_value_with_the_wrong_quotes_is_refused_with_advice(api, body, advice):
    assert api.post("/v1/games", json=body).json()["detail"].endswith(advice)


def test_a_last_slash_and_a_cache_buster_change_nothing(api):
    created = api.post("/v1/games/?_=123")
    host = api.host_of(ok(created))
    assert created.headers["Location"] == host.path
    assert ok(host.send("/deal/"))["status"] == "playing"
    assert ok(host.get("/", _=123, as_seat=1)) == host.view(as_seat=1)
    assert ok(host.get("/record/", _=123)) == host.record()
    for page in ("/docs/", "/healthz/", "/metrics/", "/openapi.json?_=123"):
        assert api.get(page).status_code == 200
    assert code(host.get(_as_seat=1)) == "invalid_request"


def test_the_socket_reads_its_messages_in_the_same_ways(api):
    host = api.create(seats=[{}, {"open": True}])
    with Socket(host) as socket:
        socket.send(type="Hello", token="", after=None)
        game = socket.receive()["game"]
        assert (game["you"], game["metadata"]) == (None, None)
    with Socket(host) as socket:
        socket.hello()
        socket.send(type="Deal", id="1", hands=None, open_seats="Random", expected_version=None)
        game = socket.receive()["game"]
        assert game["seats"][1]["bot"] == "random"
        move = first_legal(game)
        kind = {"type": "Pass"} if move == "pass" else {"type": "Play", "card": move}
        socket.send(**kind, id="2", seat=None, expected_version=float(game["version"]))
        assert socket.receive()["game"]["version"] > game["version"]
