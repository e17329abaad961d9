"""The table on a bad network, beside other tabs, and at games that are not there."""

import pytest
from playwright.sync_api import expect

from tests.harness.api import Api
from tests.harness.processes import Server
from tests.web.player import red_against_black


def test_a_lost_connection_mends_itself(player, api):
    game = red_against_black(api)
    player.sit(game, 1).profile.set_offline(True)
    expect(player.connection).to_contain_text("Connection lost")

    game.move("7D")
    player.profile.set_offline(False)

    expect(player.laid("7D")).to_be_visible()
    expect(player.connection).to_be_empty()


def test_a_move_made_while_the_server_is_down_arrives_after_its_restart(new_player):
    with Server() as server, Api(server.url) as api:
        player = new_player(server.url).sit(red_against_black(api))
        server.kill()
        expect(player.connection).to_contain_text("Connection lost")
        player.play("7 of diamonds")

        server.start()

        expect(player.laid("7D")).to_be_visible()
        expect(player.connection).to_be_empty()


def lose_first_answer(player, pattern):
    """The server gets the request, and the browser never hears back."""

    def lose(route):
        route.fetch()
        route.abort()

    player.page.route(pattern, lose, times=1)


def test_a_move_whose_answer_is_lost_is_sent_again_and_made_once(player, api):
    game = red_against_black(api, {"bot": "random"})
    lose_first_answer(player.sit(game), "**/play")

    with player.page.expect_response("**/play") as answer:
        player.play("7 of diamonds")

    assert answer.value.headers["idempotent-replayed"] == "true"
    assert answer.value.request.post_data_json == {"card": "7D", "expected_version": 1}
    player.catch_up(3)
    expect(player.notice).to_be_empty()


def test_a_join_whose_answer_is_lost_takes_one_seat(player, api):
    game = api.create(seats=[{"open": True}] * 3)
    lose_first_answer(player.watch(game), "**/join")

    player.button("Take a seat").click()

    expect(player.heading("Waiting for 2 players")).to_be_visible()
    assert [seat["open"] for seat in game.view()["seats"]] == [False, True, True]


def test_with_no_server_play_now_says_so_and_can_be_tried_again(player):
    player.open().profile.set_offline(True)
    player.button("Play now").click()
    expect(player.notice).to_contain_text("The server cannot be reached")

    player.profile.set_offline(False)
    player.button("Play now").click()

    expect(player.hand).to_have_count(13)


def test_seven_tabs_leave_a_connection_for_a_move(new_player, api):
    game = red_against_black(api)
    player = new_player(hurried=False).sit(game)
    tabs = [player.profile.new_page() for _ in range(6)]
    for tab in tabs:
        tab.goto(player.page.url)
        expect(tab.locator(".playable")).to_be_visible()
    waits = [request for request in player.requests if "wait=25" in request.url]
    assert 0 < sum(wait.timing["responseEnd"] < 0 and not wait.failure for wait in waits) < 6

    player.play("7 of diamonds")

    for tab in tabs:
        expect(tab.locator(".layout .card")).to_be_visible()


def test_the_table_waits_and_does_not_poll(player, api):
    game = red_against_black(api)
    player.sit(game, 1)
    for version, card in enumerate(["7D", "7C", "8D"], start=2):
        game.move(card)
        player.catch_up(version)

    # One look on arrival, a wait and its events for each move, and the wait now under way.
    assert sum("/v1/" in request.url for request in player.requests) <= 1 + 2 * 3 + 1


@pytest.mark.parametrize("game_id", ["k3Jd9s0QpX2mZr7TbV1wYg", "..", "a/b%3Fc"])
def test_an_unknown_game_says_so(player, game_id):
    player.open(f"#game={game_id}")

    expect(player.heading("No such table")).to_be_visible()
    player.page.get_by_role("link", name="New game").click()
    expect(player.button("Play now")).to_be_visible()


def test_a_deleted_game_says_so_and_is_forgotten(player, api):
    game = red_against_black(api)
    player.sit(game)

    game.delete()

    expect(player.heading("No such table")).to_be_visible()
    assert player.page.evaluate("localStorage.length") == 0


def test_a_browser_that_refuses_storage_can_still_play(player):
    player.profile.add_init_script("""
        for (const area of ["localStorage", "sessionStorage"]) {
            Object.defineProperty(window, area, {get() { throw new DOMException("Denied") }});
        }""")

    player.open().button("Play now").click()

    expect(player.hand).to_have_count(13)


def test_a_server_with_no_room_for_waiters_is_polled(new_player):
    with Server(max_waiters=0) as server, Api(server.url) as api:
        game = red_against_black(api)
        player = new_player(server.url)
        with player.page.expect_response(lambda response: response.status == 503):
            player.sit(game, 1)

        game.move("7D")

        expect(player.laid("7D")).to_be_visible()
        expect(player.connection).to_be_empty()
