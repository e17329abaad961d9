"""The table on a phone, by keyboard, through a screen reader and with less motion."""

import pytest
from playwright.sync_api import expect

from tests.harness.api import first_legal, ok
from tests.web.player import PHONE, play_hand, red_against_black
from tests.web.test_screens import overlap

# The cards whose rank and suit are not both in sight, or that are off the screen.
HIDDEN_CARDS = """cards => cards.filter(card => {
    const corner = [...card.querySelectorAll(".full > path")].slice(0, 2);
    const {left, right, bottom} = card.getBoundingClientRect();
    return left < 0 || right > innerWidth || bottom > innerHeight || corner.some(mark => {
        const {x, y, width, height} = mark.getBoundingClientRect();
        return !card.contains(document.elementFromPoint(x + width * 0.8, y + height * 0.8));
    });
}).map(card => card.ariaLabel)"""


@pytest.mark.parametrize(("width", "height"), [(320, 568), (390, 760), (800, 370)])
def test_26_cards_fit_a_phone_and_can_be_tapped(new_player, api, width, height):
    game = red_against_black(api, {"bot": "random"})
    phone = new_player(viewport={"width": width, "height": height}, is_mobile=True, has_touch=True)
    phone.sit(game)

    expect(phone.hand).to_have_count(26)
    assert phone.hand.evaluate_all(HIDDEN_CARDS) == []
    for place in "AC", "KH":
        expect(phone.page.locator(f"[data-place='{place}']")).to_be_in_viewport(ratio=0.99)
    size = "[document.documentElement.scrollWidth, document.documentElement.scrollHeight]"
    assert phone.page.evaluate(size) == [width, height]
    phone.button("7 of diamonds").tap(position={"x": 10, "y": 16})
    expect(phone.laid("7D")).to_be_visible()


def test_a_hinted_card_hides_none_in_the_row_behind_it(new_player, api):
    game = red_against_black(api, {"bot": "random"})
    phone = new_player(viewport=PHONE, has_touch=True).sit(game)
    for card in "7D", "6D", "8D", "7H":
        version = ok(game.move(card))["version"]
    phone.catch_up(version)

    phone.button("Hint").tap()

    expect(phone.page.locator(".suggested")).to_be_visible()
    for card in phone.page.locator(".playable").all():
        card.evaluate("card => card.classList.add('suggested')")
    assert phone.hand.evaluate_all(HIDDEN_CARDS) == []


def test_on_a_phone_long_names_differ_headings_are_legible_and_notices_cover_no_button(
    new_player, api
):
    names = ["Alexandra Johnson-Smith", "Alexandra Johnson-Brown", "Sam", "Sam"]
    rules = {"hands_to_win": 3, "leftover_points": "pips"}
    game = api.create(seats=[{}, *({"name": name} for name in names)], rules=rules)
    game.play_hand()
    game.deal()
    phone = new_player(viewport=PHONE).sit(game)
    expect(phone.page.locator(".others .name")).to_contain_text(
        ["A…Smith", "A…Brown", "4: Sam", "5: Sam"]
    )

    game.change_seat(1, bot="random", name=None)

    expect(phone.notice).to_contain_text("Alexandra Johnson-Smith has left")
    notice = phone.notice.bounding_box()
    buttons = phone.page.get_by_role("button").all()
    assert not any(overlap(notice, button.bounding_box()) for button in buttons)
    phone.button("Score").click()
    expect(phone.page.get_by_role("columnheader", name="Total")).to_have_css("font-size", "12px")
    cut_off = "names => names.filter(name => name.scrollWidth > name.clientWidth).length"
    assert phone.page.locator("dialog .name").evaluate_all(cut_off) == 0
    phone.open(f"#replay={game.id}")
    expect(phone.page.locator(".holdings .name")).to_have_count(5)
    assert phone.page.locator(".holdings .name").evaluate_all(cut_off) == 0


def test_a_game_starts_by_keyboard_alone(player):
    expect(player.open().button("Play now")).to_be_visible()
    player.page.keyboard.press("Tab")
    player.page.keyboard.press("Enter")

    expect(player.page.locator(".playable:focus, .pass:focus")).to_be_visible()


