"""examples/chat_bot.py, with the settings of docs/apps.md, and that page's other examples."""

import queue
import re
import runpy
import subprocess
import sys
import threading
from contextlib import contextmanager

import httpx
import pytest

from tests.clients.installs import check_printed, code_blocks, run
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
def chat(variables, join_seconds):
    """Yields a function that types a line, and a queue of the bot's lines."""
    environment = clean_environment() | variables | {"JOIN_SECONDS": str(join_seconds)}
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, BOT], env=environment, **pipes) as bot:
        lines = queue.Queue()
        threading.Thread(target=lambda: [*map(lines.put, bot.stdout)], daemon=True).start()
        try:
            yield lambda line: print(line, file=bot.stdin, flush=True), lines
        finally:
            bot.kill()


def test_people_join_and_play_to_a_winner_though_the_bot_is_killed(variables):
    with chat(variables, join_seconds=3) as (type_line, lines):
        for line in ("north /start", "north /join", "south /join", "west hello", "west /pass"):
            type_line(f"lounge {line}")
        while not (line := lines.get(timeout=30)).startswith("To west"):
            pass
        assert line == "To west: You have no game here. Say /start.\n"
    # If the game had started, the first turn's webhook may have gone to the bot that was killed.
    with chat(variables, join_seconds=3) as (type_line, lines):
        type_line("lounge north /play 7D"), type_line("lounge south /play 7D")
        told = set()
        while not (line := lines.get(timeout=30)).endswith(" wins.\n"):
            if turn := re.match(r"To (\w+): Your turn: ([^,\n]+)", line):
                told.add(turn[1])
                type_line(f"lounge {turn[1]} {turn[2]}")
        assert told == {"north", "south"}
        assert re.fullmatch(r"To lounge: (north|south) wins.\n", line)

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


def test_the_python_in_the_page_runs(variables):
    for code in code_blocks(PAGE, "python"):
        check_printed(code, run(sys.executable, "-c", code, **variables))
