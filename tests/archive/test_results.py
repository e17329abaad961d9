"""Results, totals and leaderboards, on both kinds of archive."""

import random
from uuid import uuid4

import pytest

from sevens_engine import Match, Occupant, replay
from sevens_engine.cards import move_names
from sevens_engine.table import Table
from tests.archive.recount import check_archive
from tests.archive.sites import BOTS, App, serving
from tests.harness.api import code, ok
from tests.harness.processes import eventually

AWKWARD = [
    "'; DROP TABLE sevens_users; --",
    "%",
    "a_b",
    " a ",
    "A",
    "é",
    "e\u0301",
    "🂡\n\\",
    "null",
]


def people(result, *fields):
    return [tuple(map(player.get, fields)) for player in result["players"]]


def test_a_result_says_who_played_and_comes_with_the_record(site, label):
    host = site.chat.table("north", "south", tag=label, metadata={"room": "9"})
    ended = host.play_hand()
    archived = site.chat.archived(host)
    result = archived["result"]
    assert result == {
        "seq": result["seq"],
        "game_id": host.id,
        "finished_at": host.events()[-1]["at"],
        **{name: ended[name] for name in ("tag", "leaderboard", "metadata", "rules", "winner")},
        **{name: ended[name] for name in ("created_at", "ended_by")},
        "players": [
            {name: seat[name] for name in ("seat", "user_id", "name", "bot", "hands_won", "points")}
            | {"won": seat["seat"] == ended["winner"], "left": False, "missed_turns": 0}
            for seat in ended["seats"]
        ],
    }
    assert archived["record"] == host.record()
    assert site.chat.results(tag=label) == [result]
    [sent] = eventually(lambda: site.receiver.results_of(host.id))
    assert sent == result | {"seq": None}

    ok(host.rematch())
    ok(host.change_seat(0, new_token=True))
    assert host.delete().status_code == 204
    site.chat.wait_for_archive()
    assert site.chat.results(tag=label) == [result]
    assert site.receiver.results_of(host.id) == [sent]


def test_whoever_leaves_has_not_won_and_what_follows_is_the_next_holders(site, label):
    a, b, c, d = (f"{label}{letter}" for letter in "abcd")
    seats = [{"user_id": "early"}, {"user_id": b, "name": "B"}, {"user_id": c}]
    host = site.chat.create(seats=seats, rules={"hands_to_win": 2})
    ok(host.change_seat(0, user_id=a, name="A"))
    first = host.play_hand()
    ok(host.change_seat(0, name="Renamed", new_token=True))
    ok(host.change_seat(0, bot="heuristic"))
    ok(host.change_seat(1, open=True))
    ok(host.join(name="D", user_id=d))
    ok(host.resign(seat=2))
    while (ended := host.play_hand())["status"] != "finished":
        pass
    result, record = site.chat.archived(host).values()
    assert record == host.record()
    assert people(result, "seat", "user_id", "name", "bot", "left") == [
        (0, a, "Renamed", None, True),
        (0, None, None, "heuristic", False),
        (1, b, "B", None, True),
        (1, d, "D", None, False),
        (2, c, None, None, True),
        (2, None, None, "heuristic", False),
    ]
    leavers, stayers = result["players"][::2], result["players"][1::2]
    assert [each["won"] for each in stayers] == [seat == ended["winner"] for seat in range(3)]
    for leaver, stayer, then, now in zip(
        leavers, stayers, first["seats"], ended["seats"], strict=True
    ):
        assert (leaver["won"], leaver["hands_won"]) == (False, then["hands_won"])
        assert leaver["hands_won"] + stayer["hands_won"] == now["hands_won"]
    assert site.chat.stats(a) == {"user_id": a, "games": 1, "wins": 0, "left": 1}
    assert site.chat.results(user_id=b) == [result]
    assert site.chat.results(user_id="early") == []


