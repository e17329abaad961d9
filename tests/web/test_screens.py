"""Every screen, at each size: axe-core finds nothing, and nothing is cut off or overlaps.

Without `--long` that is at a phone's size, and the fullest table's fit at two more.
With `SEVENS_SCREENSHOTS` set to a folder, each screen is saved there too.
"""

import json
import os
from itertools import combinations
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.harness.api import first_legal, ok
from tests.harness.processes import Server

AXE = Path(__file__).parent / "node_modules/axe-core/axe.min.js"
SIZES = {
    "desktop": (1280, 800),
    "short": (1280, 600),
    "phone": (360, 640),
    "sideways": (640, 360),
    "large-text": (360, 640),
}
NAMES = ["North", "North-east, by the window", "North-east, by the door", "South", "West"]
LONG_MATCH = {"hands_to_win": 10, "leftover_points": "pips", "voluntary_passes": 2}

VIOLATIONS = """async () => {
    const { violations } = await axe.run({ resultTypes: ["violations"] });
    return violations.flatMap(({ id, nodes }) =>
        nodes.map(({ target, failureSummary }) => `${id}: ${target}: ${failureSummary}`));
}"""
TOO_WIDE = """() =>
    [...document.querySelectorAll("html, .panel, .sheet, .stage, .button")]
    .filter((box) => box.scrollWidth > box.clientWidth + 1).map((box) => box.className)"""


def pytest_generate_tests(metafunc):
    sizes = SIZES if metafunc.config.option.long else ["phone"]
    if metafunc.function is test_six_seats_in_a_long_match and not metafunc.config.option.long:
        sizes = ["phone", "desktop", "large-text"]
    metafunc.parametrize("size", sizes)


@pytest.fixture(scope="module")
def server_with_a_key():
    with Server(api_keys="a-key") as server:
        yield server


@pytest.fixture
def new_viewer(request, new_player, size):
    browser = request.getfixturevalue("large_text_browser" if size == "large-text" else "browser")
    viewport = dict(zip(("width", "height"), SIZES[size], strict=True))
    return lambda *url: new_player(*url, browser=browser, viewport=viewport)


@pytest.fixture
def player(new_viewer):
    return new_viewer()


def check_fit(player, screen):
    if folder := os.environ.get("SEVENS_SCREENSHOTS"):
        whole = not player.page.locator("dialog").count()
        player.page.screenshot(path=f"{folder}/{screen}.png", full_page=whole)
    assert player.page.evaluate(TOO_WIDE) == [], screen


@pytest.fixture
def check(size, pytestconfig):
    def check(player, screen, ready):
        expect(ready).to_be_visible()
        check_fit(player, f"{size}-{screen}")
        if size == "phone" or pytestconfig.option.long:
            if not player.page.evaluate("'axe' in window"):
                player.page.evaluate(AXE.read_text(encoding="utf-8"))
            assert player.page.evaluate(VIOLATIONS) == [], screen

    return check


def overlap(one, other):
    return all(
        one[start] + one[length] > other[start] + 1
        and other[start] + other[length] > one[start] + 1
        for start, length in [("x", "width"), ("y", "height")]
    )


def six_seats(api, **options):
    seats = [*({"name": name} for name in NAMES), {"bot": "expert"}]
    return api.create(seats=seats, rules=LONG_MATCH, seed=5, **options)


def play_until(game, is_reached):
    view = game.view()
    while not is_reached(view):
        view = ok(game.move(first_legal(view)) if view["status"] == "playing" else game.deal())
    return view


def test_before_a_game(player, new_viewer, api, server_with_a_key, check):
    game = six_seats(api)
    play_until(game, lambda view: view["turn"] == 0)
    player.remember(game).remember(api.create(seats=[{}, {"open": True}]))
    check(player.open(), "start", player.link("Your turn"))
    check(player.open("#setup"), "setup", player.heading("Set up a table"))
    check(player.open("#game=gone"), "dead-end", player.heading("No such table"))
    guest = new_viewer(server_with_a_key.url).open()
    guest.button("Play now").click()
    check(guest, "api-key", guest.heading("A key is needed"))


