"""Whole journeys: from the first screen to a result, and on to the next game."""

import re
from uuid import UUID

from playwright.sync_api import expect

from tests.harness.api import Caller, ok
from tests.web.player import PLAIN_HTTP_HOST, play_hand, red_against_black, suits


def test_one_click_deals_a_game_against_three_bots(player, api):
    requests = player.record_requests()
    player.open().button("Play now").click()

    expect(player.hand).to_have_count(13)
    expect(player.page.get_by_text("Your turn", exact=True)).to_be_visible()
    view = Caller(api, player.game_id).view()
    assert [seat["bot"] for seat in view["seats"]] == [None, "random", "heuristic", "expert"]
    assert player.cards(".layout") == {card for row in view["layout"].values() for card in row}
    assert [r.url for r in requests if not r.url.startswith(f"{player.url}/")] == []


def test_two_browsers_and_a_bot_finish_a_game_and_meet_again(new_player, api):
    north, east, watcher = new_player().open(), new_player(), new_player()
    north.page.get_by_role("link", name="Set up a table").click()
    north.page.get_by_label("Your name").fill("North")
    north.page.get_by_role("radio", name="3", exact=True).check()
    north.button("Create the table").click()
    invitation = north.page.get_by_label("Invitation link").input_value()
    game = Caller(api, north.game_id)
    assert invitation == f"{north.url}/#game={game.id}"

    east.page.goto(invitation)
    east.page.get_by_label("Your name").fill("East")
    east.button("Take a seat").click()
    expect(east.button("Deal the cards")).to_be_visible()
    north.button("Deal the cards").click()
    game.view(after=1, wait=30)
    end = play_hand(game, [north, east])

    assert end["status"] == "finished"
    watcher.page.goto(invitation)
    winner = ["North", "East", "Coral bot"][end["winner"]]
    left = {card for cards in end["last_hand"]["cards_left"] for card in cards}
    for seat, person in [(0, north), (1, east), (None, watcher)]:
        headline = "You win the game" if seat == end["winner"] else f"{winner} wins the game"
        expect(person.heading(headline)).to_be_visible()
        assert person.cards(".leftovers") == left
        assert person.cards(".layout") == set(suits("CDHS")) - left

    east.button("Rematch").click()
    north.button("Join the rematch").click()
    watcher.page.get_by_role("link", name="Watch the rematch").click()
    north.button("Deal the cards").click()
    for person in north, east:
        expect(person.hand.first).to_be_visible()
    assert north.game_id == east.game_id == watcher.game_id == game.view()["next_game_id"]
    assert not north.cards(".hand") & east.cards(".hand")
    assert not watcher.cards(".hand")


def test_the_form_sets_every_house_rule_and_seat(player, api):
    page = player.open("#setup").page
    page.get_by_role("radio", name="6", exact=True).check()
    for seat, choice in enumerate(["Random bot", "A friend", "Expert bot"], start=2):
        page.get_by_label(f"Seat {seat}").select_option(label=choice)
    page.get_by_label("Hands to win").fill("3")
    page.get_by_role("radio", name="7 of spades").check()
    page.get_by_label("Cards left score").select_option("pips")
    page.get_by_label("Pass automatically").check()
    page.get_by_role("spinbutton", name="Free passes").fill("2")
    expect(page.get_by_label("Pass automatically")).to_be_disabled()
    page.get_by_label("Turn clock").select_option(label="5 minutes")
    player.button("Create the table").click()

    view = Caller(api, player.game_id).view()
    assert view["rules"] == {
        "hands_to_win": 3,
        "leftover_points": "pips",
        "opening_card": "7S",
        "voluntary_passes": 2,
        "hands_to_play": None,
        "points_limit": None,
    }
    assert (view["turn_seconds"], view["auto_pass"]) == (300, False)
    bots = [None, "random", None, "expert", "heuristic", "heuristic"]
    assert [seat["bot"] for seat in view["seats"]] == bots
    assert [seat["seat"] for seat in view["seats"] if seat["open"]] == [2]


def test_the_creator_fills_a_seat_with_a_bot_and_sees_only_its_own_cards(player, api):
    game, requests = api.create(seats=[{}, {"open": True}]), player.record_requests()
    player.sit(game, as_creator=True).button("Random bot for seat 2").click()

    expect(player.hand).to_have_count(26)
    view = game.view()
    assert view["seats"][1]["bot"] == "random"
    player.catch_up(view["version"])
    assert player.cards(".hand") == set(view["seats"][0]["cards"])
    assert not player.cards("body") & set(view["seats"][1]["cards"])
    as_host = [r for r in requests if game.token in r.headers.get("x-sevens-token", "")]
    assert [request.method for request in as_host] == ["PATCH"]
    assert not any(token in r.url for r in requests for token in (game.token, game.seat_tokens[0]))


def test_bots_moves_are_shown_one_by_one(new_player, api):
    game = api.create(seats=[{}, *[{"bot": "heuristic"}] * 3])
    game.deal(hands=[suits(suit) for suit in "DCHS"])
    player = new_player(hurried=False, reduced_motion="no-preference").sit(game)
    player.page.evaluate("""() => {
        window.seen = [];
        new MutationObserver(() => seen.push([
            document.querySelectorAll(".layout .card").length,
            document.querySelectorAll(".playable").length,
            performance.now(),
        ])).observe(document.querySelector(".table"), {attributeFilter: ["data-version"]});
    }""")

    player.play("7 of diamonds")

    player.catch_up(5)
    laid, playable, times = zip(*player.page.evaluate("seen"), strict=True)
    assert laid == (1, 2, 3, 4)
    assert playable == (0, 0, 0, 2)
    assert times[-1] - times[0] > 1000


