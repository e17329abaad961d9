"""One whole game between Firefox and Chromium."""

import base64
import json
import os
import shutil
import subprocess
import time
from pathlib import Path

import pytest
from playwright.sync_api import expect
from websockets.sync.client import connect

from tests.harness.processes import free_port
from tests.web.player import HURRY, NO_TAP_DELAY, play_hand

KEYS = {"Enter": "\ue007", "End": "\ue010"}
# Firefox would otherwise call on its makers' services.
PREFERENCES = {"network.dns.disabled": True, "network.proxy.type": 0}


class Firefox:
    """A tab, driven by WebDriver BiDi: Playwright needs commands that Debian's Firefox lacks."""

    def __init__(self, socket):
        self.socket, self.errors = socket, []
        self.send("session.new", capabilities={})
        self.send("session.subscribe", events=["log.entryAdded"])
        self.send(
            "script.addPreloadScript", functionDeclaration=f"() => {{ {HURRY} {NO_TAP_DELAY} }}"
        )
        self.tab = {"context": self.send("browsingContext.create", type="tab")["context"]}

    def send(self, method, **params):
        self.socket.send(json.dumps({"id": 1, "method": method, "params": params}))
        while (message := json.loads(self.socket.recv(timeout=60)))["type"] == "event":
            if message["params"]["level"] == "error":
                self.errors.append(message["params"]["text"])
        assert message["type"] == "success", message
        return message["result"]

    def open(self, url):
        self.send("browsingContext.navigate", url=url, wait="complete", **self.tab)

    def evaluate(self, expression):
        answer = self.send(
            "script.evaluate", expression=expression, target=self.tab, awaitPromise=True
        )
        assert answer["type"] == "success", answer
        return answer["result"]

    def wait_for(self, selector):
        return self.evaluate(f"""(async () => {{
            const find = () => document.querySelector({json.dumps(selector)});
            while (!find()?.checkVisibility()) await new Promise(requestAnimationFrame);
            return find();
        }})()""")

    def text(self, selector):
        self.wait_for(selector)
        return self.evaluate(f"document.querySelector({json.dumps(selector)}).innerText")["value"]

    def catch_up(self, version):
        self.wait_for(f".table[data-version='{version}']")

    def press(self, *keys):
        steps = [
            {"type": step, "value": KEYS.get(key, key)}
            for key in keys
            for step in ("keyDown", "keyUp")
        ]
        self._perform("key", steps)

    def click(self, selector):
        origin = {"type": "element", "element": {"sharedId": self.wait_for(selector)["sharedId"]}}
        move = {"type": "pointerMove", "x": 0, "y": 0, "origin": origin}
        presses = [{"type": step, "button": 0} for step in ("pointerDown", "pointerUp")]
        self._perform("pointer", [move, *presses])

    def _perform(self, device, steps):
        actions = [{"type": device, "id": device, "actions": steps}]
        self.send("input.performActions", actions=actions, **self.tab)

    def save_screenshot(self, screen):
        if folder := os.environ.get("SEVENS_SCREENSHOTS"):
            time.sleep(1)  # For the animations.
            image = self.send("browsingContext.captureScreenshot", **self.tab)["data"]
            Path(folder, f"firefox-{screen}.png").write_bytes(base64.b64decode(image))


@pytest.fixture
def firefox(tmp_path):
    program = shutil.which("firefox-esr") or shutil.which("firefox")
    assert program, "This test needs `firefox-esr` on PATH."
    lines = [f'user_pref("{name}", {json.dumps(value)});' for name, value in PREFERENCES.items()]
    (tmp_path / "user.js").write_text("\n".join(lines))
    port = free_port()
    command = [program, "--headless", "--profile", tmp_path, f"--remote-debugging-port={port}"]
    environment = os.environ | {"HOME": str(tmp_path)}
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, env=environment) as process:
        try:
            assert any("WebDriver BiDi listening" in line for line in process.stderr)
            with connect(f"ws://127.0.0.1:{port}/session", proxy=None, max_size=None) as socket:
                yield Firefox(socket)
        finally:
            process.terminate()


def test_firefox_joins_plays_a_game_and_replays_it(firefox, player, api, server):
    game = api.create(seats=[{"name": "North"}, {"open": True}, {"bot": "heuristic"}], seed=5)
    player.sit(game)

    firefox.open(f"{server.url}/#game={game.id}")
    firefox.wait_for(".waiting-room input:focus")
    firefox.press(*"Fox", "Enter")
    firefox.click(".deal")
    firefox.wait_for(".hand .held")
    firefox.save_screenshot("table")
    view = play_hand(game, [player, firefox])

    winner = {0: "North wins", 1: "You win"}.get(view["winner"], "bot wins")
    assert firefox.text(".result h2").endswith(f"{winner} the game")
    expect(player.page.locator(".result").get_by_text("Fox", exact=True)).to_be_visible()
    firefox.save_screenshot("result")

    firefox.click(".show-replay")
    firefox.wait_for(".replay .play:focus")
    firefox.press("End")
    moves = len(view["moves"])
    assert firefox.text(".replay .stage") == f"Replay · Move {moves} of {moves}"
    firefox.save_screenshot("replay")
    assert firefox.errors == []
