"""`sevens play`, as a process that is answered at its prompts."""

import json
import os
import pty
import re
import select
import shlex
import signal
import subprocess
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import pytest
from click.testing import CliRunner

from sevens_cli import main
from sevens_cli.play.remote import leave
from sevens_client import Sevens, retries
from sevens_engine import replay
from tests.clients.installs import code_blocks
from tests.clients.proxy import Proxy
from tests.harness.api import ok
from tests.harness.processes import SEVENS, Server, clean_environment, eventually, free_port

PROMPT = r"(Your move \(.*\): |to pass: |next hand\. |\[y/N\] )$"


class Player:
    """`sevens play` on a pseudo-terminal."""

    def __init__(self, *options, **variables):
        self.terminal, far_end = pty.openpty()
        environment = clean_environment() | {"NO_COLOR": "1", "TERM": "xterm", "PYTHONUTF8": "1"}
        self.process = subprocess.Popen(
            [*SEVENS, "play", *map(str, options)],
            stdin=far_end,
            stdout=far_end,
            stderr=far_end,
            env=environment | variables,
            # A test run in the background would pass on its deafness to Ctrl-C.
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        )
        os.close(far_end)
        self.received = b""

    @property
    def screen(self):
        return self.received.decode(errors="replace").replace("\r\n", "\n")

    def read(self, until=PROMPT):
        """What it prints, up to the next prompt or its exit."""
        start = len(self.screen)
        with suppress(OSError):  # Linux ends a terminal with an error.
            while not re.search(until, self.screen[start:]):
                assert select.select([self.terminal], [], [], 60)[0], self.screen
                if not (chunk := os.read(self.terminal, 65536)):
                    break
                self.received += chunk
        return self.screen[start:]

    def type(self, line):
        os.write(self.terminal, line.encode() + b"\n")
        return self.read()

    def play_on(self, said=None):
        """Make the first move on offer each time, until the game is over."""
        said = said or self.read()
        while not re.search(r"wins? the game", said):
            choice = re.search(r"Your move \((\w+[♣♦♥♠]).*: $", said)
            assert re.search(PROMPT, said), self.screen
            said = self.type(choice[1] if choice else "")
        return said

    def exit_code(self):
        self.read(until="(?!)")
        assert "Traceback" not in self.screen
        return self.process.wait(30)


@pytest.fixture
def start():
    players = []

    def start(*options, **variables):
        players.append(Player(*options, **variables))
        return players[-1]

    yield start
    for player in players:
        player.process.kill()
        player.process.wait()
        os.close(player.terminal)


@pytest.fixture(params=["local", "on a server"])
def where(request):
    return () if request.param == "local" else ("--url", request.getfixturevalue("server").url)


def piped(*options, typed="", **runner):
    return CliRunner(**runner).invoke(main, ["play", *options], typed, catch_exceptions=False)


def test_a_match_is_played_told_and_recorded(start, where, tmp_path):
    rules = ("--hands-to-win", 2, "--leftover-points", "cards", "--opening-card", "7s")
    file = tmp_path / "game.json"
    player = start(*where, *rules, "--players", 2, "--seed", 1, "--bot", "random", "--record", file)
    player.play_on()
    assert player.exit_code() == 0

    record = json.loads(file.read_text())
    assert (record["seed"], record["seats"][1]["bot"]) == ("1", "random")
    assert ["You win", "Seat 1 wins"][replay(record).winner] + " the game." in player.screen
    screen = player.screen.translate(str.maketrans("♣♦♥♠", "CDHS"))
    told = re.findall(r"^(?:You|Seat 1) (?:plays? )?(\w+?)(?:es)?\.$", screen, re.M)
    moves = [move for hand in record["hands"] for move in hand["moves"]]
    assert [word for word in told if not word.startswith("deal")] == moves
    assert moves[0] == "7S"
    assert "2 of 2 hands" in screen


def test_a_users_bot_is_made_afresh_for_a_rematch(start, where, tmp_path):
    (tmp_path / "bot.py").write_text(
        "class Bot:\n"
        "    def choose(self, view): return (view['legal_moves']['cards'] or ['pass'])[0]\n"
        "    def close(self): print('closed', end='!')"
    )
    player = start(*where, "--players", 6, "--bot", f"{tmp_path}/bot.py:Bot", "--bot", "random")
    player.play_on()
    player.play_on(player.type("y"))
    player.type("n")
    assert player.exit_code() == 0
    assert player.screen.count("closed!") == 3 * 3  # Three seats: a check, and then two games.


def test_a_match_on_points_shows_how_far_it_has_come(start, where, tmp_path):
    rules = ("--leftover-points", "pips", "--hands-to-play", 2, "--points-limit", 500)
    file = tmp_path / "game.json"
    player = start(*where, *rules, "--players", 6, "--seed", 1, "--record", file)
    player.play_on()
    assert player.exit_code() == 0

    match = replay(json.loads(file.read_text()))
    for hands in (1, 2):
        assert f"Score after {hands} of 2 hands, playing to 500 points" in player.screen
    assert re.search(rf"Seat 1 +{match.points[1]} points?, {match.hands_won[1]} h", player.screen)
    assert f"Seat {match.winner} wins the game." in player.screen


