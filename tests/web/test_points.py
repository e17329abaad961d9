"""A match on points, which hands won do not decide."""

from playwright.sync_api import expect

from tests.harness.api import ok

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
    shown = player.page.locator(".result td.points").all_inner_texts()
    assert [int(text.split()[0]) for text in shown] == by_points
    player.button("Rules").click()
    expect(player.page.get_by_text("Ends after 2 hands")).to_be_visible()
    expect(player.page.get_by_text("One hand")).to_have_count(0)
