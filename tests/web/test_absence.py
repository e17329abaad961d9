"""Players who step away, vanish and come back."""

import re

from playwright.sync_api import expect

from tests.web.player import red_against_black


def away(game):
    return [seat["away"] for seat in game.view()["seats"]]


def test_a_bot_covers_for_a_player_who_steps_away_until_one_press(new_player, api):
    game = red_against_black(api)
    north, south = new_player().sit(game, 0), new_player().sit(game, 1)

    north.button("Leave").click()
    north.button("Step away").click()

    expect(south.page.get_by_role("log")).to_contain_text(
        "North is away.A bot played the 7 of diamonds for North."
    )
    expect(south.seat(0)).to_contain_text("Away")
    north.page.reload()
    north.button("Take my seat back").click()
    expect(south.page.get_by_role("log")).to_contain_text("North is back.")
    south.play("7 of clubs")
    north.play("7 of hearts")
    expect(south.laid("7H")).to_be_visible()


def test_a_game_against_bots_waits_for_a_player_who_steps_away(player, api):
    game = red_against_black(api, {"bot": "random"})
    player.sit(game).button("Leave").click()
    player.button("Step away").click()

    expect(player.text("The game is waiting.")).to_be_visible()
    expect(player.page).to_have_title("Sevens")
    expect(player.button("Take my seat back")).to_be_focused()
    player.page.keyboard.press("Enter")

    expect(player.button("7 of diamonds")).to_be_focused()
    assert game.view()["moves"] == []


def test_after_a_while_a_guest_can_have_a_bot_cover(player, api):
    game = red_against_black(api, patience_seconds=2)
    player.sit(game, 1).button("Bring in a bot").click()
    player.button("Let a bot play").click()

    expect(player.laid("7D")).to_be_visible()
    assert away(game) == [True, False]
    assert game.seat(0).view()["you"] == 0


def test_nobody_is_offered_a_bot_too_soon_and_a_spectator_never(new_player, api):
    patient, impatient = (red_against_black(api, patience_seconds=s) for s in (600, 1))
    guest, watcher = new_player().sit(patient, 1), new_player().watch(impatient)

    expect(new_player().sit(impatient, 1).button("Bring in a bot")).to_be_visible()
    for person in guest, watcher:
        expect(person.button("Bring in a bot")).to_be_hidden()


def test_the_creator_can_have_a_bot_cover_in_a_game_with_no_patience(new_player, api):
    game = red_against_black(api)
    player = new_player(hurried=False)
    player.page.clock.install()
    player.sit(game, 1, as_creator=True)
    expect(player.button("Bring in a bot")).to_be_hidden()

    player.page.clock.fast_forward("01:01")
    player.button("Bring in a bot").click()
    player.button("Let a bot play").click()

    expect(player.laid("7D")).to_be_visible()
    assert away(game) == [True, False]


def test_nothing_happens_to_a_player_who_moves_while_the_question_is_open(player, api):
    game = red_against_black(api, patience_seconds=1)
    player.sit(game, 1, as_creator=True).button("Bring in a bot").click()
    for card in "7D", "7C":  # So it is even that player's turn again.
        game.move(card)

    player.button("Let a bot play").click()

    expect(player.notice).to_have_text("North has moved, so nothing was changed.")
    assert (away(game), game.view()["version"]) == ([False, False], 3)


def test_nor_to_one_who_moves_while_the_request_is_on_its_way(player, api):
    game = red_against_black(api, patience_seconds=1)

    def move_first(route):
        game.move("7D")
        route.continue_()

    player.sit(game, 1, as_creator=True).page.route("**/seats/0", move_first)
    player.button("Bring in a bot").click()
    player.button("Let a bot play").click()

    expect(player.notice).to_have_text("North has moved, so nothing was changed.")
    assert away(game) == [False, False]


def test_the_front_page_lists_your_games_until_you_have_seen_their_results(player, api):
    yours, theirs = (red_against_black(api, {"name": name}) for name in ("East", "West"))
    theirs.move("7D")
    waiting = api.create(seats=[{}, {"open": True}], turn_seconds=300)
    finished, deleted = red_against_black(api), red_against_black(api)
    for game in yours, theirs, waiting, finished, deleted:
        player.remember(game)
    finished.play_hand()
    deleted.delete()
    player.open().button("Play now").click()
    expect(player.hand).to_have_count(13)

    player.link("Sevens").click()

    listed = player.page.get_by_role("region", name="Your games").get_by_role("link")
    expect(listed.locator(".name, .state")).to_have_text(
        [
            *("With 3 bots", "Your turn"),
            *("With East", "Your turn"),
            *("With South", "You win the game"),
            *("Your table", "Waiting for 1 player"),
            *("With West", "In play"),
        ]
    )
    expect(listed.nth(3)).to_contain_text(re.compile(r"\d \w+ ago · One hand · 5 minutes a turn$"))
    expect(player.page).to_have_title("Your turn · Sevens")
    player.link("With South").click()
    expect(player.heading("You win the game")).to_be_visible()
    player.link("New game").click()
    expect(listed).to_have_count(4)
    player.link("With East").click()
    expect(player.button("7 of diamonds")).to_be_enabled()


def test_games_against_bots_never_crowd_out_an_unfinished_one(player, api):
    player.remember(red_against_black(api))
    player.open().page.evaluate("""async () => {
        const { saveGame } = await import("./web/client/storage.js");
        for (let game = 0; game < 60; game++) saveGame(`${game}`, { settled: true });
    }""")

    player.page.reload()

    expect(player.link("With South")).to_be_visible()
    assert player.page.evaluate("localStorage.length") == 50
