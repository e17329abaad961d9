"""A person at the web table, and the deals that the tests give them."""

import json
import os
import time

import pytest
from playwright.sync_api import expect

only_with_long = pytest.mark.skipif("not config.option.long", reason="It runs with --long.")

DESKTOP = {"width": 1100, "height": 700}
PHONE = {"width": 360, "height": 640}
PLAIN_HTTP_HOST = "sevens.test"
"""Leads to loopback, but a browser does not trust it as it trusts localhost."""

RANKS = ["A", "2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K"]

TIMEOUT_MS = 60_000

# Shortens the page's pauses, which are for people's sake. Lengthens its time limits, which are 5 s
# or more, so that a busy machine never makes it give up on a socket or clear a notice unread.
HURRY = """{
    const wait = setTimeout;
    window.setTimeout = (action, ms) => wait(action, ms < 5000 ? ms / 20 : ms * 20);
}"""
# The page ignores taps on what has just appeared, and Playwright would wait that out at each click.
NO_TAP_DELAY = """{
    const sheet = new CSSStyleSheet();
    sheet.replaceSync(":root { --tap-delay: 0s !important }");
    document.adoptedStyleSheets.push(sheet);
}"""

# With no GPU, the felt's texture and the shadows take a sixth of a test's time.
PLAIN_FELT = """{
    const sheet = new CSSStyleSheet();
    sheet.replaceSync(`.felt::before, .felt::after { display: none }
        * { box-shadow: none !important }`);
    document.adoptedStyleSheets.push(sheet);
}"""
CLEAR_NOTICES = """() => {
    for (const each of document.querySelectorAll("#notice, #announcements")) each.textContent = "";
}"""


def suits(letters):
    return [rank + suit for suit in letters for rank in RANKS]


def red_against_black(api, other=None, **options):
    """A dealt game of two, as its host. Seat 0 holds every red card, and so opens."""
    game = api.create(seats=[{"name": "North"}, other or {"name": "South"}], **options)
    assert game.deal(hands=[suits("DH"), suits("CS")]).is_success
    return game


class Player:
    def __init__(self, profile, url, *, hurried, tap_delay):
        self.profile, self.url = profile, url
        self.faults, self.sent_by_socket, self.received_by_socket = [], [], []
        self.expected_errors, self._listeners = [], []
        script = HURRY * hurried + NO_TAP_DELAY * (not tap_delay)
        script += PLAIN_FELT * ("SEVENS_SCREENSHOTS" not in os.environ)
        profile.add_init_script(f"if (location.href.startsWith({json.dumps(url)})) {{ {script} }}")
        profile.on("weberror", lambda error: self.faults.append(error.error.message))
        profile.on("console", self._note_message)
        self.page = profile.new_page()
        self.screen = self.page
        """Where the table is: the page, or a frame in it."""
        self.page.on("websocket", self._note_socket)

    def _note_socket(self, socket):
        socket.on("framesent", lambda text: self.sent_by_socket.append(json.loads(text)))
        socket.on("framereceived", lambda text: self.received_by_socket.append(text))

    def _note_message(self, message):
        # Chromium logs every 4xx and every lost connection, which tests cause on purpose.
        expected = ("Failed to load resource", "WebSocket connection to", *self.expected_errors)
        if message.type == "error" and not message.text.startswith(expected):
            self.faults.append(message.text)

    def record_requests(self):
        """A list that gains each request from now on."""
        requests = []
        self._listeners.append(lambda request: requests.append(request))
        self.profile.on("request", self._listeners[-1])
        return requests

    def open(self, path="#"):
        self.page.goto(f"{self.url}/{path}")
        return self

    def clear_screen(self):
        """Leave whatever is shown, which costs much less than loading the page again."""
        self.open("#missing").page.locator(".dead-end").wait_for()
        self.page.evaluate(CLEAR_NOTICES)
        return self

    def forget_everything(self):
        """Become a newcomer again, whose page is already loaded."""
        for tab in self.profile.pages[1:]:
            tab.close()
        while self._listeners:
            self.profile.remove_listener("request", self._listeners.pop())
        self.page.unroute_all(behavior="ignoreErrors")
        self.clear_screen().page.evaluate("localStorage.clear(), sessionStorage.clear()")
        self.sent_by_socket.clear()
        self.received_by_socket.clear()

    def watch(self, game):
        self.open(f"#game={game.id}")
        expect(self.page.locator(".table[data-status]")).to_be_visible()
        return self

    def sit(self, game, seat=0, *, as_creator=False):
        return self.remember(game, seat, as_creator=as_creator).watch(game)

    def remember(self, game, seat=0, *, as_creator=False):
        """Have the tokens that this browser would have kept."""
        tokens = {} if seat is None else {"seat": game.seat_tokens[seat]}
        tokens |= {"host": game.token} if as_creator else {}
        self.clear_screen().page.evaluate(
            "([key, value]) => localStorage.setItem(key, value)",
            [f"sevens.game.{game.id}", json.dumps(tokens | {"savedAt": 1000 * time.time()})],
        )
        return self

    @property
    def game_id(self):
        expect(self.page.locator(".table[data-status]")).to_be_visible()
        return self.page.url.partition("#game=")[2]

    def button(self, name):
        return self.screen.get_by_role("button", name=name, exact=True)

    def link(self, name):
        return self.screen.get_by_role("link", name=name)

    def text(self, text):
        return self.screen.locator("main, dialog").get_by_text(text)

    def heading(self, name):
        return self.screen.get_by_role("heading", name=name)

    def seat(self, seat):
        return self.screen.locator(f".seat[data-seat='{seat}']")

    def laid(self, card):
        return self.screen.locator(f".layout [data-card='{card}']")

    @property
    def hand(self):
        return self.screen.get_by_role("region", name="Your hand").get_by_role("button")

    @property
    def notice(self):
        return self.screen.locator("#notice")

    @property
    def connection(self):
        return self.screen.locator("#connection")

    def cards(self, within):
        cards = self.screen.locator(f"{within} [data-card]")
        return set(cards.evaluate_all("cards => cards.map(card => card.dataset.card)"))

    def play(self, name):
        """Click a card by its corner, which is all that shows in a fan."""
        self.button(name).click(position={"x": 14, "y": 20})

    def press(self, key):
        self.page.keyboard.press(key)

    def wait_until(self, condition):
        """Playwright reports events only during its own calls, so this must not use `sleep`."""
        give_up = time.monotonic() + TIMEOUT_MS / 1000
        while not condition():
            assert time.monotonic() < give_up
            self.page.wait_for_timeout(20)

    def answer(self, name):
        """Press a button of the open dialog."""
        self.screen.get_by_role("dialog").get_by_role("button", name=name, exact=True).click()

    def wait_for_socket(self):
        self.wait_until(lambda: self.received_by_socket)
        return self

    def lose_first_answer(self, pattern, *, then_hang=False):
        """The server gets the request, and the browser never hears back."""
        lost = []

        def lose(route):
            lost.append(route.fetch())
            if not then_hang:
                route.abort()

        self.page.route(pattern, lose, times=1)
        return lost

    def catch_up(self, version):
        self.screen.locator(f".table[data-version='{version}']").wait_for()


def play_hand(game, players):
    """Each seat's player makes its first legal move, by keyboard, until the hand is over."""
    while (view := game.view())["status"] == "playing":
        player = players[view["turn"]]
        player.catch_up(view["version"])
        player.press("Enter")
        assert game.view(after=view["version"], wait=30)["version"] > view["version"]
    return view
