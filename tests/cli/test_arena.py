import json
import os
import re
import shlex
import signal
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest

from sevens_engine import HouseRules, replay
from sevens_engine.arena import run
from tests.clients.installs import code_blocks

ARENA = [sys.executable, "-m", "sevens_cli", "arena"]
BOTS = """
import os, sys, time

def first(view):
    return (view["legal_moves"]["cards"] or ["pass"])[0]

def chatty(view):
    os.write(1, b"aloud"); print("thinking")
    return first(view)

def faulty(view):
    if view["legal_moves"]["cards"] == ["AC", "KC"]:
        raise ValueError("both \\x1b[31m ends")
    return first(view)

def stuck(view):
    print("stuck", file=sys.stderr, flush=True)
    time.sleep(600)

def stuck_later(view):
    return stuck(view) if view["id"] == "game-3" else first(view)

def leaves(view):
    os._exit(0)

def debugged(view):
    breakpoint()
    return first(view)

def from_numpy(view):
    import numpy
    return str(numpy.random.choice(view["legal_moves"]["cards"] or ["pass"]))
"""


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "mine.py").write_text(BOTS)
    return tmp_path


def arena(line, **options):
    done = subprocess.run([*ARENA, *shlex.split(line)], capture_output=True, text=True, **options)
    assert "Traceback" not in done.stderr
    return done


@pytest.mark.parametrize("jobs", [1, 2])
def test_json_is_one_object_whatever_a_bot_prints(jobs):
    done = arena(f"mine.py:chatty mine:first heuristic --games 20 --seed 7 --json --jobs {jobs}")
    report = json.loads(done.stdout)
    assert (done.returncode, report["games"], report["seed"]) == (0, 20, "7")
    assert report["seconds"] > 0
    assert 40 < report["mean_turns"] < 60
    assert [row["bot"] for row in report["results"]] == [
        "mine.py:chatty",
        "mine:first",
        "heuristic",
    ]
    assert list(report["results"][0]) == [
        "bot",
        "wins",
        "win_rate",
        "low",
        "high",
        "faults",
        "thinking",
    ]
    assert "thinking" in done.stderr
    assert "aloud" in done.stderr
    assert "Playing" in done.stderr


def test_house_rules_are_flags_and_games_are_saved(folder):
    flags = "--hands-to-win 2 --leftover-points pips --opening-card 7s --voluntary-passes 1"
    done = arena(f"heuristic random --games 9 --seed 1 --json --save games {flags}")
    rules = HouseRules(2, "pips", "7S", 1)
    same = run(["heuristic", "random"], 9, seed=1, rules=rules)
    assert json.loads(done.stdout)["mean_turns"] == same.mean_turns
    assert replay(json.loads((folder / "games" / "game-9.json").read_text())).rules == rules


def test_it_says_whether_the_lead_is_real():
    clear = arena("random heuristic --games 1000 --seed 1").stdout
    assert re.search(r"heuristic +\d+ +\d+\.\d% +\d+\.\d% to \d+\.\d%", clear)
    assert re.search(r"heuristic leads random by .*\nThe lead is real", clear)
    assert "could be luck" in arena("mine.py:first mine:first --games 3 --seed 1").stdout
    assert "the same bot" in arena("random random --games 1001 --seed 1").stdout


def test_the_chart_shows_each_bot_and_keeps_names_as_text(folder):
    (folder / "<b>&\x1b.py").write_text(BOTS)
    done = arena("'<b>&\x1b.py:first' heuristic --games 50 --seed '<i>\x07' --chart wins.svg")
    image = ElementTree.parse(folder / "wins.svg")
    texts = [node.text for node in image.iterfind("{*}text")]
    assert {r"<b>&\x1b.py:first", "heuristic", r"50 games at 2 seats, seed <i>\x07"} <= set(texts)
    _, weaker, stronger = (float(bar.get("width")) for bar in image.iterfind("{*}rect"))
    assert weaker < stronger
    assert "\x1b" not in done.stdout


def test_a_failure_gives_the_bot_the_cause_and_a_command_that_repeats_it():
    done = arena("mine.py:faulty random random --opening-card 7H --seed 'two words' --jobs 2")
    assert (done.returncode, done.stdout) == (1, "")
    assert re.search(r"mine.py:faulty failed in game \d+ .* ValueError: both \\x1b", done.stderr)
    assert "line 13, in faulty" in done.stderr
    assert "Legal moves:  AC KC" in done.stderr
    again = arena(done.stderr.rpartition("sevens arena")[2])
    assert again.stderr == done.stderr


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("", "Missing argument"),
        ("random", "2 to 6 bots"),
        ("random nobody", "'nobody' is not a bot"),
        ("random mine.py:best", "has no function `best`"),
        ("random random --games 0", "--games"),
        ("random random --opening-card 8D", "must be a 7"),
        ("random random --chart wins.png", "must end in .svg"),
        ("random random --chart nowhere/wins.svg", "no folder nowhere"),
        ("random random --save mine.py", "is a file"),
    ],
)
def test_wrong_usage_exits_2_and_names_the_cause(line, message):
    done = arena(line)
    assert done.returncode == 2
    assert message in done.stderr


