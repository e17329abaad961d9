"""The table on a bad network, beside other tabs, and at games that are not there."""

import json
import re

import pytest
from playwright.sync_api import expect

from tests.harness.api import Api
from tests.harness.processes import Redis, Server
from tests.web.player import only_with_long, red_against_black


@pytest.fixture
def player(new_player):
    return new_player(fresh=True)


def is_long_poll(request):
    """With a wait that a load balancer's 30 s would not cut."""
    wait = re.search(r"wait=([\d.]+)", request.url)
    return bool(wait) and 15 < float(wait[1]) <= 20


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


def test_the_table_follows_and_moves_by_socket(player, api):
    game = red_against_black(api)
    player.sit(game).wait_for_socket().play("7 of diamonds")
    player.catch_up(2)
    requests = player.record_requests()
    game.move("7C")

    expect(player.laid("7C")).to_be_visible()
    assert [message["type"] for message in player.sent_by_socket] == ["hello", "play"]
    assert not any(map(is_long_poll, requests))


def test_a_move_whose_socket_closes_is_sent_again_by_http_and_made_once(player, api):
    def close_before_the_answer(page_side):
        def from_server(text):
            if json.loads(text)["game"]["version"] > 1:
                page_side.close()
            else:
                page_side.send(text)
                delivered.append(text)

        page_side.connect_to_server().on_message(from_server)

    game, delivered = red_against_black(api, {"bot": "random"}), []
    player.page.route_web_socket("**/socket", close_before_the_answer)
    player.sit(game).wait_until(lambda: delivered)

    with player.page.expect_response("**/play") as answer:
        player.play("7 of diamonds")

    assert answer.value.headers["idempotent-replayed"] == "true"
    player.catch_up(3)
    expect(player.notice).to_be_empty()


def test_a_socket_that_dies_without_a_word_is_noticed_and_replaced(new_player, api):
    sockets, delivered = [], []

    def deliver_only_the_first_view(page_side):
        def from_server(text):
            if not delivered:
                page_side.send(text)
                delivered.append(text)

        server_side = page_side.connect_to_server()
        sockets.append(server_side)
        if len(sockets) == 1:
            server_side.on_message(from_server)

    game, player = red_against_black(api), new_player(hurried=False)
    player.page.clock.install()
    player.page.route_web_socket("**/socket", deliver_only_the_first_view)
    player.sit(game, 1).wait_until(lambda: delivered)
    game.move("7D")

    player.page.clock.fast_forward("00:31")

    expect(player.laid("7D")).to_be_visible()
    player.wait_until(lambda: len(sockets) == 2)


def test_a_proxy_that_leaves_the_socket_hanging_is_polled(new_player, api):
    game, player, sockets = red_against_black(api), new_player(hurried=False), []
    player.page.clock.install()
    player.page.route_web_socket("**/socket", lambda page_side: sockets.append(page_side))
    player.sit(game, 1).wait_until(lambda: sockets)

    with player.page.expect_request(is_long_poll):
        player.page.clock.fast_forward("00:06")
    game.move("7D")

    expect(player.laid("7D")).to_be_visible()


def test_the_table_goes_back_with_a_store_that_is_restored(new_player):
    with Redis() as redis, Server(redis_url=redis.url) as server, Api(server.url) as api:
        game = red_against_black(api)
        player = new_player(server.url).sit(game)
        redis.client.save()
        game.move("7D")
        expect(player.laid("7D")).to_be_visible()

        redis.restore_snapshot()

        player.catch_up(1)
        player.play("7 of diamonds")
        expect(player.laid("7D")).to_be_visible()


def test_a_move_whose_answer_is_lost_is_sent_again_and_made_once(new_player, no_sockets, api):
    game, player = red_against_black(api, {"bot": "random"}), new_player(no_sockets)
    player.sit(game).lose_first_answer("**/play")

    with player.page.expect_response("**/play") as answer:
        player.play("7 of diamonds")

    assert answer.value.headers["idempotent-replayed"] == "true"
    assert answer.value.request.post_data_json == {"card": "7D", "expected_version": 1}
    player.catch_up(3)
    expect(player.notice).to_be_empty()


def test_a_move_that_crosses_a_change_of_seats_is_still_made(new_player, no_sockets, api):
    game, player = red_against_black(api), new_player(no_sockets)

    def rename_first(route):
        game.change_seat(1, name="Renamed")
        route.continue_()

    player.sit(game).page.route("**/play", rename_first, times=1)
    player.play("7 of diamonds")

    expect(player.laid("7D")).to_be_visible()
    expect(player.notice).to_be_empty()


@pytest.mark.parametrize("reload", [False, True])
def test_a_join_whose_answer_is_lost_takes_one_seat(player, api, reload):
    game = api.create(seats=[{"open": True}] * 3)
    lost = player.watch(game).lose_first_answer("**/join", then_hang=reload)

    player.button("Take a seat").click()
    if reload:
        player.wait_until(lambda: lost)
        player.page.reload()

    expect(player.heading("Waiting for 2 players")).to_be_visible()
    assert [seat["open"] for seat in game.view()["seats"]] == [False, True, True]


def test_with_no_server_play_now_says_so_and_can_be_tried_again(player):
    expect(player.open().button("Play now")).to_be_visible()
    player.profile.set_offline(True)
    player.button("Play now").click()
    expect(player.notice).to_contain_text("The server cannot be reached")

    player.profile.set_offline(False)
    player.button("Play now").click()

    expect(player.hand).to_have_count(13)


@only_with_long
def test_seven_polling_tabs_leave_a_connection_for_a_move(new_player, no_sockets, api):
    game = red_against_black(api)
    player = new_player(no_sockets, hurried=False)
    requests = player.record_requests()
    player.sit(game)
    tabs = [player.profile.new_page() for _ in range(6)]
    for tab in tabs:
        tab.goto(player.page.url)
        expect(tab.locator(".playable")).to_be_visible()

    def held():
        return [r for r in filter(is_long_poll, requests) if r.timing["responseEnd"] < 0]

    player.wait_until(lambda: 0 < sum(not request.failure for request in held()) < 6)

    player.play("7 of diamonds")

    for tab in tabs:
        expect(tab.locator(".layout .card")).to_be_visible()


def test_with_no_socket_the_table_waits_and_does_not_poll(new_player, no_sockets, api):
    game, player = red_against_black(api), new_player(no_sockets)
    requests = player.record_requests()
    with player.page.expect_request(is_long_poll):
        player.sit(game, 1)
    for version, card in enumerate(["7D", "7C", "8D"], start=2):
        game.move(card)
        player.catch_up(version)

    # A wait for each move and one more, and one that the socket's failure may have cut short.
    assert sum(map(is_long_poll, requests)) <= 3 + 1 + 1
    # A look before the socket is tried, and one after.
    assert sum(request.url.endswith(game.id) for request in requests) <= 2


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