def test_a_user_who_comes_back_counts_once(site, label):
    host = site.chat.table(label, "rival", leaderboard=label)
    ok(host.change_seat(0, user_id="stand-in"))
    ok(host.change_seat(0, user_id=label))
    ok(host.resign(seat=1))
    archived = site.chat.archived(host)
    assert people(archived["result"], "user_id", "won", "left") == [
        (label, False, True),
        ("stand-in", False, True),
        (label, True, False),
        ("rival", False, True),
    ]
    assert archived["record"] == host.record()
    assert replay(archived["record"]).ended_by == archived["result"]["ended_by"] == "resignation"
    assert site.chat.stats(label) == {"user_id": label, "games": 1, "wins": 1, "left": 0}


def test_results_are_filtered_and_paged_both_ways(site, label):
    ids = []
    for number in range(6):
        board = {"leaderboard": label} if number % 3 == 0 else {}
        host = site.chat.win(f"{label}{number % 2}", "rival", tag=label, **board)
        ids.append(site.chat.archived(host)["result"]["game_id"])
    site.chat.table(f"{label}0", "rival", tag=label)

    def listed(**query):
        return [ids.index(each["game_id"]) for each in site.chat.results(limit=2, **query)]

    assert listed(tag=label) == [5, 4, 3, 2, 1, 0]
    assert listed(user_id=f"{label}0") == [4, 2, 0]
    assert listed(leaderboard=label) == [3, 0]
    assert listed(user_id=f"{label}1", tag=label, leaderboard=label) == [3]
    first = site.chat.results(tag=label)[-1]["seq"]
    assert listed(tag=label, after=first) == [1, 2, 3, 4, 5]
    assert listed(user_id=f"{label}0", after=0) == [0, 2, 4]


def test_a_game_that_is_deleted_as_it_ends_has_its_result(site, label):
    hosts = []
    for _ in range(10):
        hosts.append(host := site.chat.create(tag=label, **BOTS))
        assert host.delete().status_code == 204
        assert code(host.get()) == "game_not_found"
    assert ok(site.chat.get("/v1/games", params={"tag": label}))["games"] == []
    assert [site.chat.archived(host)["record"]["id"] for host in hosts] == [h.id for h in hosts]
    assert len(site.chat.results(tag=label)) == 10


def test_two_games_that_one_key_gave_one_id_have_a_result_each(site, label):
    key = str(uuid4())
    first = site.chat.create(key, tag=label, **BOTS)
    first.delete()
    second = site.chat.create(key, tag=label, **BOTS)
    assert first.id == second.id
    eventually(lambda: len(site.chat.results(tag=label)) == 2)
    assert site.chat.archived(second)["record"] == second.record()


def test_an_app_sees_its_own_data_alone(site, label):
    host = site.chat.win(label, "rival", leaderboard=label, tag=label)
    site.chat.archived(host)
    site.other.erase(label)
    assert code(site.other.get(f"/v1/results/{host.id}")) == "game_not_found"
    for name in ("user_id", "tag", "leaderboard"):
        assert site.other.results(**{name: label}) == []
    assert site.other.leaderboard(label) == site.other.leaderboard(label, user_id=label) == []
    assert site.other.stats(label) == {"user_id": label, "games": 0, "wins": 0, "left": 0}
    assert site.chat.stats(label)["wins"] == 1
    for key, refusal in (("plain", "forbidden"), ("wrong", "invalid_api_key")):
        with App(site.server, key) as stranger:
            for path in ("results", f"results/{host.id}", "stats?user_id=a", "leaderboard?name=a"):
                assert code(stranger.get(f"/v1/{path}")) == refusal
            assert code(stranger.post("/v1/erasures", json={"user_id": label})) == refusal


def test_ids_and_labels_are_only_ever_text(site):
    for text in AWKWARD:
        seats = [{"user_id": text, "name": text.replace("\n", "")}, {}]
        host = site.other.create(seats=seats, tag=text, leaderboard=text, auto_deal=True)
        ok(host.resign(seat=1))
    site.other.wait_for_archive()
    for text in AWKWARD:
        [result] = site.other.results(user_id=text)
        assert site.other.results(tag=text) == site.other.results(leaderboard=text) == [result]
        [entry] = site.other.leaderboard(text)
        assert (entry["user_id"], entry["name"]) == (text, result["players"][0]["name"])


