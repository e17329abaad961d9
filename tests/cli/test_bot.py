"""`sevens bot`, and a user's bot in `sevens play`."""

import json
import re
import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest

from sevens_cli.play.drawing import player_names
from sevens_client import Sevens
from sevens_engine import replay
from tests.harness.processes import SEVENS, clean_environment

BOTS = """
import asyncio, os

class Last:
    def __init__(self):
        self.seat = None
        os.system("echo noise")
    def choose(self, view):
        self.seat = self.seat or (view["id"], view["you"])
        assert self.seat == (view["id"], view["you"])
        assert [seat["seat"] for seat in view["seats"] if seat["cards"]] == [view["you"]]
        return (view["legal_moves"]["cards"] or ["pass"])[-1]
    def close(self):
        open("closed", "a").write("x")

async def waits(view):
    await asyncio.sleep(0.001)
    return (view["legal_moves"]["cards"] or ["pass"])[0]

def leaves(view):
    os._exit(0)
"""
# A person who tries every move in turn.
EVERY_MOVE = "".join(f"{rank}{suit}\n" for suit in "CDHS" for rank in "A23456789TJQK") + "pass\n"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "mine.py").write_text(BOTS)
    return tmp_path


@pytest.fixture
def client(server):
    with Sevens(server.url) as client:
        yield client


def sevens(*arguments, typed=""):
    options = {"capture_output": True, "text": True, "timeout": 120, "env": clean_environment()}
    done = subprocess.run([*SEVENS, *arguments], input=typed, **options)
    assert "Traceback" not in done.stderr
    return done


@pytest.mark.parametrize("bot", ["mine.py:Last", "mine.py:waits", "expert"])
def test_a_bot_plays_a_match_in_an_open_seat(client, bot):
    game = client.create_game(seats=[{"bot": "random"}, {"open": True}], rules={"hands_to_win": 2})
    done = sevens("bot", bot, "--url", client.url, "--join", game.id, "--name", "Robo")
    view = game.view()
    assert (done.returncode, view["status"], view["seats"][1]["name"]) == (0, "finished", "Robo")
    assert done.stdout == f"{['Seat 0', 'Your bot'][view['winner']]} wins the game.\n"


def test_bots_in_one_queue_meet_by_quick_match(client, folder):
    options = ["--url", client.url, "--queue", folder.name, "--players", "2", "--hands-to-win", "2"]
    with ThreadPoolExecutor() as threads:
        both = list(
            threads.map(lambda bot: sevens("bot", bot, *options), ["mine.py:Last", "random"])
        )
    [game_id] = {re.search(r"of game (\S+)\.", done.stderr)[1] for done in both}
    view = client.game(game_id).view()
    assert view["seats"][view["winner"]]["hands_won"] == 2
    assert sorted(done.stdout == "Your bot wins the game.\n" for done in both) == [False, True]


@pytest.mark.parametrize(
    ("line", "message"),
    [("--join x --queue y", "--queue cannot go with --join"), ("--seat 1", "--seat needs --join")],
)
def test_options_that_do_not_go_together_are_refused(line, message):
    done = sevens("bot", "random", *line.split())
    assert (done.returncode, message in done.stderr) == (2, True)


def test_a_bot_that_does_not_load_takes_no_seat(client):
    game = client.create_game(seats=[{}, {"open": True}])
    done = sevens("bot", "mine.py:best", "--join", f"{client.url}/v1/games/{game.id}")
    assert (done.returncode, game.view()["version"]) == (2, game.version)
    assert "has no function `best`" in done.stderr


def test_a_bot_that_fails_gives_up_its_seat(client):
    seats = [{"open": True}, {}]
    game = client.create_game(seats=seats, auto_deal=True, turn_seconds=1)
    done = sevens("bot", "mine.py:leaves", "--url", client.url, "--join", game.id)
    assert (done.returncode, game.view()["seats"][0]["bot"]) == (1, "heuristic")
    assert "mine.py:leaves failed at move" in done.stderr


def test_a_win_by_the_stand_in_for_a_seat_that_resigned_is_the_stand_ins(client):
    view = client.create_game(seats=[{"name": "Ada"}, {}, {}], auto_deal=True).resign(seat=0)
    assert player_names(view) == ["The bot in seat 0", "Seat 1", "Seat 2"]


def test_a_full_table_is_a_failure(client):
    done = sevens("bot", "random", "--url", client.url, "--join", client.create_game().id)
    assert (done.returncode, done.stderr) == (1, "Error: No seat is open at that game.\n")


@pytest.mark.parametrize("remote", [False, True])
def test_a_person_plays_against_their_own_bots(server, folder, remote):
    play = [
        "play",
        "--bot",
        "mine.py:Last",
        "--bot",
        "mine.py:waits",
        *["--url", server.url] * remote,
    ]
    done = sevens(*play, "--record", "game.json", typed=EVERY_MOVE * 40)
    record = json.loads((folder / "game.json").read_text())
    assert replay(record).status == "finished"
    assert [seat["name"] or seat["bot"] for seat in record["seats"]][1:] == [
        "mine.py:Last",
        "mine.py:waits",
        "mine.py:Last",
    ]
    assert (folder / "closed").read_text() == "xxxx"  # Each was also made once, to check it.
    assert "your bot" in done.stdout
    assert "noise" not in done.stdout


def test_a_persons_bot_that_fails_ends_the_game():
    done = sevens("play", "--bot", "mine.py:leaves", typed=EVERY_MOVE * 2)
    assert done.returncode == 1
    assert "Its process exited with code 0" in done.stderr
