"""The replay viewer: from a result, from a link and from files."""

import json
import re
import subprocess

import pytest
from playwright.sync_api import expect

from tests.cli.test_replay import played
from tests.harness.processes import ROOT, SEVENS
from tests.web.player import red_against_black, suits


@pytest.fixture(scope="module")
def match(api):
    """Three hands, played by bots."""
    rules = {"hands_to_play": 3, "leftover_points": "pips"}
    return api.create(seats=[{"bot": "heuristic"}] * 3, rules=rules, auto_deal=True, seed=1)


def expect_position(player, hand, made):
    """Every card is where it was after this many moves."""
    expect(player.text(f"Move {made} of {len(hand['moves'])}")).to_be_visible()
    laid = set(hand["moves"][:made]) - {"pass"}
    assert player.cards(".replay .layout") == laid
    for seat, dealt in enumerate(hand["cards"]):
        shown = player.page.locator(f".holdings [data-seat='{seat}'] .card:visible")
        assert set(shown.evaluate_all("all => all.map(c => c.dataset.card)")) == set(dealt) - laid


def open_file(player, content, name="game.json"):
    with player.page.expect_file_chooser() as chooser:
        player.button("Open a file").click()
    chooser.value.set_files({"name": name, "mimeType": "text/plain", "buffer": content})


def test_a_link_steps_through_any_hand_with_every_card_showing(new_player, match):
    hands, player = match.record()["hands"], new_player().open(f"#replay={match.id}")
    expect_position(player, hands[0], 0)

    for _ in range(3):
        player.button("Next move").click()
    player.page.keyboard.press("ArrowLeft")
    expect_position(player, hands[0], 2)
    player.page.get_by_label("Hand").select_option("3")
    player.button("Go to the end").click()
    expect_position(player, hands[2], len(hands[2]["moves"]))
    winner = ["Gold", "Teal", "Coral"][match.view()["winner"]]
    expect(player.text(f"and went out. {winner} bot won the game.")).to_be_visible()

    player.page.get_by_role("slider", name="Move").fill("20")
    player.button("Share").click()
    friend = new_player()
    friend.page.goto(player.page.get_by_label("Replay link").input_value())
    expect_position(friend, hands[2], 20)


def test_it_plays_on_from_hand_to_hand_and_stops_at_the_end(player, match):
    last = match.record()["hands"][2]
    player.open(f"#replay={match.id}&hand=2&move=999").page.get_by_label("Speed").select_option("4")

    player.button("Play").click()

    expect(player.text("won the game")).to_be_visible()
    expect(player.button("Play")).to_be_visible()
    expect_position(player, last, len(last["moves"]))


def test_a_record_can_be_saved(player, match):
    player.open(f"#replay={match.id}").button("Share").click()
    with player.page.expect_download() as download:
        player.link("Save the record").click()
    assert json.loads(download.value.path().read_text()) == match.holding(None).record()


def test_back_leads_from_a_replay_to_its_table_and_then_out_of_the_game(player, api):
    game = red_against_black(api)
    game.play_hand()
    player.remember(game).open().watch(game)
    for close in (player.page.go_back, player.button("Back to the table").click):
        player.button("Replay").click()
        expect(player.button("Next move")).to_be_visible()
        close()
        expect(player.button("Next move")).to_be_hidden()
        player.page.wait_for_function("() => history.state === null")
        assert player.game_id == game.id

    player.page.go_back()
    expect(player.button("Play now")).to_be_visible()


def test_a_replay_from_the_result_gives_way_to_your_next_turn(player, api):
    game = red_against_black(api, rules={"hands_to_win": 2})
    game.play_hand()
    player.sit(game).button("Replay").click()
    player.button("Play").press("ArrowRight")
    expect_position(player, game.record()["hands"][0], 1)
    expect(player.text("You played the 7 of diamonds.").first).to_be_visible()
    player.button("Back to the table").click()
    player.button("Replay").click()
    expect(player.button("Play")).to_be_focused()

    game.deal(hands=[suits("DH"), suits("CS")])

    expect(player.button("7 of diamonds")).to_be_focused()
    player.button("Score").click()
    player.button("Replay").click()
    expect_position(player, game.record()["hands"][0], 0)


