"""Nothing final is one stray tap away."""

import pytest
from playwright.sync_api import expect

from tests.harness.api import Caller, ok
from tests.web.player import PHONE, red_against_black

# Looks, as soon as the button is in the page, at whether a tap there would reach it.
FIRST_MOMENT = """(selector) => new MutationObserver((_, observer) => {
    const button = document.querySelector(selector);
    if (!button?.checkVisibility()) return;
    const { x, y, width, height } = button.getBoundingClientRect();
    window.reachesIt = document.elementFromPoint(x + width / 2, y + height / 2) === button;
    observer.disconnect();
}).observe(document.body, { subtree: true, childList: true, attributes: true })"""


def test_a_button_that_appears_under_a_finger_ignores_the_second_tap(new_player, api):
    game = red_against_black(api)
    game.play_hand()
    ok(game.rematch())
    player = new_player(viewport=PHONE, tap_delay=True).sit(game)
    player.page.evaluate(FIRST_MOMENT, ".deal")

    player.button("Go to the rematch").click()

    expect(player.button("Deal the cards")).to_be_visible()
    assert player.page.evaluate("reachesIt") is False
    player.button("Deal the cards").click()
    expect(player.hand).to_have_count(26)

    player.button("Rules").click()
    player.page.evaluate(FIRST_MOMENT, "body:not(:has(dialog[open])) .leave")
    player.answer("Close")
    assert player.page.evaluate("reachesIt") is False


@pytest.fixture
def stopped(new_player):
    """A player whose page's timers run only when the test says."""
    player = new_player(hurried=False, viewport=PHONE)
    player.page.clock.install(time=0)
    player.page.clock.pause_at(1)
    return player


def test_leaving_for_good_can_be_undone_for_some_seconds(stopped, api):
    game = red_against_black(api)
    stopped.sit(game).button("Leave").click()
    stopped.button("Leave for good").click()
    expect(stopped.page.locator(".undo")).to_contain_text("Leaving your seat in 6 s.")
    stopped.page.clock.run_for(5000)

    stopped.button("Undo").click()

    stopped.page.clock.run_for(5000)
    stopped.play("7 of diamonds")
    assert game.view(after=1, wait=30)["seats"][0]["bot"] is None
    assert [event["type"] for event in game.events()] == ["dealt", "played"]


@pytest.mark.parametrize("path", ["#", "web/icon.svg"], ids=["front page", "another page"])
def test_whoever_leaves_for_good_and_goes_at_once_has_still_left(stopped, api, path):
    game = red_against_black(api)
    stopped.sit(game).button("Leave").click()
    stopped.button("Leave for good").click()
    expect(stopped.button("Undo")).to_be_visible()

    stopped.open(path)

    seat = game.view(after=1, wait=30)["seats"][0]
    assert (seat["name"], seat["bot"]) == (None, "heuristic")


def test_joining_a_rematch_takes_back_a_decline(stopped, api):
    game = red_against_black(api)
    game.play_hand()
    called = ok(game.seat(1).rematch())
    stopped.sit(game).button("Decline").click()
    expect(stopped.button("Undo")).to_be_visible()

    stopped.button("Join the rematch").click()

    expect(stopped.heading("Ready to deal")).to_be_visible()
    expect(stopped.button("Undo")).to_be_hidden()
    assert not Caller(api, called["game"]["id"]).view()["seats"][0]["open"]


def test_going_back_from_a_rematch_against_bots_offers_only_the_way_forward(player, api):
    game = red_against_black(api, {"bot": "random"})
    game.play_hand()
    player.sit(game, as_creator=True).button("Rematch").click()
    expect(player.hand).to_have_count(26)

    player.page.go_back()

    expect(player.button("Go to the rematch")).to_be_visible()
    expect(player.button("Decline")).to_be_hidden()
