"""The turn clock. The game's own tests pass time in, and the servers' tests let it pass."""

from datetime import datetime, timedelta

import pytest

from sevens_engine import HOST, HouseRules, Match, Occupant, replay
from sevens_engine.cards import parse_card
from sevens_service.commands import ChangeSeat
from sevens_service.game import Game, Options
from tests.harness.api import Api, code, events_in, ok
from tests.harness.processes import Server, eventually


def timed_game(bot=None, auto_deal=True):
    match = Match.new(3, seed="clock", rules=HouseRules(hands_to_win=3, voluntary_passes=1))
    options = Options(auto_deal, False, 10, {})
    return Game.new("id", b"", b"", match, options, [Occupant(bot=bot)] * 3, 1000)


def test_each_turn_that_ran_out_is_stamped_with_its_deadline():
    game = timed_game()
    game.catch_up(10_999)
    assert game.version == 1
    game.catch_up(35_000)
    assert [(e.at, e.timed_out) for e in game.new_events[1:]] == [
        (11_000, True),
        (21_000, True),
        (31_000, True),
    ]
    assert game.deadline == 41_000


def test_a_move_restarts_the_clock_and_a_rename_does_not():
    game = timed_game()
    game.move(parse_card("7D"), 4000)
    ChangeSeat(0, {"name": "North"}, False).apply(game, HOST, 9000)
    assert game.deadline == 14_000


def test_the_clock_plays_as_heuristic_would_whenever_anyone_looks():
    glanced_at, left_alone, bots = timed_game(), timed_game(), timed_game("heuristic")
    for now in range(0, 10**7, 7777):
        glanced_at.catch_up(now)
    left_alone.catch_up(10**9)
    assert glanced_at.new_events == left_alone.new_events
    assert (left_alone.match, left_alone.deadline) == (bots.match, None)


def test_the_clock_stops_between_hands():
    game = timed_game(auto_deal=False)
    assert game.deadline is None
    game.deal(None, 2000)
    game.catch_up(10**9)
    assert (game.match.status, game.match.hand_number, game.deadline) == ("hand_over", 1, None)


def test_a_waiter_and_a_stream_wake_at_the_deadline(either_api):
    host = either_api.create(auto_deal=True, turn_seconds=1)
    seen = host.view()
    later = host.spectator().view(wait=30, after=seen["version"])
    event = host.events()[seen["version"]]
    assert (event["timed_out"], event["at"]) == (True, seen["turn_deadline"])
    assert code(host.move("7D", expected_version=seen["version"])) == "stale_version"
    with host.stream(after=later["version"]) as stream:
        assert next(events_in(stream))["at"] == later["turn_deadline"]


@pytest.mark.parametrize("store", ["redis", "sqlite"])
def test_a_game_with_bots_and_a_clock_carries_on_after_a_restart(store, redis_server):
    settings = {"redis_url": redis_server.url} if store == "redis" else {}
    with Server(**settings) as server, Api(server.url) as api:
        host = api.create(seats=[{}, {"bot": "random"}, {"bot": "expert"}], turn_seconds=1)
        before = ok(host.deal())
        server.restart()

        def timed_out():
            stamps = [event["at"] for event in host.events() if event["timed_out"]]
            return len(stamps) >= 2 and stamps

        first, second, *_ = eventually(timed_out)
        assert first == before["turn_deadline"]
        assert datetime.fromisoformat(second) - datetime.fromisoformat(first) == timedelta(
            seconds=1
        )
        ok(host.change_seat(0, bot="heuristic"))
        assert replay(host.record()).winner == host.view()["winner"] is not None