@pytest.mark.parametrize(
    "path",
    [
        "stats",
        "stats?user_id=",
        "stats?user_id=%00",
        "leaderboard",
        "leaderboard?name=a&cursor=5",
        "results?cursor=99999999999999999999",
        "results?after=-1",
        "results?limit=201",
    ],
)
def test_a_bad_query_is_refused(site, path):
    assert code(site.chat.get(f"/v1/{path}")) == "invalid_request"


def test_a_leaderboard_is_cautious_and_shares_a_rank_between_equals(site, label):
    steady, lucky, alone = (f"{label}{name}" for name in ("steady", "lucky", "alone"))
    for number in range(6):
        pair = (steady, f"rival{number}") if number != 2 else ("rival2", steady)
        site.chat.archived(site.chat.win(*pair, leaderboard=label))
    site.chat.win(lucky, "x", leaderboard=label)
    site.chat.win("also lucky", "y", leaderboard=label)
    seats = [{"user_id": alone, "name": "Old"}, {}]
    for name in ("Old", "New"):
        seats[0]["name"] = name
        host = site.chat.create(seats=seats, leaderboard=label, auto_deal=True)
        ok(host.resign(seat=1))
        site.chat.archived(host)
    fork = site.chat.host_of(ok(host.send("/fork")))
    fork.play_hand()
    assert site.chat.archived(fork)["result"]["leaderboard"] is None
    site.chat.wait_for_archive()

    entries = site.chat.leaderboard(label, limit=1)
    assert entries == site.chat.leaderboard(label)
    by_user = {entry["user_id"]: entry for entry in entries}
    assert [entries[0][name] for name in ("rank", "user_id", "games", "wins")] == [1, steady, 6, 5]
    assert by_user[lucky]["rank"] == by_user["also lucky"]["rank"]
    assert [by_user[alone][name] for name in ("name", "rating", "games", "wins")] == [
        "New",
        0,
        2,
        2,
    ]
    for entry in entries:
        assert site.chat.leaderboard(label, user_id=entry["user_id"]) == [entry]


def test_two_instances_that_start_on_an_empty_archive_agree_with_a_recount(own_redis, archive_url):
    chance, winners = random.Random(7), {}
    settings = {"redis_url": own_redis.url, "archive_url": archive_url}
    with serving(**settings) as one, serving(**settings) as two:
        for number in range(40):
            users = chance.sample([f"u{each}" for each in range(9)], chance.randint(2, 4))
            app = (one, two)[number % 2].other
            host = app.win(*users, leaderboard=chance.choice(["spring", "summer", None]))
            winners[host.id] = 0
        one.other.wait_for_archive()
        check_archive(two.other, winners)


@pytest.mark.slow
def test_a_season_of_bots_puts_them_in_their_true_order(site, label):
    """`benchmarks/season.py` finds out how many games that takes."""
    chance, strongest_first, games = random.Random(7), ["expert", "heuristic", "random"], []
    for seed in map(str, range(150)):
        bots = chance.sample(strongest_first, 2)
        table = Table(Match.new(2, seed=seed), [Occupant(bot=bot) for bot in bots])
        table.deal(None, 0)
        table.advance(0)
        setup = {"moves": move_names(table.match.hand.history)}
        seats = [{"user_id": bot} for bot in bots]
        games.append({"seats": seats, "seed": seed, "setup": setup, "leaderboard": label})
    for start in range(0, len(games), 50):
        ok(site.other.post("/v1/bulk/games", json={"games": games[start : start + 50]}))
    eventually(lambda: sum(each["wins"] for each in site.other.leaderboard(label)) == 150, 60)
    assert [each["user_id"] for each in site.other.leaderboard(label)] == strongest_first
