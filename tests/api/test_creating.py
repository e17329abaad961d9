import hashlib
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.harness.api import code, ok

THREE = '{"players":3}'


@pytest.mark.parametrize("content_type", [None, "application/x-www-form-urlencoded", "text/plain"])
@pytest.mark.parametrize(
    "body",
    [
        *(
            THREE.encode(name)
            for name in ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be")
        ),
        f"\ufeff{THREE}\r\n".encode("utf-16-be"),
        b'{"players":3.0}',
    ],
)
def test_a_body_is_json_however_it_was_saved_and_sent(api, body, content_type):
    headers = {"Content-Type": content_type} if content_type else {}
    assert len(ok(api.post("/v1/games", content=body, headers=headers))["game"]["seats"]) == 3


def test_a_chunked_body_is_read(api):
    created = ok(api.post("/v1/games", content=iter([b'{"play', b'ers":3}'])))
    assert len(created["game"]["seats"]) == 3


def test_no_body_at_all_is_a_game_of_four(either_api):
    response = either_api.post("/v1/games")
    game = response.json()["game"]
    assert (response.status_code, response.headers["Location"]) == (201, f"/v1/games/{game['id']}")
    assert (game["status"], game["version"], game["hand_number"]) == ("waiting", 0, 0)
    assert (len(game["seats"]), game["turn"], game["metadata"]) == (4, None, {})
    assert len({*response.json()["seat_tokens"], response.json()["host_token"]}) == 5


@pytest.mark.parametrize(
    ("body", "field"),
    [
        ('{"player":3}', "player"),
        ('{"players":7}', "players"),
        ('{"players":true}', "players"),
        ('{"players":"4"}', "players"),
        ('{"players":3.5}', "players"),
        ('{"players":1e999}', "players"),
        ('{"player":null}', "player"),
        ('{"players":""}', "players"),
        ('{"players":3,"seats":[{},{}]}', "players"),
        ('{"players":3,"seats":[{},{}]}', "seats"),
        ('{"seats":[{}]}', "seats"),
        ('{"seats":[{},7]}', "seats.1"),
        ('{"seats":[{},null]}', "seats.1"),
        ('{"seats":[{},{"bot":"clever"}]}', "seats.1.bot"),
        ('{"seats":[{},{"bot":"random","open":true}]}', "seats.1.open"),
        ('{"seats":[{"name":"\\u001b[2J"},{}]}', "seats.0.name"),
        ('{"seats":[{"name":"\\ud800"},{}]}', "seats.0.name"),
        ('{"players":3,"dealer":3}', "dealer"),
        ('{"auto_deal":"yes"}', "auto_deal"),
        ('{"auto_pass":true,"rules":{"voluntary_passes":1}}', "auto_pass"),
        ('{"rules":{"opening_card":"8D"}}', "rules.opening_card"),
        ('{"rules":{"leftover_points":["pips"]}}', "rules.leftover_points"),
        ('{"rules":{"jokers":2}}', "rules.jokers"),
        ('{"seed":"a\\u0000b"}', "seed"),
        ('{"seed":4.5}', "seed"),
        ('{"seed":true}', "seed"),
        ('{"turn_seconds":0}', "turn_seconds"),
        ('{"metadata":{"table":7}}', "metadata"),
        ('{"metadata":{"\\udc00":"x"}}', "metadata"),
        ('{"\\ud800\\u001b":1}', "??"),
        ('{"_schema":1}', "body"),
        ("[{}]", "body"),
        ("false", "body"),
        ('{"rules":""}', "rules"),
        ('{"seats":[]}', "seats"),
    ],
)
def test_a_wrong_value_is_a_422_that_names_its_field(api, body, field):
    response = api.post("/v1/games", content=body)
    assert (response.status_code, code(response)) == (422, "invalid_request")
    assert field in [error["field"] for error in response.json()["errors"]]
    assert f"{field}: " in response.json()["detail"]


@pytest.mark.parametrize(
    "body",
    [b'{"players":3,', b"[" * 100_000, b"players=3", b'{"players":NaN}', b"\xff\xff{", b"9" * 5000],
    ids=["cut off", "nested", "a form", "NaN", "not text", "long number"],
)
def test_what_is_not_json_is_a_400_that_a_browser_can_read(api, body):
    response = api.post("/v1/games", content=body, headers={"Origin": "https://example.com"})
    assert (response.status_code, code(response)) == (400, "malformed_json")
    assert response.headers["Content-Type"] == "application/problem+json"
    assert response.headers["Access-Control-Allow-Origin"] == "*"


def test_every_option_is_kept(either_api):
    options = {
        "rules": {
            "hands_to_win": 3,
            "leftover_points": "pips",
            "opening_card": "7S",
            "voluntary_passes": 2,
            "hands_to_play": None,
            "points_limit": None,
        },
        "seed": "Zoë 七",
        "dealer": 2,
        "auto_deal": True,
        "turn_seconds": 86_400,
        "metadata": {"table": "a\nb"},
    }
    seats = [{"name": "<b>北</b>"}, {"bot": "random"}, {"open": True}]
    host = either_api.create(seats=seats, **options)
    view = host.view()
    assert {name: view[name] for name in options} == options
    assert [(seat["name"], seat["bot"], seat["open"]) for seat in view["seats"]] == [
        ("<b>北</b>", None, False),
        (None, "random", False),
        (None, None, True),
    ]
    assert [token is None for token in host.seat_tokens] == [False, True, True]


def test_a_number_and_its_digits_are_one_seed(api):
    views = [api.create(seed=seed, auto_deal=True).view() for seed in (42, "42", 42.0)]
    assert {" ".join(view["seats"][0]["cards"]) for view in views} == {
        "2C 4C 5C 9C QC AD 4H 6H 9H QH 4S 8S QS"
    }


def test_games_created_in_the_same_instant_get_different_deals(api, other_api):
    with ThreadPoolExecutor(20) as pool:
        hosts = pool.map(lambda each: each.create(auto_deal=True), [api, other_api] * 20)
        assert len({tuple(host.view()["seats"][0]["cards"]) for host in hosts}) == 40


def test_anyone_can_check_a_random_shuffle_at_the_end(api):
    host = api.create()
    promised = host.spectator().view()
    assert promised["seed"] is None
    host.play_hand()
    seed = host.spectator().view()["seed"]
    assert hashlib.sha256(seed.encode()).hexdigest() == promised["seed_sha256"]


def test_a_table_of_bots_plays_its_match_inside_the_request(either_api):
    seats = [{"bot": "random"}, {"bot": "heuristic"}, {"bot": "expert"}]
    options = {"seats": seats, "auto_deal": True, "seed": "bots", "rules": {"hands_to_win": 3}}
    first, second = (either_api.create(**options).record() for _ in range(2))
    assert first["winner"] is not None
    assert first.pop("id") != second.pop("id")
    assert first == second