def test_a_match_keeps_the_score_between_hands(player, api):
    rules = {"hands_to_win": 2, "leftover_points": "cards"}
    game = red_against_black(api, {"bot": "random"}, rules=rules)
    game.play_hand()
    player.sit(game)

    expect(player.heading("You win hand 1")).to_be_visible()
    titles = ["Player", "Cards left", "This hand", "Total", "Hands won"]
    expect(player.page.get_by_role("columnheader")).to_have_text(titles)
    loser = player.page.get_by_role("row", name="Teal bot")
    expect(loser.get_by_role("cell")).to_have_text(["", "1", "1", ""])
    player.button("Deal the next hand").click()

    expect(player.page.get_by_text("Hand 2 · First to 2")).to_be_visible()
    expect(player.seat(0).get_by_role("img", name="1 of 2 hands won")).to_be_visible()
    expect(player.seat(1)).to_contain_text("1 pt")
    player.button("Score").click()
    expect(player.heading("After hand 1")).to_be_visible()


def test_an_automatic_deal_does_not_hide_the_result(player, api):
    seats = [{"name": "North"}, {"bot": "heuristic"}]
    game = api.create(seats=seats, rules={"hands_to_win": 2}, auto_deal=True)
    player.sit(game)

    view = game.play_hand()

    assert view["hand_number"] == 2
    player.catch_up(view["version"])
    expect(player.page.get_by_role("log")).to_contain_text(re.compile("wins? hand 1.*dealt"))
    assert player.cards(".hand") == set(view["seats"][0]["cards"])


def test_a_card_that_does_not_fit_is_refused_in_words(player, api):
    game = red_against_black(api, {"bot": "random"})
    game.move("7D")
    player.sit(game)

    player.button("9 of diamonds").click(position={"x": 14, "y": 20}, force=True)

    expect(player.notice).to_contain_text("The 9 of diamonds cannot be played until the 8 of")
    expect(player.button("Pass")).to_be_disabled()
    player.page.locator("[data-place='8D']").click()
    expect(player.laid("8D")).to_be_visible()
    expect(player.notice).to_be_empty()


def test_a_hint_is_offered_against_bots_alone(new_player, api):
    solo, shared = red_against_black(api, {"bot": "random"}), red_against_black(api)
    solo.move("7D")
    move = ok(solo.get("/hint"))["move"]
    player = new_player().sit(solo)

    player.button("Hint").click()

    expect(player.text("Expert would play the")).to_be_visible()
    assert player.cards(".suggested:focus") == {move}
    player.page.keyboard.press("Enter")
    expect(player.laid(move)).to_be_visible()
    expect(player.sit(shared).button("Pass")).to_be_visible()
    expect(player.button("Hint")).to_be_hidden()


def test_the_tabs_title_says_when_it_is_your_turn(player, api):
    game = red_against_black(api)
    expect(player.sit(game, 1).page).to_have_title("Sevens")
    game.move("7D")
    expect(player.page).to_have_title("Your turn · Sevens")
    game.move("7C")
    expect(player.page).to_have_title("Sevens")


def test_the_result_can_be_put_aside_and_brought_back(player, api):
    game = red_against_black(api)
    game.play_hand()
    player.sit(game).button("See the rows").click()

    expect(player.heading("You win the game")).to_be_hidden()
    player.laid("7S").click()  # Nothing covers it.
    player.button("Show the result").click()
    expect(player.heading("You win the game")).to_be_focused()
    player.page.keyboard.press("Escape")
    expect(player.button("Show the result")).to_be_focused()


def test_free_passes_are_counted_down(player, api):
    game = red_against_black(api, {"bot": "random"}, rules={"voluntary_passes": 1})
    game.move("7D")

    player.sit(game).button("Pass 1 free").click()

    player.catch_up(5)
    expect(player.button("Pass 0 free")).to_be_disabled()
    assert game.view()["moves"][2] == "pass"


def test_it_plays_over_plain_http(new_player, server):
    player = new_player(f"http://{PLAIN_HTTP_HOST}:{server.port}").open()
    assert player.page.evaluate("isSecureContext") is False

    with player.page.expect_request("**/v1/games") as creation:
        player.button("Play now").click()

    expect(player.page.get_by_text("Your turn", exact=True)).to_be_visible()
    player.page.keyboard.press("Enter")
    expect(player.page.get_by_role("log")).to_contain_text(re.compile("You (played|passed)"))
    player.button("Invite").click()
    # It says so only for a moment.
    player.button("Copy link").evaluate("""button => new MutationObserver(() => {
        window.sawCopied ||= button.textContent === "Copied";
    }).observe(button, {childList: true})""")
    player.button("Copy link").click()
    player.wait_until(lambda: player.page.evaluate("window.sawCopied"))
    key = creation.value.headers["idempotency-key"]
    assert key == str(UUID(key, version=4))


def test_every_key_is_a_new_version_4_uuid(player):
    keys = player.open().page.evaluate("""async () => {
        const { randomKey } = await import("./client.js");
        return Array.from({ length: 200 }, randomKey);
    }""")

    assert len(set(keys)) == 200
    assert keys == [str(UUID(key, version=4)) for key in keys]