def test_the_arrows_choose_among_the_raised_cards(player, api):
    game = red_against_black(api, {"bot": "random"})
    game.move("7D")
    keyboard = player.sit(game).page.keyboard
    raised, other = player.button("6 of diamonds"), player.button("5 of diamonds")
    assert player.cards(".playable") == {"6D", "8D", "7H"}
    assert raised.bounding_box()["y"] < other.bounding_box()["y"] - 8
    expect(raised).to_be_focused()

    keyboard.press("ArrowLeft")
    expect(player.button("7 of hearts")).to_be_focused()
    keyboard.press("ArrowRight")
    keyboard.press("ArrowRight")
    keyboard.press("Enter")

    expect(player.laid("8D")).to_be_visible()


def test_a_screen_reader_is_told_the_cards_the_rows_and_the_moves(player, api):
    game = red_against_black(api)
    player.sit(game)
    for card in "7D", "7C", "8D", "7S":
        game.move(card)

    expect(player.page.get_by_role("log")).to_contain_text(
        "South played the 7 of spades. Your turn"
    )
    expect(player.page.get_by_role("region", name="The rows")).to_match_aria_snapshot("""
        - 'img "Clubs: 7 of clubs"'
        - 'img "Diamonds: 7 of diamonds to 8 of diamonds"'
        - 'img "Spades: 7 of spades"'
        - 'img "Hearts: not started"'
    """)
    expect(player.button("queen of hearts")).to_be_disabled()
    expect(player.button("7 of hearts")).to_be_enabled()
    expect(player.seat(1).get_by_role("img", name="24 cards")).to_be_visible()


def test_the_rules_name_this_tables_own(player, api):
    chosen = {"opening_card": "7H", "hands_to_win": 3, "voluntary_passes": 2}
    game = api.create(rules=chosen | {"leftover_points": "pips"})
    player.watch(game).button("Rules").click()

    rules = player.page.get_by_role("dialog", name="How to play")
    expect(rules).to_contain_text("Whoever holds the 7 of hearts opens")
    expect(rules).to_contain_text("The first to win 3 hands wins the game")
    expect(rules).to_contain_text("pass by choice, 2 times a hand")
    expect(rules).to_contain_text("from 1 for an ace to 13 for a king")
    expect(rules).not_to_contain_text("you must")
    player.page.keyboard.press("Escape")
    expect(player.button("Rules")).to_be_focused()


def test_the_focus_stays_with_your_cards_after_a_move_and_after_the_rules(player, api):
    game = red_against_black(api)
    keyboard, hand = player.sit(game).page.keyboard, player.page.locator(".hand")

    def read_the_rules():
        player.button("Rules").press("Enter")
        expect(player.heading("How to play")).to_be_focused()
        keyboard.press("Escape")

    read_the_rules()
    expect(player.button("7 of diamonds")).to_be_focused()
    keyboard.press("Enter")
    expect(hand).to_be_focused()
    read_the_rules()
    expect(hand).to_be_focused()
    game.move("7C")
    expect(player.button("6 of diamonds")).to_be_focused()


@pytest.mark.parametrize("hands_to_win", [1, 2])
def test_an_extra_enter_neither_skips_a_result_nor_calls_a_rematch(player, api, hands_to_win):
    game = red_against_black(api, {"bot": "random"}, rules={"hands_to_win": hands_to_win})
    view = game.view()
    while view["seats"][0]["card_count"] > 1:
        view = ok(game.move(first_legal(view)))
    end = play_hand(game, [player.sit(game)])
    expect(player.heading("You win")).to_be_focused()

    player.page.keyboard.press("Enter")

    assert game.view(after=end["version"], wait=1) == end
    player.page.keyboard.press("Tab")
    player.page.keyboard.press("Enter")
    expect(player.page.locator(".playable:focus, .pass:focus")).to_be_visible()


@pytest.mark.parametrize(("motion", "moves"), [("reduce", False), ("no-preference", True)])
def test_cards_fly_unless_less_motion_is_asked_for(new_player, api, motion, moves):
    game = red_against_black(api)
    player = new_player(reduced_motion=motion).sit(game, 1)
    player.page.evaluate("""() => new MutationObserver(() => {
        window.moving = document.getAnimations().length > 0;
    }).observe(document.querySelector(".layout"), {childList: true, subtree: true})""")

    game.move("7D")

    expect(player.laid("7D")).to_be_visible()
    assert player.page.evaluate("moving") is moves
