from functools import partial
from itertools import count

import pytest

from sevens_engine import replay
from tests.harness.api import Api, batch_entry, code, first_legal, ok, parked
from tests.harness.processes import Redis, Server
from tests.harness.proxy import Proxy


def send(api, moves):
    return ok(api.post("/v1/moves", json={"moves": moves}))["results"]


def test_many_games_are_played_to_their_ends(either_api):
    hosts = [either_api.create(auto_deal=True) for _ in range(20)]
    playing = [(host, host.view()) for host in hosts]
    while playing:
        moves = [batch_entry(host, first_legal(view), view["version"]) for host, view in playing]
        results = send(either_api, moves)
        assert [result["error"] for result in results] == [None] * len(moves)
        assert [result["game"]["id"] for result in results] == [host.id for host, _ in playing]
        playing = [
            (host, result["game"])
            for (host, _), result in zip(playing, results, strict=True)
            if result["game"]["status"] == "playing"
        ]
    assert all(host.record()["winner"] is not None for host in hosts)


def test_one_refusal_does_not_stop_the_others_and_a_409_has_its_game(api):
    hosts = [api.create(auto_deal=True) for _ in range(6)]
    off_turn = (hosts[1].view()["turn"] + 1) % 4
    results = send(
        api,
        [
            batch_entry(hosts[0], "pass", 1),
            batch_entry(hosts[1].seat(off_turn), "7D", 1),
            batch_entry(hosts[2].holding(hosts[3].token), "7D", 1),
            batch_entry(hosts[3].holding(""), "7D", 1),
            batch_entry(hosts[4].holding("\U0001f0a7"), "7D", 1),
            batch_entry(hosts[4], "7D", 1) | {"game_id": "{nonsense}"},
            batch_entry(hosts[5], "7♦", 1),
        ],
    )
    assert [(each["error"] and each["error"]["code"], bool(each["game"])) for each in results] == [
        ("must_play", True),
        ("not_your_turn", True),
        *[("invalid_token", False)] * 3,
        ("game_not_found", False),
        (None, True),
    ]
    assert results[1]["game"] == hosts[1].seat(off_turn).view()


def test_a_batch_sent_again_is_harmless_and_brings_the_caller_up_to_date(api):
    moves = [batch_entry(api.create(auto_deal=True), "7D", 1) for _ in range(3)]
    first, again = send(api, moves), send(api, moves)
    assert [result["error"]["code"] for result in again] == ["stale_version"] * 3
    assert [result["game"] for result in again] == [result["game"] for result in first]


@pytest.mark.parametrize(
    ("spoil", "field"),
    [
        (lambda moves: moves[1].update(move="11X"), "moves.1.move"),
        (lambda moves: moves[1].update(token=7), "moves.1.token"),
        (lambda moves: moves[1].update(seat=0), "moves.1.seat"),
        (lambda moves: moves[1].update(expected_version=True), "moves.1.expected_version"),
        (lambda moves: moves[1].update(expected_version=None), "moves.1.expected_version"),
        (lambda moves: moves[1].pop("expected_version"), "moves.1.expected_version"),
        (lambda moves: moves.append(moves[0]), "moves.2.game_id"),
        (lambda moves: moves.append("7D"), "moves.2"),
    ],
)
def test_a_body_that_does_not_fit_is_refused_whole(api, spoil, field):
    hosts = [api.create(auto_deal=True) for _ in range(2)]
    moves = [batch_entry(host, "7D", 1) for host in hosts]
    spoil(moves)
    refused = api.post("/v1/moves", json={"moves": moves})
    assert (code(refused), refused.json()["errors"][0]["field"]) == ("invalid_request", field)
    assert hosts[0].view()["version"] == 1


def test_a_batch_shares_its_round_trips_to_redis():
    with (
        Redis() as redis,
        Proxy(redis.port) as proxy,
        Server(redis_url=f"redis://127.0.0.1:{proxy.port}") as server,
        Server(redis_url=redis.url) as other,
        Api(server.url) as api,
        Api(other.url) as elsewhere,
    ):
        # A process that saw the games last need not load them.
        for creator, size, round_trips in ((elsewhere, 1, 2), (elsewhere, 40, 2), (api, 40, 1)):
            moves = [batch_entry(creator.create(auto_deal=True), "7D", 1) for _ in range(size)]
            before = proxy.round_trips
            assert [result["error"] for result in send(api, moves)] == [None] * size
            # A batch commits what it has every 10 ms, which a busy machine makes more often.
            assert round_trips <= proxy.round_trips - before <= round_trips + size // 8


def test_games_kept_between_batches_never_differ_from_the_store(api, other_api):
    """A worker reuses a batch's games. Refusals, followers and other workers must not show it."""
    host = api.create(seats=[{}, {}, {"bot": "random"}], auto_deal=True, rules={"hands_to_win": 2})
    view, elsewhere = host.view(), host.through(other_api)
    for turn in count():
        entry, waiting = batch_entry(host, first_legal(view), view["version"]), None
        if turn % 5 == 2:
            [refused] = send(api, [entry | {"move": view["moves"][0] if view["moves"] else "pass"}])
            assert (bool(refused["error"]), refused["game"]) == (True, view)
        if turn % 7 == 3:
            waiting = parked(api, partial(host.view, wait=30, after=view["version"]))
        [result] = send(other_api if turn % 11 == 5 else api, [entry])
        view = result["game"]
        assert (result["error"], view) == (None, elsewhere.view())
        assert not waiting or waiting.result(10) == view
        if view["status"] == "finished":
            break
    assert len(host.events()) == view["version"]
    assert replay(host.record()).winner == view["winner"]