def test_the_hand_in_play_has_no_replay(player, api):
    player.open(f"#replay={red_against_black(api).id}")
    expect(player.text("No hand of this game has been finished yet.")).to_be_visible()

    player.open("#replay=k3Jd9s0QpX2mZr7TbV1wYg")
    expect(player.heading("No such table")).to_be_visible()


def test_one_press_watches_the_bots(player):
    player.open().link("Replays").click()
    player.button("Watch the bots").click()

    expect(player.text("won the game")).to_be_visible()


@pytest.mark.parametrize(
    ("indent", "encoding"), [(None, "utf-8"), (2, "utf-8-sig"), (2, "utf-16"), (None, "utf-16-be")]
)
def test_a_record_opens_however_it_was_saved(player, match, indent, encoding):
    requests = player.record_requests()
    record = match.record()
    record["seats"][0]["name"] = "Zoë <b>"
    text = json.dumps(record, indent=indent, ensure_ascii=False).replace("\n", "\r\n") + "\r\n"
    mark = "\ufeff" if encoding == "utf-16-be" else ""

    open_file(player.open("#replay"), (mark + text).encode(encoding))

    expect_position(player, record["hands"][0], 0)
    expect(player.page.locator(".holdings")).to_contain_text("Zoë <b>")
    assert not any("/v1/" in request.url for request in requests)


@pytest.mark.parametrize("sample", ["format-1/redis-expected.json", "record-2.json"])
def test_a_record_of_each_format_opens(player, sample):
    stored = json.loads((ROOT / "tests/formats" / sample).read_bytes())
    record = stored["games"][0]["record"] if "games" in stored else stored

    open_file(player.open("#replay"), json.dumps(record).encode())

    expect_position(player, record["hands"][0], 0)


def test_a_tournaments_games_are_listed_by_bot_with_their_faults(player, tmp_path):
    (tmp_path / "broken.py").write_text("def choose(view):\n    raise ValueError('no idea')\n")
    bots = ["random", "heuristic", "broken.py:choose"]
    options = ["--players", "2", "--deals", "2", "--seed", "1", "--jobs", "1", "--out", "out"]
    subprocess.run([*SEVENS, "tournament", *bots, *options], cwd=tmp_path, check=True)
    lines = (tmp_path / "out/games.jsonl").read_bytes()
    records = [json.loads(line) for line in lines.splitlines()]
    faulty = [record for record in records if "faults" in record]
    games = player.open("#replay").page.get_by_label("Game")

    open_file(player, lines + b'{"format": 1, "sea', "games.jsonl")

    expect(games.get_by_role("option")).to_have_count(len(records) + 1)
    games.select_option(index=len(records))
    expect(
        player.text(f"Record {len(records) + 1} cannot be shown. It is not JSON")
    ).to_be_visible()
    player.page.get_by_label("Player").select_option("broken.py:choose")
    expect(games.get_by_role("option")).to_have_count(len(faulty))
    move = faulty[0]["faults"][0]["move"]
    player.page.get_by_role("slider", name="Move").fill(str(move))
    expect_position(player, faulty[0]["hands"][0], move)
    expect(player.page.locator(".caption")).to_contain_text("broken.py:choose forfeited here")


def test_a_match_on_points_shows_each_seats_score_as_it_stands(player, match):
    hands = match.record()["hands"]
    notes = player.open(f"#replay={match.id}&hand=2").page.locator(".holdings .notes")
    for so_far in (hands[:1], hands[:2]):
        scores = [
            (sum(h["winner"] == seat for h in so_far), sum(h["points"][seat] for h in so_far))
            for seat in range(3)
        ]
        expect(notes).to_have_text(
            [re.compile(f"^{won} won · {sum_} point") for won, sum_ in scores]
        )
        player.button("Go to the end").click()


def test_records_open_however_they_were_joined(player, match, api):
    record = match.record()
    other = api.create(seats=[{"bot": "random"}] * 2, auto_deal=True)
    bulk = api.post("/v1/bulk/records", json={"game_ids": [other.id, match.id, "A" * 22]})
    games = player.open("#replay").page.get_by_label("Game")
    for content, count in (
        (json.dumps(record | {"id": '}"{'}) * 2, 2),
        (json.dumps([record] * 3, indent=2), 3),
        (json.dumps(record, indent=2) * 3 + '{"format', 4),
        (f'{{"format": [\n{json.dumps(record)}\n', 2),
        (bulk.text, 3),
    ):
        open_file(player, content.encode())
        expect(games.get_by_role("option")).to_have_count(count)
        games.select_option(index=1)
        expect_position(player, record["hands"][0], 0)
    games.select_option(index=2)
    expect(player.text("Record 3 cannot be shown. The server said:")).to_be_visible()


