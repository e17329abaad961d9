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

    player.sit(first, 1).button("Go to the rematch").click()

    expect(player.button("Deal the cards")).to_be_visible()
    assert player.game_id == third.id


def test_a_rematch_is_on_the_front_page_and_only_going_there_ends_being_away(player, api):
    game = finished(api)
    rematch = rematch_of(game)
    ok(rematch.change_seat(1, away=True))

    expect(player.sit(game, 1).button("Go to the rematch")).to_be_visible()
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
    expect(player.button("Go to the rematch")).to_be_visible()
    expect(player.button("Decline")).to_be_hidden()
    assert player.game_id == game.id


def test_you_are_told_of_a_rematch_with_no_clock_and_left_to_read(player, api):
    game = finished(api)
    player.sit(game).button("See the rows").click()

    rematch_of(game).deal(hands=ok(game.get("/record"))["hands"][0]["cards"])

    expect(player.text("The rematch has begun, and it is your turn.")).to_be_visible()
    expect(player.page).to_have_title("Your turn · Sevens")
    assert player.game_id == game.id


def test_the_room_shows_who_has_come_and_nobody_is_told_of_a_seat_that_has_gone(new_player, api):
    names = ("North", "East", "South", "West")
    game = api.create(seats=[{"name": name} for name in names], turn_seconds=600)
    game.play_hand()
    north, east = new_player().sit(game, 0, as_creator=True), new_player().sit(game, 1)
    north.button("Rematch").click()
    expect(north.heading("Waiting for 3 players")).to_be_visible()
    roster = north.page.get_by_role("list", name="Seats").get_by_role("listitem")
    expect(roster.filter(has_text="Invited")).to_contain_text(["East", "South", "West"])

    east.button("Decline").click()
    ok(game.seat(3).rematch())

    expect(roster.nth(1)).to_contain_text("Open seat")
    expect(north.notice).to_have_text("East will not be playing.")
    expect(roster.filter(has_text="Invited")).to_contain_text(["South"])
    north.button("Start with 2").click()
    expect(north.heading("Start without South?")).to_be_visible()
    north.answer("Start now")
    expect(north.hand).to_have_count(26)
    expect(east.text("You have no seat in this rematch.")).to_be_visible()
    assert east.game_id == game.id
    east.link("Watch the rematch").click()
    expect(east.text("Watching a full table")).to_be_visible()

    south, west = east.sit(game, 2), north.sit(game, 3)
    expect(south.text("You have no seat in this rematch.")).to_be_visible()
    expect(west.button("Go to the rematch")).to_be_visible()
    south.open(f"#game={game.view()['next_game_id']}")
    expect(south.notice).to_have_text("You have no seat in this rematch.")


def test_a_game_that_ends_by_resignation_says_so_and_has_a_rematch(player, api):
    game = red_against_black(api)
    player.sit(game)

    ok(game.seat(1).send("/resign"))

    expect(player.heading("You win the game")).to_be_visible()
    expect(player.text("The game ended by resignation.")).to_be_visible()
    expect(player.notice).to_have_text("South resigned.")
    player.button("Rematch").click()
    expect(player.heading("Waiting for 1 player")).to_be_visible()
    assert player.notice.text_content() == ""


def test_where_the_page_cannot_see_that_a_seat_has_gone_the_servers_word_is_shown(player, api):
    game = finished(api, private=True)
    ok(game.seat(1).rematch())
    ok(rematch_of(game).change_seat(0, open=True))

    player.sit(game).button("Join the rematch").click()

    expect(player.text("You have no seat in this rematch.")).to_be_visible()
    assert player.game_id == game.id
