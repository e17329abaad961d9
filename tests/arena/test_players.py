import asyncio
import shlex
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import psutil
import pytest

from sevens_engine import Match, view_of
from sevens_engine.arena import BadBot, BotFault, check_bot, close_bot, load_bot, new_player, run
from sevens_engine.arena.hosting import child, process_bots

BOTS = """
import asyncio, os, sys, time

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

class Awaiting(Counting):
    async def choose(self, view):
        await asyncio.sleep(0)
        self.loop = getattr(self, "loop", asyncio.get_running_loop())
        assert self.loop is asyncio.get_running_loop()
        return super().choose(view)
    async def close(self):
        super().close()

async def async_by_id(view):
    return by_id(view)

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
FIRST_LEGAL = '(json.loads(line)["legal_moves"]["cards"] or ["pass"])[0]'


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
@pytest.mark.parametrize("name", ["Counting", "Callable", "Awaiting"])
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


@pytest.mark.parametrize("spec", ["mine.py:by_id", program()], ids=["python", "program"])
def test_players_in_threads_think_at_once(spec):
    # Each answers only once the other has been asked.
    wait = "open('{}', 'w') and [*iter(lambda: os.path.exists('{}'), True)] * 0 or '7D'"
    bot = load_bot(spec, isolated=True, move_ms=60_000)

    def play(files):
        with new_player(bot) as player:
            return player(opening(wait.format(*files)))

    with ThreadPoolExecutor(2) as threads:
        assert list(threads.map(play, ["ab", "ba"])) == ["7D", "7D"]
    close_bot(bot)


def test_an_async_bot_plays_inside_a_running_loop_and_its_faults_are_its_own():
    async def main():
        with new_player(bot := load_bot("mine.py:async_by_id")) as player:
            for code, cause in (
                ("1 / 0", "ZeroDivisionError"),
                ("exit(3)", "SystemExit"),
            ):
                with pytest.raises(BotFault, match=cause):
                    player(opening(code))
            return player(opening()), bot(opening())

    assert asyncio.run(main()) == ("7D", "7D")


@pytest.mark.parametrize("move_ms", [None, 60_000])
def test_a_programs_other_lines_go_to_its_log(folder, move_ms):
    (folder / "program.py").write_text(f"print('MyBot 1.0 ready', flush=True)\n{PROGRAM}")
    bot = load_bot(program(), move_ms=move_ms, output=folder / "log")
    with new_player(bot) as player:
        assert player(opening()) == player(opening("'hmm' + chr(10) * 2 + '7d'")) == "7D"
    close_bot(bot)
    assert (folder / "log").read_text() == "MyBot 1.0 ready\nhmm\n\n"


@pytest.mark.parametrize("move_ms", [None, pytest.param(2000, marks=pytest.mark.slow)])
@pytest.mark.parametrize("code", ["'seven'", "[print('seven') for _ in iter(int, 1)]"])
def test_a_line_with_no_move_after_it_is_quoted_and_hangs_nothing(
    folder, monkeypatch, move_ms, code
):
    monkeypatch.setattr(process_bots, "STRAY_LINE_SECONDS", 0.3)
    bot = load_bot(program(), move_ms=move_ms, output=folder / "log")
    with new_player(bot) as player:
        assert player(opening()) == "7D"
        with pytest.raises(BotFault, match="It printed 'seven', not a card") as caught:
            player(opening(code))
    assert caught.value.kind == "illegal"
    close_bot(bot)


@pytest.mark.slow
def test_a_slow_start_is_allowed_for_even_after_a_greeting(folder, monkeypatch):
    monkeypatch.setattr(process_bots, "FIRST_ANSWER_SECONDS", 0)
    monkeypatch.setattr(process_bots, "STRAY_LINE_SECONDS", 2)
    (folder / "program.py").write_text(f"print('Loading', flush=True)\n{PROGRAM}")
    for move_ms in (None, 2000):
        with new_player(bot := load_bot(program(2.5), move_ms=move_ms)) as player:
            assert player(opening()) == "7D"
        close_bot(bot)


def test_a_program_that_crashes_has_its_last_errors_as_its_traceback(folder):
    bot = load_bot(program(), output=folder / "log")
    with new_player(bot) as player, pytest.raises(BotFault) as caught:
        player(opening("print('x' * 3_000_000, file=sys.stderr) or 1 / 0"))
    close_bot(bot)
    assert caught.value.traceback.endswith("ZeroDivisionError: division by zero\n")


def test_a_process_that_does_not_exit_is_killed_and_the_caller_is_told(folder, monkeypatch):
    monkeypatch.setattr(child, "EXIT_SECONDS", 0.1)
    (folder / "program.py").write_text(
        PROGRAM.replace('eval(json.loads(line)["id"])', FIRST_LEGAL) + "time.sleep(600)"
    )
    said = []
    run([program(), program()], 2, notice=said.append)
    assert len(said) == 1
    assert "was killed. A file that it was saving may be incomplete." in said[0]
