"""A match on points, which hands won do not decide."""

import pytest
from playwright.sync_api import expect

from tests.harness.api import Caller, ok

RULES = {"hands_to_play": 2, "leftover_points": "pips"}
STATUS_AT_THE_HANDS_END = """async ([before, events, latest]) => {
  const { framesBetween } = await import(document.querySelector("script[src$='main.js']").src
    .replace("main.js", "play/frames.js"));
  const frames = framesBetween(before, events, latest);
  return frames.find(({ event }) => event.type === "hand_ended").game.status;
}"""


def test_only_the_last_hands_end_is_shown_as_the_games(player, api):
    game = api.create(rules=RULES, auto_deal=True)
    page = player.open().page
    for status in ("hand_over", "finished"):
        before, latest = game.view(), game.play_hand()
        events = game.events()[before["version"] :]
        assert page.evaluate(STATUS_AT_THE_HANDS_END, [before, events, latest]) == status


def test_the_game_goes_to_the_fewest_points_and_not_to_the_last_hand(player, api):
    seats = [{"name": name, "bot": "random"} for name in ("North", "East", "South")]
    games = [{"seats": seats, "rules": RULES, "auto_deal": True, "seed": n} for n in range(20)]
    results = ok(api.post("/v1/bulk/games", json={"games": games}))["results"]
    made = next(r for r in results if r["game"]["winner"] != r["game"]["last_hand"]["winner"])
    player.watch(api.host_of(made))
    expect(player.heading(f"{seats[made['game']['winner']]['name']} wins the game")).to_be_visible()
    by_points = sorted(seat["points"] for seat in made["game"]["seats"])
    shown = player.page.locator(".result .total").all_inner_texts()
    assert [*map(int, shown)] == by_points
    player.button("Rules").click()
    expect(player.page.get_by_text("The game ends after 2 hands")).to_be_visible()
    expect(player.page.get_by_text("points do not decide")).to_have_count(0)


@pytest.mark.parametrize(
    ("rule", "label", "stage"),
    [
        ("hands_to_play", "Hands to play", "Hand 1 of 30"),
        ("points_limit", "Points limit", "Hand 1 · Ends at 30"),
    ],
)
def test_the_form_sets_up_a_match_on_points(player, api, rule, label, stage):
    page = player.open("#setup").page
    page.get_by_label("Hands to win").fill("3")
    page.get_by_label("Seat 2").select_option("random")
    page.get_by_label("The game goes to").select_option(rule)
    page.get_by_label(label).fill("30")
    player.button("Create the table").click()

    expect(page.locator(".stage")).to_have_text(stage)
    rules = Caller(api, player.game_id).view()["rules"]
    assert (rules[rule], rules["hands_to_win"], rules["leftover_points"]) == (30, 1, "pips")
