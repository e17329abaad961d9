"""A rematch finds its players, and takes nobody by surprise."""

import pytest
from playwright.sync_api import expect

from tests.harness.api import Caller, ok
from tests.web.player import red_against_black


def rematch_of(game):
    """Called by the host, and held as the host."""
    called = ok(game.rematch())
    return Caller(game.api, called["game"]["id"], called["token"])


def finished(api, **options):
    game = red_against_black(api, **options)
    game.play_hand()
    return game


@pytest.mark.parametrize("rematches", [1, 3])
def test_a_link_to_a_rematch_seats_you_however_many_have_passed(player, api, rematches):
    game = red_against_black(api)
    player.remember(game, 1, as_creator=True)
    for _ in range(rematches):
        game.play_hand()
        game = rematch_of(game)

    player.watch(game)

    expect(player.button("Remove North from seat 1")).to_be_visible()
    player.button("Deal the cards").click()
    expect(player.hand).to_have_count(26)
    assert player.cards(".hand") == set(game.view()["seats"][1]["cards"])


def test_the_first_games_link_leads_on_to_the_latest_rematch(player, api):
    first = finished(api)
    second = rematch_of(first)
    second.play_hand()
    third = rematch_of(second)

    player.sit(first, 1).button("Join the rematch").click()

    expect(player.button("Deal the cards")).to_be_visible()
    assert player.game_id == third.id


def test_a_rematch_is_on_the_front_page_and_only_going_there_ends_being_away(player, api):
    game = finished(api)
    game.change_seat(1, away=True)
    rematch = rematch_of(game)

    expect(player.sit(game, 1).button("Join the rematch")).to_be_visible()
    expect(player.open().link("With North")).to_contain_text("You are away")
    assert rematch.view()["seats"][1]["away"]

    player.link("With North").click()
    expect(player.button("Deal the cards")).to_be_visible()
    assert not rematch.view()["seats"][1]["away"]


@pytest.mark.parametrize("reading", ["the result", "its replay"])
def test_you_are_taken_to_a_rematch_when_its_clock_starts(player, api, reading):
    game = finished(api, turn_seconds=600)
    player.sit(game, 1)
    if reading == "its replay":
        player.button("Replay").click()
        expect(player.button("Next move")).to_be_visible()
    rematch = rematch_of(game)
    expect(player.page).to_have_title("Rematch · Sevens")

    rematch.deal()

    expect(player.notice).to_contain_text("The rematch has begun, with a clock")
    expect(player.hand).to_have_count(26)
    assert player.game_id == rematch.id
    player.page.go_back()
    expect(player.button("Decline")).to_be_visible()
    assert player.game_id == game.id


def test_you_are_told_of_a_rematch_with_no_clock_and_left_to_read(player, api):
    game = finished(api)
    player.sit(game).button("See the rows").click()

    rematch_of(game).deal(hands=ok(game.get("/record"))["hands"][0]["cards"])

    expect(player.text("The rematch has begun, and it is your turn.")).to_be_visible()
    expect(player.page).to_have_title("Your turn · Sevens")
    assert player.game_id == game.id


def test_a_player_who_declines_leaves_a_bot_and_holds_nobody_up(new_player, api):
    game = api.create(
        seats=[{"name": name} for name in ("North", "East", "West")], turn_seconds=600
    )
    game.play_hand()
    north, east = new_player().sit(game, 0), new_player().sit(game, 1)
    north.button("Rematch").click()
    expect(north.heading("Ready to deal")).to_be_visible()

    east.button("Decline").click()

    expect(north.notice).to_have_text("East has left, and a bot has taken the seat.")
    expect(east.link("Watch the rematch")).to_be_visible()
    north.button("Deal the cards").click()
    expect(north.seat(1)).to_contain_text("Heuristic bot")
    expect(east.text("The rematch has begun.")).to_be_visible()
    assert east.game_id == game.id
    east.link("Watch the rematch").click()
    expect(east.text("Watching a full table")).to_be_visible()
