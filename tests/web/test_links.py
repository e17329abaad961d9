"""Seat links, a second device, and addresses that were mangled on their way."""

from urllib.parse import quote

from playwright.sync_api import expect

from tests.harness.api import code, ok
from tests.web.player import PHONE, red_against_black, suits


def seat_link(game, token):
    return f"#game={game.id}&token={token}"


def test_a_game_continues_on_another_device(new_player, api):
    game = red_against_black(api)
    phone, laptop = new_player(viewport=PHONE).sit(game), new_player(fresh=True)
    requests = laptop.record_requests()
    phone.button("Invite").click()
    phone.answer("Continue on another device")

    laptop.page.goto(phone.page.get_by_label("Seat link").input_value())

    laptop.play("7 of diamonds")
    expect(phone.laid("7D")).to_be_visible()
    assert laptop.page.url == f"{laptop.url}/#game={game.id}"
    assert not any(game.seat_tokens[0] in request.url for request in requests)
    laptop.page.reload()
    expect(laptop.hand).to_have_count(25)
    expect(laptop.button("Continue on another device")).to_be_visible()
    laptop.page.go_back()
    assert laptop.page.url == "about:blank"


def test_a_seat_link_never_costs_the_browser_the_seat_that_it_has(player, api):
    game = red_against_black(api)
    player.sit(game, 0).open(seat_link(game, "wrong"))
    expect(player.notice).to_have_text("That link does not open a seat.")
    expect(player.button("7 of diamonds")).to_be_visible()

    player.open(seat_link(game, game.seat_tokens[1])).page.reload()

    expect(player.button("7 of clubs")).to_be_visible()
    other_tab = player.profile.new_page()
    other_tab.goto(player.page.url)
    expect(other_tab.get_by_role("button", name="7 of diamonds")).to_be_visible()


def test_a_link_with_a_new_token_replaces_the_revoked_one(player, api):
    game = red_against_black(api, private=True)
    player.remember(game)
    token = ok(game.change_seat(0, new_token=True))["token"]

    expect(player.open(seat_link(game, token)).hand).to_have_count(26)

    player.wait_until(lambda: token in player.page.evaluate("JSON.stringify(localStorage)"))
    expect(player.button("Invite")).to_be_hidden()


def test_a_private_game_says_so_and_the_hosts_token_only_watches(player, api):
    game = red_against_black(api, private=True)
    expect(player.open(f"#game={game.id}").heading("This game is private")).to_be_visible()

    expect(player.open(seat_link(game, game.token)).text("Waiting for North")).to_be_visible()
    expect(player.page.locator(".fits")).to_have_count(0)
    assert not player.cards("body") & set(suits("CDHS"))


def test_a_second_device_is_asked_before_it_takes_a_friends_seat(player, api):
    game = api.create(seats=[{"name": "North"}, {"open": True}])
    expect(player.watch(game).text("Already playing on another device?")).to_be_visible()
    player.page.get_by_label("Your name").fill("north")
    player.button("Take a seat").click()

    expect(player.heading("North already has a seat")).to_be_visible()
    player.answer("Cancel")
    assert game.view()["seats"][1]["open"]

    player.button("Take a seat").click()
    player.answer("I am someone else")
    expect(player.heading("Ready to deal")).to_be_visible()


def test_a_browser_never_gets_json_for_a_page(player, api):
    game = red_against_black(api)
    for path in ("index.html", "web/index.html"):
        expect(player.open(path).button("Play now")).to_be_visible()
    link = seat_link(game, game.seat_tokens[0])
    for path in (quote(link), link.replace("#", "index.html%23"), f"index.html{link}"):
        expect(player.clear_screen().open(path).hand).to_have_count(26)
        assert player.page.url == f"{player.url}/#game={game.id}"

    expect(player.open("tables/7").heading("No such page")).to_be_visible()
    assert api.get("/tables/7", headers={"Accept": "text/html"}).status_code == 404
    assert code(api.get("/tables/7")) == "not_found"
    assert code(api.get("/v1/tables", headers={"Accept": "text/html"})) == "not_found"