def test_the_waiting_room(player, api, check, size):
    seats = [{"name": "North"}, {"name": NAMES[1]}, {"bot": "expert"}, *[{"open": True}] * 3]
    game = api.create(seats=seats, rules=LONG_MATCH, patience_seconds=600, turn_seconds=30)
    check(player.watch(game), "join", player.button("Take a seat"))
    check(player.sit(game, 1), "guest", player.text("If nobody else comes"))
    check(player.sit(game, as_creator=True), "creator", player.button("Start with 3"))
    if size != "large-text":
        expect(player.button("Copy link")).to_be_in_viewport(ratio=1)


def test_six_seats_in_a_long_match(player, api, check, size):
    game = six_seats(api, turn_seconds=900, patience_seconds=1, absence_seconds=600)
    play_until(game, lambda v: v["hand_number"] == 2 and len(v["moves"]) > 20 and v["turn"] == 0)
    check(player.sit(game), "table", player.text("Hand 2 · First to 10"))

    parts = player.page.locator(".plaque, .layout, .hand, .controls, .prompt").all()
    boxes = [part.bounding_box() for part in parts]
    assert not [pair for pair in combinations(boxes, 2) if overlap(*pair)]
    assert player.laid("7D").bounding_box()["height"] >= 26
    if size != "large-text":
        assert player.page.evaluate("document.documentElement.scrollHeight") == SIZES[size][1]
        assert max(box["y"] + box["height"] for box in boxes) <= SIZES[size][1]

    for name, heading in [
        ("Rules", "How to play"),
        ("Score", "After hand 1"),
        ("Invite", "Invite"),
        ("Leave", "Leave your seat?"),
    ]:
        player.button(name).click()
        check(player, name.lower(), player.heading(heading))
        expect(player.heading(heading)).to_be_in_viewport(ratio=1)
        player.page.keyboard.press("Escape")

    player.button("Leave").click()
    player.answer("Continue on another device")
    check(player, "device", player.page.get_by_label("Seat link"))
    player.page.keyboard.press("Escape")

    game.move(first_legal(game.view()))
    check(player, "waiting", player.button("Bring in a bot"))
    player.button("Bring in a bot").click()
    check(player, "cover", player.heading("Bring in a bot?"))
    player.page.keyboard.press("Escape")
    game.change_seat(0, away=True)
    check(player, "away", player.button("Take my seat back"))


def test_against_bots(player, api, check):
    game = api.create(seats=[{}, *[{"bot": "heuristic"}] * 3], seed=5)
    play_until(game, lambda view: len(view["legal_moves"]["cards"]) > 2)
    check(player.watch(game), "watching", player.text("Watching a full table"))
    player.sit(game).button("Hint").click()
    check(player, "hint", player.text("Expert would"))
    cards = [card.bounding_box() for card in player.hand.all()]
    for part in (".detail", ".controls"):
        box = player.page.locator(part).bounding_box()
        assert not any(overlap(card, box) for card in cards)


def test_results(player, api, check):
    match = six_seats(api)
    match.play_hand()
    check(player.sit(match, as_creator=True), "hand-result", player.button("Change seats"))
    player.button("Replay").click()
    player.page.get_by_role("slider", name="Move").fill("30")
    check(player, "replay-over-table", player.button("Back to the table"))

    game = api.create(players=3, seed=5)
    game.play_hand()
    ok(game.seat(1).rematch())
    check(player.sit(game), "game-result", player.button("Decline"))
    player.button("See the rows").click()
    check(player, "final-rows", player.button("Show the result"))


def test_replays(player, api, check):
    seats = [{"bot": "heuristic"}] * 4
    game = api.create(seats=seats, rules={"hands_to_win": 2}, auto_deal=True, seed=5)
    check(player.open(f"#replay={game.id}&move=25"), "replay", player.button("Share"))
    player.button("Share").click()
    check(player, "share", player.heading("Share this replay"))

    check(player.open("#replay"), "replays", player.heading("Replays"))
    with player.page.expect_file_chooser() as chooser:
        player.button("Open a file").click()
    lines = f"{json.dumps(game.record())}\n".encode() * 3
    chooser.value.set_files({"name": "games.jsonl", "mimeType": "text/plain", "buffer": lines})
    check(player, "replay-file", player.page.get_by_label("Game"))