def test_a_folder_that_cannot_be_made_is_a_failure():
    done = arena("random random --save mine.py/games")
    assert done.returncode == 1
    assert "mine.py/games" in done.stderr


def test_without_the_extra_only_a_long_run_mentions_it(folder):
    (folder / "numba.py").write_text("raise ImportError('not installed')")
    without = {"env": os.environ | {"PYTHONPATH": str(folder)}}
    assert "fast" not in arena("random random --games 100", **without).stderr
    long = arena("random random --games 30000 --json", **without)
    assert "`fast` extra" in long.stderr
    assert json.loads(long.stdout)["games"] == 30_000
    refused = arena("random random --compile", **without)
    assert (refused.returncode, "needs Numba" in refused.stderr) == (2, True)


@pytest.mark.parametrize("bot", ["mine.py:leaves", "gone.py:choose"])
def test_a_bot_that_exits_does_not_pass_for_success(folder, bot):
    (folder / "gone.py").write_text("import os; os._exit(0)")
    done = arena(f"{bot} random --jobs 1 --json")
    assert (done.returncode, done.stdout) == (1, "")
    assert f"while {bot} was running: it exited with code 0" in done.stderr


def test_forfeits_are_shown_and_saved(folder):
    done = arena("mine.py:leaves heuristic --games 2 --on-fault forfeit --jobs 1")
    assert re.search(r"Crashed +Timed out +Illegal.*\nmine.py:leaves +0 .*% +2 +0 +0 ", done.stdout)
    assert len(list((folder / "sevens-faults").iterdir())) == 2


def test_a_bot_may_change_folder_and_leave_its_files_to_be_closed_at_exit(folder):
    (folder / "logs.py").write_text(
        "import atexit, os\nfrom mine import first\nlog = open('log', 'w')\n"
        "atexit.register(log.write, 'end')\n"
        "def choose(view): os.chdir('/'); log.write('.'); return first(view)"
    )
    assert arena("logs.py:choose random --games 2 --save games").returncode == 0
    assert re.fullmatch(r"\.+end", (folder / "log").read_text())
    assert (folder / "games/game-2.json").exists()


def test_a_single_game_can_be_debugged():
    done = arena("mine.py:debugged random --games 1", input="p 6 * 7\n" + "c\n" * 60)
    assert (done.returncode, "(Pdb) 42" in done.stderr) == (0, True)


def test_numpy_is_seeded_even_if_a_bot_imports_it_during_a_game():
    line = "mine.py:from_numpy random --games 8 --seed 1 --save"
    for jobs in (1, 2):
        arena(f"{line} by-{jobs} --jobs {jobs}")
    one, two = ({p.name: p.read_text() for p in Path(f"by-{n}").iterdir()} for n in (1, 2))
    assert len(one) == 8
    assert one == two


@pytest.mark.parametrize("flags", ["--jobs 1", "--jobs 2", "--jobs 1 --on-fault forfeit"])
def test_ctrl_c_names_a_stuck_bot_gives_the_results_so_far_and_leaves_no_process(flags):
    command = [*ARENA, "mine.py:stuck_later", "random", "--json", *flags.split()]
    with subprocess.Popen(
        command,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        start_new_session=True,
        # A test run started in the background would pass on its own deafness to Ctrl-C.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        assert any("stuck" in line for line in process.stderr)
        os.killpg(process.pid, signal.SIGINT)
        assert process.wait(timeout=30) == 130
        said = process.stderr.read()  # It ends only once every process has let go of it.
        assert "Traceback" not in said
        assert re.search(r"mine.py:stuck_later was stuck: .* one move of game 3", said)
        if flags != "--jobs 2":  # There, the first two games may still have been in play.
            assert json.loads(process.stdout.read())["games"] == 2


def test_the_manuals_bot_gets_the_results_that_it_shows(folder):
    manual = (Path(__file__).parents[2] / "docs" / "guide-testing.md").read_text(encoding="utf-8")
    (folder / "mybot.py").write_text(re.search(r"```python\n(# mybot.py.*?)```", manual, re.S)[1])
    line, shown = re.search(r"\$ sevens arena (.*?)\n(.*?)```", manual, re.S).groups()
    assert arena(line).stdout.splitlines()[1:] == shown.splitlines()[1:]
    _, unit_test = code_blocks("docs/guide-testing.md", "python")
    subprocess.run([sys.executable, "-c", unit_test], check=True)
