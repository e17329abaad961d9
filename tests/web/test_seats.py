"""Taking, keeping and losing a seat, and the clock that plays for an absent one."""

import re
import time

from playwright.sync_api import expect

from tests.harness.processes import Server
from tests.web.player import red_against_black

MARKUP = "<img src=x onerror=alert(1)>"


def test_a_reload_keeps_the_seat_and_the_first_screen_leads_back_to_it(player, api):
    game = api.create(seats=[{}, {"open": True}], auto_deal=True)
    player.watch(game).button("Take a seat").click()
    expect(player.hand).to_have_count(26)

    player.page.reload()
    expect(player.hand).to_have_count(26)
    player.open().page.get_by_role("link", name="With Player 1").click()

    expect(player.hand).to_have_count(26)
    assert player.cards(".hand") == set(game.view()["seats"][1]["cards"])


def test_a_seat_taken_in_one_tab_is_the_other_tabs_too(player, api):
    game = api.create(seats=[{}, {"open": True}, {"open": True}])
    other_tab = player.watch(game).profile.new_page()
    other_tab.goto(player.page.url)

    other_tab.get_by_role("button", name="Take a seat").click()

    expect(player.heading("Waiting for 1 player")).to_be_visible()
    expect(player.button("Take a seat")).to_be_hidden()


def test_a_half_typed_name_outlasts_another_arrival(player, api):
    game = api.create(seats=[{"open": True}] * 3)
    player.watch(game).page.get_by_label("Your name").fill("Ea")

    game.spectator().join(name="West")
    player.catch_up(1)
    player.page.keyboard.type("st\n")

    expect(player.heading("Waiting for 1 player")).to_be_visible()
    assert [seat["name"] for seat in game.view()["seats"]] == ["West", "East", None]


def test_names_stay_text(player, api):
    game = api.create(seats=[{"name": MARKUP}, {"open": True}])
    player.watch(game)
    expect(player.page.get_by_role("list", name="Seats")).to_contain_text(MARKUP)

    game.change_seat(1, name=MARKUP, bot="random")
    player.catch_up(game.play_hand()["version"])

    expect(player.heading(f"{MARKUP} wins the game")).to_be_visible()
    expect(player.seat(0)).to_contain_text(MARKUP)
    expect(player.page.locator("img")).to_have_count(0)


def test_a_player_leaves_the_seat_to_a_bot_and_watches(player, api):
    game = red_against_black(api)
    player.sit(game).button("Leave").click()
    player.page.get_by_label("Leave it to").select_option(label="Random bot")
    expect(player.text("The seat is no longer yours, here or in a rematch")).to_be_visible()
    player.button("Leave for good").click()

    expect(player.notice).to_have_text("You have left your seat. You are now watching.")
    expect(player.laid("7D")).to_be_visible()
    expect(player.hand).to_have_count(0)
    assert game.view()["seats"][0]["bot"] == "random"


def test_a_player_who_leaves_before_the_deal_opens_the_seat(player, api):
    game = api.create(players=2)
    player.sit(game, 1).button("Leave").click()
    player.button("Leave for good").click()

    expect(player.button("Take a seat")).to_be_visible()
    assert game.view()["seats"][1]["open"]


def test_a_seat_that_changes_hands_leaves_its_player_watching(player, api):
    game = red_against_black(api)
    player.sit(game)

    game.change_seat(0, new_token=True)

    expect(player.notice).to_contain_text("Your seat has changed hands")
    game.move("7D")
    expect(player.laid("7D")).to_be_visible()
    expect(player.hand).to_have_count(0)


def test_the_clock_keeps_the_servers_time(new_player, api):
    player = new_player(fresh=True)
    player.page.clock.set_system_time(time.time() + 5 * 3600)
    player.sit(red_against_black(api, turn_seconds=90))

    clock = player.seat(0).get_by_role("timer")
    expect(clock).to_have_text(re.compile(r"^[5-8]\d$"))
    expect(clock).not_to_have_text(clock.inner_text())


def test_a_turn_that_runs_out_is_played_for_you(player, api):
    player.sit(red_against_black(api, {"bot": "random"}, turn_seconds=1))

    expect(player.page.get_by_role("log")).to_contain_text("You ran out of time and played the")


def test_the_page_asks_for_an_api_key_until_it_has_the_right_one(new_player):
    with Server(api_keys="the-right-key") as server:
        player = new_player(server.url).open()
        expect(player.button("Play now")).to_be_visible()
        expect(player.button("Play with anyone")).to_be_hidden()
        player.button("Play now").click()
        player.page.get_by_label("API key").fill("a-wrong-key")
        player.button("Use this key").click()
        expect(player.page.get_by_text("did not accept that key")).to_be_visible()
        player.page.get_by_label("API key").fill("the-right-key")
        player.page.keyboard.press("Enter")
        expect(player.hand).to_have_count(13)

        player.open().button("Play now").click()
        expect(player.hand).to_have_count(13)
        assert "the-right-key" not in player.page.evaluate("JSON.stringify(localStorage)")


def test_whoever_sits_down_again_is_no_longer_told_that_they_are_watching(player, api):
    player.sit(api.create(players=2), 1).button("Leave").click()
    player.button("Leave for good").click()
    expect(player.notice).to_contain_text("You are now watching.")

    player.button("Take a seat").click()

    expect(player.button("Leave")).to_be_visible()
    assert player.notice.text_content() == ""
