"""Real Chromium, with a separate browser profile for each person at the table."""

import re
import shutil
from collections import defaultdict

import pytest
from playwright.sync_api import expect, sync_playwright

pytest.register_assert_rewrite("tests.web.player")

from tests.operating.test_nginx import Nginx  # noqa: E402
from tests.web.player import DESKTOP, PLAIN_HTTP_HOST, TIMEOUT_MS, Player  # noqa: E402

expect.set_options(timeout=TIMEOUT_MS)


class NginxWithoutSockets(Nginx):
    """The manual's configuration, less the header that a socket needs."""

    def __init__(self, server):
        super().__init__(server)
        configuration = self.folder / "nginx.conf"
        text, removed = re.subn(r"proxy_set_header +Upgrade [^;]+;", "", configuration.read_text())
        assert removed == 1
        configuration.write_text(text)


# Not for the whole run: while Playwright is up, no other test can start an event loop.
@pytest.fixture(scope="module")
def playwright():
    with sync_playwright() as playwright:
        yield playwright


def launch_chromium(playwright, *more_flags):
    # The headless shell has no browser window to build, so a profile costs half as much.
    chromium = shutil.which("chromium-headless-shell") or shutil.which("chromium")
    assert chromium, "These tests need `chromium-headless-shell` or `chromium` on PATH."
    flags = [
        "--disable-gpu",
        "--no-proxy-server",
        f"--host-resolver-rules=MAP {PLAIN_HTTP_HOST} 127.0.0.1",
    ]
    return playwright.chromium.launch(executable_path=chromium, args=[*flags, *more_flags])


@pytest.fixture(scope="module")
def browser(playwright):
    return launch_chromium(playwright)


@pytest.fixture(scope="module")
def large_text_browser(playwright):
    """With its text size set to 200%."""
    return launch_chromium(playwright, "--blink-settings=defaultFontSize=32")


@pytest.fixture(scope="module")
def no_sockets(server):
    """The server's address through a proxy that does not pass a socket."""
    with NginxWithoutSockets(server) as nginx:
        yield nginx.url


@pytest.fixture(scope="module")
def idle_players():
    """Those whom an earlier test is done with, by their browser and options."""
    return defaultdict(list)


@pytest.fixture
def new_player(browser, server, idle_players):
    """Makes people. A script error or a breach of the content security policy fails the test.

    Loading the page is most of a test's cost, so a person of the usual kind is used again. Ask for
    a `fresh` one to change its clock, its network, its sockets or its scripts.
    """
    players = []

    def new_player(
        url=server.url, *, fresh=False, hurried=True, tap_delay=False, browser=browser, **options
    ):
        is_usual = url == server.url and hurried and not fresh and not tap_delay
        idle = idle_players[browser, repr(options)] if is_usual else None
        if idle:
            player = idle.pop()
        else:
            options = {"viewport": DESKTOP, "reduced_motion": "reduce", "locale": "en-GB"} | options
            profile = browser.new_context(**options)
            profile.set_default_timeout(TIMEOUT_MS)
            player = Player(profile, url, hurried=hurried, tap_delay=tap_delay)
        players.append((player, idle))
        return player

    yield new_player
    faults = [fault for player, _ in players for fault in player.faults]
    for player, idle in players:
        if idle is None or faults:
            player.profile.close()
        else:
            player.forget_everything()
            idle.append(player)
    assert faults == []


@pytest.fixture
def player(new_player):
    return new_player()
