"""Redis loses its last writes to a game that a release created. No token then opens two seats."""

from contextlib import contextmanager

import pytest

from tests.harness.api import Api, Caller, code, ok
from tests.harness.processes import Redis, Server, eventually

SEATS = [{"open": True}, {"bot": "heuristic"}]


@pytest.fixture(scope="module")
def redis():
    with Redis() as redis:
        yield redis


@pytest.fixture(scope="module")
def games(release, redis):
    """Two games that the release created and two of today's, all served by today's server."""
    with release.serving(redis_url=redis.url) as (_, old):
        stored = [old.create(seats=SEATS, auto_deal=True) for _ in range(2)]
    with Server(redis_url=redis.url) as server, Api(server.url) as api:
        yield [(game.through(api), api.create(seats=SEATS, auto_deal=True)) for game in stored]


@contextmanager
def rolled_back(redis, api):
    """Restore Redis afterwards from a snapshot that is taken now."""
    redis.client.save()
    yield
    redis.restore_snapshot()
    eventually(lambda: api.get("/readyz").is_success)


def join(host):
    return host.holding(ok(host.spectator().join(name="Guest"))["token"])


def join_twice(redis, host):
    with rolled_back(redis, host.api):
        first = join(host)
    second = join(host)
    assert second.view()["seats"][0]["cards"]
    return first, second


def test_a_player_whose_join_was_lost_cannot_see_the_next_players_cards(redis, games):
    for host in games[0]:
        first, _ = join_twice(redis, host)
        assert (first.get().status_code, code(first.get())) == (401, "invalid_token")


def rematch_twice(redis, host):
    """The second player's rematch, and the first's token for the rematch that was lost."""

    def join_play_and_rematch():
        player = join(host)
        version = host.play_hand()["version"]
        answer = ok(player.rematch())
        return version, Caller(host.api, answer["game"]["id"], answer["token"])

    with rolled_back(redis, host.api):
        first_version, first = join_play_and_rematch()
    second_version, second = join_play_and_rematch()
    assert first_version == second_version
    assert second.view()["seats"][0]["cards"]
    return first, second


def test_a_lost_players_rematch_token_does_not_open_the_next_players(redis, games):
    for host in games[1]:
        first, second = rematch_twice(redis, host)
        assert code(second.holding(first.token).get()) == "invalid_token"
        assert code(first.get()) in ("invalid_token", "game_not_found")