def test_rules_that_do_not_go_together_are_named_as_flags():
    result = piped("--hands-to-play", "3")
    assert result.exit_code == 2
    assert "--hands-to-play makes a match on points, so --leftover-points must" in result.stderr


def test_a_mistake_gets_its_reason_and_the_question_again(start, where):
    player = start(*where, "--seed", 42)
    player.read()
    assert "[6♥][9♥]" in player.type("")
    for typed, reason in [
        ("11x", "'11x' is not a card"),
        ("ks", "KS is not in your hand"),
        ("4h", "4H cannot be played until 5H"),
        ("p", "You cannot pass while you can play 6H, 9H"),
        ("help", "run out of cards"),
        ("", ""),
    ]:
        said = player.type(typed)
        assert reason in said
        assert said.endswith("Your move (6♥ 9♥): ")
    assert "You play 9♥." in player.type(" 9h ")
    player.type("quit")
    assert player.exit_code() == 0


def test_there_is_a_rematch(start, where):
    player = start(*where, "--players", 6, "--seed", 1)
    player.play_on()
    player.play_on(player.type("y"))
    player.type("n")
    assert player.exit_code() == 0
    assert len(set(re.findall(r"^(.*) deals?\.$", player.screen, re.M))) == 2


def test_a_voluntary_pass_is_offered_and_counted():
    shown = piped("--seed", "42", "--voluntary-passes", "1", typed="\npass\n").stdout
    assert "Your move (6♥ 9♥ pass, 1 left): pass\nYou pass." in shown


def test_ctrl_c_and_the_end_of_input_leave_quietly(start):
    interrupted, ended = start(), start()
    interrupted.read(), ended.read()
    interrupted.process.send_signal(signal.SIGINT)
    os.write(ended.terminal, b"\x04")
    assert (interrupted.exit_code(), ended.exit_code()) == (130, 0)
    assert re.search(PROMPT, interrupted.screen)


def test_suits_are_in_colour_unless_no_color_is_set(start):
    coloured, plain = start("--seed", 42, NO_COLOR=""), start("--seed", 42)
    assert "\x1b[31m4♥\x1b[0m" in coloured.read()
    assert "\x1b" not in plain.read() + piped("--seed", "42").stdout


def test_a_terminal_without_suit_signs_gets_letters():
    shown = piped("--seed", "42", "--name", "北", typed=b"\xff\n\n", charset="cp1252").stdout
    assert "[6H][9H]" in shown
    assert "\\u5317" in shown


def test_the_docs_show_what_it_prints():
    command, shown = code_blocks("docs/command-line.md", "console")[0].split("\n...\n")[:2]
    assert shown in piped(*shlex.split(command)[3:], typed="\n").stdout


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--players 7", "2<=x<=6"),
        ("--players 2 --bot random --bot expert", "takes 3 seats, and the table has 2"),
        ("--opening-card 8d", "must be a 7"),
        ("--name 'a\x1bb'", "no control characters"),
        ("--seed " + "x" * 129, "at most 128"),
        ("--invite 1", "--invite needs --url"),
        ("--seat 1", "--seat needs --join"),
        ("--join abc --players 3", "--players is for a new game"),
        ("--join 'a b'", "a game's id, or the link"),
        ("--url localhost:8000", "must look like http://"),
        ("--record no/such/folder.json", "folder is missing"),
    ],
)
def test_wrong_usage_names_its_cause(options, cause):
    result = piped(*shlex.split(options))
    assert (result.exit_code, result.stdout) == (2, "")
    assert cause in result.stderr


# With other people


def test_two_terminals_play_one_game(start, server):
    host = start("--url", server.url, "--invite", 1, "--players", 3, "--name", "North")
    invitation = re.search(r"sevens play (.*)", host.read(until="Waiting for 1 more player"))
    guest = start(*shlex.split(invitation[1]), "--name", "East")
    with ThreadPoolExecutor() as pool:
        endings = list(pool.map(Player.play_on, [host, guest]))
    assert "East has seat 1." in host.screen
    assert "Waiting for North..." in guest.screen
    winners = [re.search(r"(.*) wins? the game", said)[1] for said in endings]
    assert winners in (["You", "North"], ["East", "You"], ["Seat 2", "Seat 2"])

    # The guest declines the rematch, so the host is offered a bot and is not left waiting.
    os.write(host.terminal, b"y\n")
    host.read(until="Waiting for East to accept")
    guest.type("n")
    assert guest.exit_code() == 0
    assert "Start with bots in the empty seats?" in host.read()
    assert "Your hand" in host.type("y")


