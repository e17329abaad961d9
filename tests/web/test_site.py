"""examples/site, started by its one command, and used on two phones."""

import sqlite3
from contextlib import closing

import pytest
from playwright.sync_api import expect

from tests.harness.api import Api, Caller, first_legal, ok
from tests.harness.processes import ROOT, Program, clean_environment, eventually, free_port
from tests.web.player import PHONE

SITE = ROOT / "examples/site"


class Site(Program):
    def __init__(self):
        super().__init__()
        self.service_port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.service_url = f"http://127.0.0.1:{self.service_port}"

    def command(self):
        return [SITE / "run"]

    def environment(self):
        own = {"HOST": "127.0.0.1", "PORT": str(self.port), "SITE_DATA": str(self.folder / "data")}
        return clean_environment(port=self.service_port) | own


@pytest.fixture(scope="module")
def site():
    with Site() as site:
        yield site


@pytest.fixture
def sign_in(new_player, site):
    def sign_in(name, password="a password"):
        player = new_player(site.service_url, viewport=PHONE, is_mobile=True, has_touch=True)
        player.page.goto(site.url)
        player.page.get_by_label("Name").fill(name)
        player.page.get_by_label("Password").fill(password)
        player.button("Sign in").tap()
        return player

    return sign_in


def go_to_table(player, button):
    player.screen = player.page
    player.button(button).tap()
    player.screen = player.page.frame_locator("iframe")


def go_to_lobby(player):
    player.screen = player.page
    player.link("Sevens Club").tap()


def challenge(player, name):
    player.page.get_by_label("Player to challenge").fill(name)
    go_to_table(player, "Challenge")


def test_two_users_queue_play_a_ranked_game_and_see_it_in_their_history(sign_in, site):
    players = {name: sign_in(name) for name in ("North", "<South>")}
    north, south = players.values()
    go_to_table(north, "Find an opponent")
    expect(north.heading("Looking for players")).to_be_visible()
    go_to_table(south, "Find an opponent")
    expect(south.hand).to_have_count(26)
    assert south.page.evaluate("document.documentElement.scrollHeight") == PHONE["height"]

    with Api(site.service_url) as api:
        game = Caller(api, south.page.url.rpartition("/")[2])
        view = game.view()
        assert view["ranked"]
        seats = {
            player: game.holding(player.page.locator("sevens-table").get_attribute("token"))
            for player in players.values()
        }
        while view["status"] == "playing":
            player = players[view["seats"][view["turn"]]["name"]]
            if len(view["moves"]) < 4:
                player.catch_up(view["version"])
                player.screen.locator(".fits").first.tap()
            else:  # It is quicker with the page's token.
                ok(seats[player].move(first_legal(seats[player].view())))
            view = game.view(after=view["version"], wait=30)

    winner = view["seats"][view["winner"]]["name"]
    for name, player in players.items():
        expect(player.page.get_by_text("Game over")).to_be_visible()
        go_to_lobby(player)
        [rival] = set(players) - {name}
        outcome = "Won" if name == winner else "Lost"
        expect(player.text(f"{outcome} against {rival}")).to_be_visible()
        expect(player.page.get_by_role("row").nth(1)).to_contain_text(winner)
    with closing(sqlite3.connect(site.folder / "data/users.sqlite3")) as database:
        tables = database.execute("SELECT name FROM sqlite_schema WHERE type = 'table'").fetchall()
    assert {name for (name,) in tables if not name.startswith("sqlite_")} == {"users"}


def test_a_challenge_is_declined_and_then_accepted_resigned_and_played_again(sign_in, site):
    east, west = sign_in("East"), sign_in("West")
    expect(west.button("Challenge")).to_be_visible()
    challenge(east, "west")
    expect(east.text("Invited").last).to_be_visible()
    west.button("Decline").tap()  # It asks first, and Playwright answers no.
    west.page.reload()
    west.page.once("dialog", lambda question: question.accept())
    west.button("Decline").tap()
    expect(east.page.get_by_text("This game was called off.")).to_be_visible()

    go_to_lobby(east)
    challenge(east, "West")
    go_to_table(west, "Accept")
    west.button("Resign").tap()
    west.answer("Resign")
    expect(east.heading("You win the game")).to_be_visible()

    west.button("Rematch").tap()
    expect(east.notice).to_have_text("West resigned.")
    east.button("Join the rematch").tap()
    expect(east.button("Resign")).to_be_visible()  # The finished game has 26 cards too.
    expect(east.hand).to_have_count(26)
    assert east.notice.text_content() == ""
    cards = east.cards(".hand")
    east.page.reload()
    expect(east.hand).to_have_count(26)
    assert east.cards(".hand") == cards

    stranger = sign_in("Stranger")
    expect(stranger.button("Challenge")).to_be_visible()
    stranger.page.goto(east.page.url)
    expect(stranger.page.locator("sevens-table")).to_have_attribute("token", "")
    assert stranger.page.request.post(f"{east.page.url}/cancel").status == 403
    go_to_lobby(west)
    expect(west.text("Resigned against East")).to_be_visible()
    expect(sign_in("East", "a guess").text("has another password")).to_be_visible()


def test_stopping_it_stops_both_servers(site):
    family = site.family()
    site.process.terminate()
    site.process.wait(30)
    eventually(lambda: not any(member.is_running() for member in family))


def test_its_python_is_short():
    assert sum(len(path.read_text().splitlines()) for path in SITE.rglob("*.py")) < 150
