"""examples/chat_bot.py, with the settings of docs/apps.md."""

import queue
import re
import runpy
import subprocess
import sys
import threading
from contextlib import contextmanager

import httpx
import pytest

from sevens_client import Sevens
from tests.clients.installs import code_blocks
from tests.harness.processes import ROOT, Server, clean_environment, free_port
from tests.harness.webhooks import SECRETS

BOT = ROOT / "examples/chat_bot.py"
PAGE = "docs/apps.md"
KEY = "a-key-for-tests"


@pytest.fixture(scope="module")
def variables():
    """What the bot is started with. Its server is running."""
    port, [shell, *_] = free_port(), code_blocks(PAGE, "sh")
    apps = re.search(r"<<EOF\n(.*?)^EOF", shell, re.M | re.S)[1].replace("8001", str(port))
    apps = apps.replace("$SEVENS_API_KEY", KEY).replace("$WEBHOOK_SECRET", SECRETS[0])
    with Server(apps=apps) as server:
        yield {
            "SEVENS_URL": server.url,
            "SEVENS_API_KEY": KEY,
            "WEBHOOK_SECRET": SECRETS[0],
            "PORT": str(port),
        }


@contextmanager
def chat(variables):
    """Yields a function that types a line, and a queue of the bot's lines."""
    environment = clean_environment() | variables | {"JOIN_SECONDS": "3600"}
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, BOT], env=environment, **pipes) as bot:
        lines = queue.Queue()
        threading.Thread(target=lambda: [*map(lines.put, bot.stdout)], daemon=True).start()
        try:
            yield lambda line: print(line, file=bot.stdin, flush=True), lines
        finally:
            bot.kill()


def next_line_to(user, lines):
    while not (line := lines.get(timeout=60)).startswith(f"To {user}"):
        pass
    return line


def test_people_join_and_play_to_a_winner_though_the_bot_is_killed(variables):
    with chat(variables) as (type_line, lines):
        for line in ("north /start", "north /join", "south /join", "west hello", "west /pass"):
            type_line(f"lounge {line}")
        assert next_line_to("west", lines) == "To west: You have no game here. Say /start.\n"
    with chat(variables) as (type_line, lines):
        type_line("lounge west /start")
        assert next_line_to("west", lines) == "To west: A game is already on.\n"
        # Do what the countdown would, so that the players need not race it.
        with Sevens(variables["SEVENS_URL"], api_key=KEY) as sevens:
            [game] = sevens.list_games(tag="lounge")
            assert game["start_deadline"]
            sevens.host(game["id"]).deal(open_seats="drop")
        told, said = set(), ""
        while "Game over" not in (line := lines.get(timeout=60)):
            said = line if line.startswith("To ") else said + line
            if turn := re.match(r"To (\w+): .*^Your turn: ([^,\n]+)", said, re.M | re.S):
                assert f"{turn[1]} (you) to play" in said
                assert "\nYour cards: " in said
                told.add(turn[1])
                type_line(f"lounge {turn[1]} {turn[2]}")
        assert told == {"north", "south"}
        assert re.fullmatch(r"To lounge: Game over: (north|south) won.\n", line)

        forged = {"webhook-id": "1", "webhook-timestamp": "1", "webhook-signature": "v1,AAAA"}
        receiver = f"http://127.0.0.1:{variables['PORT']}"
        assert httpx.post(receiver, json={"data": {}}, headers=forged).status_code == 401


def test_a_redelivered_message_does_nothing_twice(variables, monkeypatch):
    for name, value in variables.items():
        monkeypatch.setenv(name, value)
    bot = runpy.run_path(str(BOT))

    def deliver_twice(*message):
        bot["on_message"](*message)
        once = list(sevens.list_games(tag="hall"))
        bot["on_message"](*message)
        assert list(sevens.list_games(tag="hall")) == once
        return once[0]

    with bot["sevens"] as sevens:
        deliver_twice("1", "hall", "north", "/start")
        deliver_twice("2", "hall", "north", "/join")
        game = deliver_twice("3", "hall", "south", "/join")
        view = sevens.host(game["id"]).deal(open_seats="drop")
        opener = view["seats"][view["turn"]]["user_id"]
        assert deliver_twice("4", "hall", opener, "/play 7D")["moves"] == ["7D"]