def test_resigning_ends_a_game_of_two_and_leaves_a_larger_one_to_a_bot(start, where, tmp_path):
    file = tmp_path / "game.json"
    two, four = start(*where, "--players", 2, "--record", file), start(*where)
    two.read(), four.read()
    assert "You resign.\n\nSeat 1 wins the game." in two.type("resign")
    # A server's bots finish the game at once.
    ending = "The bot in seat 0 p.* wins the game" if where else "A bot plays your seat"
    assert re.search(f"You resign.*{ending}", four.type("resign"), re.S)
    assert two.exit_code() == 0
    assert replay(json.loads(file.read_text())).ended_by == "resignation"


def test_seats_show_who_has_resigned_and_a_thinking_player_stays_connected(start, api, server):
    game = api.create(seats=[{}, {}, {"open": True}, {}], seed=42, absence_seconds=3600)
    with Proxy(server) as proxy:
        player = start("--url", proxy.url, "--join", game.id)
        player.read()
        with Sevens(server.url) as sevens:
            sevens.handle(game.id, game.token).resign(seat=0)
        eventually(lambda: proxy.sent("/legal-moves"))
        assert "Seat 0 resigns." in player.type("")
        assert re.search(r"The bot in seat 0 +resigned", player.screen)


def test_leaving_a_ranked_game_resigns_it(api, server):
    game = api.create(seats=[{}, {}, {}, {}], seed=42, ranked=True, auto_deal=True)
    with Sevens(server.url) as sevens:
        leave(server.url, sevens.game(game.id, game.seat(1).token))
    assert [seat["resigned"] for seat in game.view()["seats"]] == [False, True, False, False]


@pytest.mark.parametrize("leaving", [signal.SIGINT, signal.SIGHUP])
def test_a_bot_takes_over_from_a_player_who_leaves(start, api, server, leaving):
    game = api.create(seats=[{}, {}, {"open": True}, {}], seed=42)
    player = start("--join", f"{server.url}/#game={game.id}")
    assert "Enter plays 7♦" in player.read()
    player.process.send_signal(leaving)
    assert player.exit_code() == 128 + leaving
    assert (game.view()["seats"][2]["bot"], game.view()["moves"]) == ("heuristic", ["7D"])


def test_a_seat_opens_again_if_its_player_leaves_before_the_deal(start, api, server):
    game = api.create(seats=[{"open": True}] * 3)
    player = start("--join", game.id, "--seat", 1, SEVENS_URL=server.url)
    assert "You have seat 1." in player.read(until="Waiting for 2 more players")
    player.process.send_signal(signal.SIGINT)
    assert player.exit_code() == 130
    assert [seat["open"] for seat in game.view()["seats"]] == [True] * 3


def test_a_move_that_comes_after_the_clock_is_not_made(start, api, server):
    game = api.create(seats=[{"bot": "random"}, {"open": True}], seed=1, turn_seconds=2)
    player = start("--url", server.url, "--join", game.id)
    card = re.search(r"\[(\w+.)\]", player.read().partition("Your hand")[2])[1]
    game.view(after=game.view()["version"], wait=10)
    said = player.type(card)
    assert "The game moved on" in said
    assert "(out of time)" in said


def test_a_player_is_told_when_the_seat_is_taken_away(start, api, server):
    game = api.create(seats=[{"open": True}] * 2)
    player = start("--url", server.url, "--join", game.id)
    player.read(until="Waiting")
    ok(game.change_seat(0, bot="random"))
    assert player.exit_code() == 1
    assert player.screen.endswith("Error: Your seat has changed hands.\n")


def test_other_peoples_text_cannot_act_on_the_terminal(start, api, server):
    game = api.create(seats=[{"name": "a\u202eb"}, {}, {"open": True}, {}], seed=42)
    assert "a\\u202eb" in start("--url", server.url, "--join", game.id).read()
    with Proxy(server) as proxy:
        problem = {"status": 409, "code": "odd", "detail": "\x1b[2Jgone"}
        proxy.plan("answer", on="POST", status=409, body=problem)
        assert start("--url", proxy.url).read() == "Error: \\x1b[2Jgone\n"


def test_trouble_with_the_server_is_one_line(start, api, server):
    players = {
        "No seat is open": start("--url", server.url, "--join", api.create().id),
        "no such game": start("--url", server.url, "--join", "absent"),
    }
    for cause, player in players.items():
        assert player.exit_code() == 1
        assert re.fullmatch(f"Error: .*{cause}.*\n", player.screen, re.I)


def test_no_server_is_one_line(monkeypatch):
    monkeypatch.setattr(retries, "FIRST_DELAY", 0.001)
    monkeypatch.setattr(signal, "signal", lambda *_: None)  # This process keeps its own handlers.
    result = piped("--url", f"http://127.0.0.1:{free_port()}")
    assert result.exit_code == 1
    assert re.fullmatch("Error: No answer from http://127.0.0.1.*\n", result.stderr)


def test_an_api_key_comes_from_the_environment(start):
    with Server(api_keys="sesame") as server:
        without, keyed = (start("--url", server.url, SEVENS_API_KEY=key) for key in ("", "sesame"))
        assert "Put it in SEVENS_API_KEY" in without.read()
        assert "Your hand" in keyed.read()
