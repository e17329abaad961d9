import shlex
import subprocess
import sys
from pathlib import Path

import psutil
import pytest

from sevens_engine import Match, view_of
from sevens_engine.arena import BadBot, BotFault, check_bot, close_bot, load_bot, new_player

BOTS = """
import os, sys, time

class Counting:
    def __init__(self):
        self.turns = 0
    def choose(self, view):
        self.turns += 1
        return "7d" if self.turns == 1 else "KS"
    def close(self):
        open("closed", "a").write("x")

class Callable(Counting):
    def __call__(self, view):
        return super().choose(view)
    choose = None

class Broken(Counting):
    def __init__(self):
        1 / 0

def by_id(view):
    print("noise")
    return eval(view["id"])
"""
PROGRAM = """
import json, os, sys, time
time.sleep(float(sys.argv[1]))
for line in sys.stdin:
    print(eval(json.loads(line)["id"]), flush=True)
"""


def program(start_seconds=0):
    return "exec:" + shlex.join([sys.executable, "-S", "program.py", str(start_seconds)])


def opening(code="'7D'"):
    """The opener's view. The test bots run its id as code."""
    match = Match.new(seed=1)
    match.deal()
    return view_of(match, match.turn) | {"id": code}


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "mine.py").write_text(BOTS)
    (tmp_path / "program.py").write_text(PROGRAM)
    before = psutil.Process().children()
    yield tmp_path
    assert psutil.Process().children() == before


@pytest.mark.parametrize("isolated", [False, True])
@pytest.mark.parametrize("name", ["Counting", "Callable"])
def test_a_class_is_made_afresh_for_each_player_and_closed(name, isolated):
    bot = load_bot(f"mine.py:{name}", isolated=isolated)
    with new_player(bot) as one, new_player(bot) as other:
        assert one(opening()) == other(opening()) == "7D"
        with pytest.raises(BotFault, match="illegal move KS"):
            one(opening())
    assert Path("closed").read_text() == "xx"
    assert bot(opening("a game")) == bot(opening("the next")) == "7D"
    close_bot(bot)


def test_a_player_that_cannot_be_made_is_a_fault():
    with pytest.raises(BotFault, match="ZeroDivisionError"):
        new_player(load_bot("mine.py:Broken"))


@pytest.mark.parametrize("spec", ["mine.py:by_id", program()], ids=["python", "program"])
@pytest.mark.parametrize(
    ("code", "kind", "cause"),
    [
        ("os._exit(0)", "crashed", "exited with code 0"),
        ("os.kill(os.getpid(), 9)", "crashed", "signal 9"),
        ("1 / 0", "crashed", "ZeroDivisionError|exited with code 1"),
        ("'KS'", "illegal", "illegal move KS"),
        ("'hello\\n7D'", "illegal", "returned 'hello"),
        ("'x' * 200_000", "illegal", "returned 'xxx|a line of over"),
    ],
)
def test_a_bot_in_a_process_plays_again_after_a_fault(spec, code, kind, cause, capfd):
    bot = load_bot(spec, isolated=True)
    with new_player(bot) as player, pytest.raises(BotFault, match=cause) as caught:
        player(opening(code))
    assert caught.value.kind == kind
    with new_player(bot) as player:
        assert player(opening()) == "7D"
    close_bot(bot)
    assert capfd.readouterr().out == ""


@pytest.mark.slow
@pytest.mark.parametrize("spec", ["slow.py:by_id", program(1.5)], ids=["python", "program"])
def test_the_clock_stops_a_hung_bot_with_its_children_and_leaves_out_starting(folder, spec):
    (folder / "slow.py").write_text(f"{BOTS}\ntime.sleep(1.5)")
    bot = load_bot(spec, move_ms=1000)
    with new_player(bot) as player:
        assert player(opening()) == "7D"
        with pytest.raises(BotFault, match="more than 1000 ms") as caught:
            player(opening("os.system('echo $$ > pid; exec sleep 600')"))
    assert caught.value.kind == "timed_out"
    pid = int(Path("pid").read_text())
    assert not psutil.pid_exists(pid) or psutil.Process(pid).status() != "sleeping"
    with new_player(bot) as player:
        assert player(opening()) == "7D"
    close_bot(bot)


def test_a_process_serves_one_player_at_a_time_and_is_used_again():
    bot = load_bot(program())
    ask = opening("open('pids', 'a').write(f'{os.getpid()} ') and '7D'")
    for _ in range(3):
        with new_player(bot) as one, new_player(bot) as other:
            assert one(ask) == other(ask) == "7D"
    close_bot(bot)
    assert len(set(Path("pids").read_text().split())) == 2


@pytest.mark.parametrize(
    ("spec", "cause"),
    [
        ("mine.py:best", "has no function `best`"),
        ("mine.py:Broken", "ZeroDivisionError"),
        ("leaves.py:choose", "exited with code 0"),
        (f"exec:{shlex.quote(sys.executable)} missing.py", "exited with code 2"),
    ],
)
def test_checking_finds_a_bot_that_does_not_start(folder, spec, cause):
    (folder / "leaves.py").write_text("import os; os._exit(0)")
    with pytest.raises(BadBot, match=cause):
        check_bot(load_bot(spec, isolated=True))


@pytest.mark.slow
@pytest.mark.parametrize("spec", ["mine.py:by_id", program()], ids=["python", "program"])
def test_waiting_for_a_process_yields_to_gevent(spec):
    pytest.importorskip("gevent")
    # Each answers only once the other has been asked.
    wait = "open('{}', 'w') and [*iter(lambda: os.path.exists('{}'), True)] * 0 or '7D'"
    script = f"""
from gevent import monkey; monkey.patch_all()
import gevent
from sevens_engine.arena import close_bot, load_bot, new_player
bot = load_bot({spec!r}, isolated=True)
def play(view):
    with new_player(bot) as player:
        return player(view)
views = {[opening(wait.format(*files)) for files in ("ab", "ba")]!r}
print(*(each.get() for each in [gevent.spawn(play, view) for view in views]))
close_bot(bot)
"""
    assert subprocess.check_output([sys.executable, "-c", script], timeout=60) == b"7D 7D\n"