def test_a_stand_ins_win_and_a_resignation_are_shown_as_what_they_are(player):
    record = played() | {"seats": [{"name": name} for name in ("Ann", "Ben", "Cam", "Dee")]}
    [hand], won = record["hands"], record["winner"]
    name, fault = record["seats"][won]["name"], {"seat": won, "hand": 1, "move": 9}

    def resigned(*seats):
        return {"seats": [s | {"resigned": n in seats} for n, s in enumerate(record["seats"])]}

    cut_short = {"format": 3, "hands": [hand | {"moves": hand["moves"][:5], "winner": None}]}
    caption = player.open("#replay").page.locator(".caption")
    for changes, ending in (
        ({"faults": [fault]}, f"The stand-in for {name} played .* nobody won the game.$"),
        (resigned(won), "A bot won the game, in a seat that had resigned.$"),
        ({"faults": [fault], "winner": None}, "nobody won the game.$"),
        (cut_short | resigned(0, 1, 3) | {"winner": 2}, "Cam won the game by resignation.$"),
    ):
        open_file(player, json.dumps(record | changes).encode())
        expect(caption).to_contain_text("The deal.")
        player.button("Go to the end").click()
        expect(caption).to_have_text(re.compile(ending))


def test_under_a_house_rule_that_it_does_not_know_no_card_is_shown_as_fitting(player):
    record = played()
    record["rules"]["jokers"] = 2
    open_file(player.open("#replay"), json.dumps(record).encode())
    player.button("Next move").click()
    expect_position(player, record["hands"][0], 1)
    expect(player.page.locator(".holdings .fits")).to_have_count(0)


def test_a_file_that_cannot_be_shown_says_why(player, api):
    game = red_against_black(api)
    game.play_hand()
    record = game.record()
    [hand] = record["hands"]

    def changed(**changes):
        return json.dumps(record | {"hands": [hand | changes]})

    causes = {
        " \n": "It is empty.",
        "rank,bot\n1,expert\n": "It is not JSON",
        json.dumps(game.view()): "It is not a game’s record.",  # noqa: RUF001
        json.dumps(record | {"format": 4}): "Its format is newer",
        json.dumps(record | {"seats": [{"name": 7}, {}]}): "name or bot is not text",
        json.dumps(record | {"hands": [None]}): "a list of cards for each seat",
        changed(cards=[hand["cards"][0]] * 2): "not one pack of 52",
        changed(moves=["7D", "8D"]): "Move 2 is not a card that the seat on turn holds.",
        changed(moves=["7D", "9C"]): "Move 2, the 9 of clubs, does not fit.",
        changed(moves=hand["moves"][:-1]): "end before anyone has gone out",
        changed(moves=[*hand["moves"], "pass"]): "comes after a seat has gone out",
        json.dumps(record | {"winner": 1 - record["winner"]}): "Its winner is not the one that",
        json.dumps(record | {"winner": None}): "Its winner is not the one that",
        json.dumps(record | {"hands": [hand, hand]}): "It comes after the game was won.",
        changed(winner=1 - hand["winner"]): "Its winner is not the seat that went out.",
        changed(points=[0, 9]): "Its points do not fit its cards.",
        "\n" * 100_001 + "{": "over 100,000 lines",
    }
    for content, cause in causes.items():
        player.clear_screen().open("#replay")
        open_file(player, content.encode())
        expect(player.text(cause)).to_be_visible()


def test_a_file_past_the_limit_is_refused_unread(player, tmp_path):
    with (tmp_path / "huge.jsonl").open("wb") as huge:
        huge.truncate(64 * 2**20 + 1)
    with player.open("#replay").page.expect_file_chooser() as chooser:
        player.button("Open a file").click()

    chooser.value.set_files(huge.name)

    expect(player.text("huge.jsonl cannot be shown. It is over 64 MiB.")).to_be_visible()
