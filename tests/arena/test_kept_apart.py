"""Bots share no generator, no module and no folder, in one process or in several."""

import json
import random
import shlex
import subprocess
import sys
from pathlib import Path
from random import choice, seed

import pytest

from sevens_engine.arena import run

LEGAL = "def legal(view): return view['legal_moves']['cards'] or ['pass']\n"
WAYS_TO_RUN = pytest.mark.parametrize(
    "options", [{}, {"jobs": 2}, {"move_ms": 60_000}], ids=["here", "jobs", "isolated"]
)


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    yield tmp_path
    assert Path.cwd() == tmp_path


def write(name, text):
    Path(name).parent.mkdir(exist_ok=True)
    Path(name).write_text(text)


def games_of(table, **options):
    report = run(table, 20, seed=1, **options)
    return report.mean_turns, [result.wins for result in report.results]


@pytest.mark.parametrize(
    ("imports", "meddling", "drawing"),
    [
        ("import random", "random.seed(0)", "random.choice(legal(view))"),
        ("from random import *", "seed(0); random()", "choice(legal(view))"),
        ("import random; from sevens_engine import bots", "random.seed(0)", "bots.random(view)"),
        ("import numpy as np", "np.random.seed(0)", "str(np.random.choice(legal(view)))"),
    ],
)
def test_one_bots_use_of_chance_does_not_change_anothers_play(imports, meddling, drawing):
    write(
        "bots.py",
        f"{imports}\n{LEGAL}"
        "def plain(view): return legal(view)[0]\n"
        f"def meddler(view): {meddling}; return plain(view)\n"
        f"def drawer(view): return {drawing}\n",
    )
    alone = games_of(["bots.py:plain", "bots.py:drawer"])
    assert games_of(["bots.py:meddler", "bots.py:drawer"]) == alone
    assert games_of(["bots.py:meddler", "bots.py:drawer"], move_ms=60_000) == alone


def test_nor_does_it_between_a_callers_own_functions():
    def plain(view):
        return (view["legal_moves"]["cards"] or ["pass"])[0]

    def meddler(view):
        seed(0)
        return plain(view)

    def drawer(view):
        return choice(view["legal_moves"]["cards"] or ["pass"])

    assert games_of([meddler, drawer]) == games_of([plain, drawer])


def test_a_bot_that_seeds_itself_keeps_its_sequence_and_the_caller_keeps_its_own():
    write(
        "bots.py",
        f"import random\n{LEGAL}random.seed(1)\n"
        "class Bot:\n"
        "    def __init__(self): random.seed(5); self.twin = random.Random(5)\n"
        "    def choose(self, view):\n"
        "        assert random.random() == self.twin.random()\n"
        "        return legal(view)[0]\n",
    )
    before = random.getstate()
    assert run(["bots.py:Bot"] * 2, 4).games == 4
    assert (random.getstate(), random.choice) == (before, choice)


def test_copies_of_a_bot_do_not_see_each_others_cards():
    write(
        "bots.py",
        f"{LEGAL}seats = {{}}\n"
        "def choose(view):\n"
        "    assert seats.setdefault(view['id'], view['you']) == view['you']\n"
        "    return legal(view)[0]\n",
    )
    assert run(["bots.py:choose"] * 3, 3).games == 3


@WAYS_TO_RUN
@pytest.mark.parametrize("spec", ["{}/bot.py:choose", "{}.bot:choose"])
def test_a_bot_reads_and_writes_the_files_beside_it(spec, options):
    for name in ("ada", "ben"):
        write(f"{name}/name.txt", name)
        write(
            f"{name}/bot.py",
            f"import atexit\n{LEGAL}"
            f"assert open('name.txt').read() == {name!r}\n"
            "atexit.register(lambda: open('saved.txt', 'w').write(open('name.txt').read()))\n"
            "def choose(view):\n"
            f"    assert open('name.txt').read() == {name!r}\n"
            "    return legal(view)[0]\n",
        )
    write("name.txt", "nobody")
    run([spec.format("ada"), spec.format("ben"), "random"], 6, **options)
    assert [Path(name, "saved.txt").read_text() for name in ("ada", "ben")] == ["ada", "ben"]


def test_a_bot_that_changes_folder_stays_there_and_takes_nobody_along(folder):
    write("data/name.txt", "")
    write(
        "bots.py",
        f"import os\n{LEGAL}os.chdir('data')\n"
        "def choose(view): open('name.txt').close(); return legal(view)[0]\n",
    )
    write(
        "program.py", f"import json, sys\n{LEGAL}for v in sys.stdin: print(legal(json.loads(v))[0])"
    )

    def caller(view):
        assert Path.cwd() == folder
        return (view["legal_moves"]["cards"] or ["pass"])[0]

    program = f"exec:{shlex.quote(sys.executable)} -u program.py"
    assert run(["bots.py:choose", caller, program], 3).games == 3


@WAYS_TO_RUN
def test_a_model_pickled_by_the_bots_own_script_loads(options):
    for name in ("ada", "ben"):
        write(
            f"{name}/bot.py",
            f"import pickle, sys\n{LEGAL}"
            f"class Model: owner = {name!r}\n"
            "if __name__ == '__main__':\n"
            "    pickle.dump(Model(), open('model.pkl', 'wb'))\n"
            "model = pickle.load(open('model.pkl', 'rb')) if __name__ != '__main__' else None\n"
            "def choose(view):\n"
            "    again = pickle.loads(pickle.dumps(pickle.load(open('model.pkl', 'rb'))))\n"
            f"    assert model.owner == again.owner == {name!r}\n"
            "    return legal(view)[0]\n",
        )
        subprocess.run([sys.executable, "-S", "bot.py"], cwd=name, check=True)
    main = sys.modules["__main__"]
    assert run(["ada/bot.py:choose", "ben.bot:choose"], 4, **options).games == 4
    assert sys.modules["__main__"] is main


SAVING = """
def save():
    open("busy", "x")
    with open("table.json", "w") as file:
        file.write("[")
        file.flush()
        time.sleep(0.7)
        file.write("1," * (os.getpid() % 1000) + "1]")
    os.remove("busy")
    open("saves", "a").write("x")
"""


@pytest.mark.slow
@pytest.mark.parametrize(
    ("spec", "ending", "options"),
    [
        (
            f"exec:{shlex.quote(sys.executable)} -u bot.py",
            "for view in sys.stdin: print(legal(json.loads(view))[0])\nprint(' ' * 10**5); save()",
            {},
        ),
        ("bot.py:choose", "choose = lambda view: legal(view)[0]; atexit.register(save)", {}),
        (
            "bot.py:choose",
            "choose = lambda v: legal(v)[0]; atexit.register(save)",
            {"move_ms": 9999},
        ),
    ],
    ids=["program", "python", "isolated"],
)
def test_each_process_has_time_and_the_file_to_itself_to_save_at_the_end(spec, ending, options):
    write("bot.py", f"import atexit, json, os, sys, time\n{LEGAL}{SAVING}{ending}")
    run([spec, "random"], 8, jobs=2, **options)
    assert Path("saves").read_text() == "xx"
    assert set(json.loads(Path("table.json").read_text())) == {1}
