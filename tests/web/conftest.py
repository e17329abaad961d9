"""Real Chromium, with a separate browser profile for each person at the table."""

import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

pytest.register_assert_rewrite("tests.web.player")

from tests.web.player import DESKTOP, PLAIN_HTTP_HOST, Player  # noqa: E402

PATIENCE_MS = 30_000

expect.set_options(timeout=PATIENCE_MS)


# Not for the whole run: while Playwright is up, no other test can start an event loop.
@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    assert chromium, "These tests need `chromium` on PATH."
    flags = [
        "--disable-gpu",
        "--no-proxy-server",
        # Each profile would otherwise start a process for an address bar that nobody sees.
        "--disable-features=WebUIOmniboxPopup,WebUIOmniboxAimPopup,SpareRendererForSitePerProcess",
        f"--host-resolver-rules=MAP {PLAIN_HTTP_HOST} 127.0.0.1",
    ]
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=flags)


@pytest.fixture
def new_player(browser, server):
    """Makes people. A script error, a breach of the policy or an outside request fails the test."""
    players = []

    def new_player(url=server.url, *, hurried=True, **options):
        options = {"viewport": DESKTOP, "reduced_motion": "reduce"} | options
        profile = browser.new_context(**options)
        profile.set_default_timeout(PATIENCE_MS)
        players.append(Player(profile, url, hurried=hurried))
        return players[-1]

    yield new_player
    faults = [fault for player in players for fault in player.faults]
    for player in players:
        player.profile.close()
    assert faults == []


@pytest.fixture
def player(new_player):
    return new_player()
