import sys
from concurrent.futures import ThreadPoolExecutor
from threading import Barrier
from types import ModuleType

import pytest

from sevens_engine import bots, position
from sevens_engine.arena import BadBot, load_bot, run


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", sys.path.copy())
    return tmp_path


def test_a_built_in_is_found_by_name_or_by_module():
    assert load_bot("expert") is bots.expert
    assert load_bot("sevens_engine.bots:expert")(position(["6D"], ["7D"])) == "6D"


def test_a_module_is_found_in_the_current_folder(folder):
    (folder / "a_local_bot.py").write_text("def choose(view): return '7D'")
    assert load_bot("a_local_bot:choose")({}) == "7D"


def test_files_of_one_name_stay_apart_and_hide_no_module(folder):
    for version in ("old", "new"):
        (folder / version).mkdir()
        (folder / version / "random.py").write_text(
            f"import random\ndef choose(view): return random.choice(['{version}'])"
        )
    assert load_bot("old/random.py:choose")({}) == "old"
    assert load_bot("new/random.py:choose")({}) == "new"
    assert load_bot(f"{folder}/new/random.py:choose")({}) == "new"


def test_a_file_may_import_its_neighbours_and_is_not_run_as_a_script(folder):
    (folder / "mine").mkdir()
    (folder / "mine" / "a_bots_neighbour.py").write_text("CARD = '7S'")
    (folder / "mine" / "bot.py").write_text(
        "from a_bots_neighbour import CARD\n"
        "def choose(view): return CARD\n"
        "if __name__ == '__main__': raise SystemExit"
    )
    assert load_bot("mine/bot.py:choose")({}) == "7S"


@pytest.mark.parametrize(
    ("spec", "source", "message"),
    [
        ("expret", "", "'expret' is not a bot. Give random, heuristic, expert, file.py:function"),
        (":choose", "", "is not a bot"),
        ("bot.py", "", "as in bot.py:choose"),
        ("gone.py:choose", "", "There is no file gone.py"),
        ("no_such.module:choose", "", "There is no module no_such.module"),
        ("./bot:choose", "", "neither a module's name nor a file"),
        ("bot.py:choose", "def play(view): ...", "has no function `choose`. It has: play"),
        ("bot.py:choose", "choose = 7", "is of type int"),
        ("bot.py:choose", "def choose(): ...", "must take one argument"),
        ("bot.py:choose", "def choose(view)", r"SyntaxError: .*bot.py, line 1"),
        ("bot.py:choose", "\n1 / 0", r"ZeroDivisionError: .*bot.py, line 2"),
        ("bot.py:choose", "raise SystemExit(4)", "SystemExit: 4"),
        ("bot:choose", "import no_such_library", "No module named 'no_such_library'"),
        ("bot.py:Bot", "class Bot: ...", "needs a method `choose"),
        ("bot.py:Bot", "class Bot:\n def choose(view): ...", "must take one argument"),
        ("bot.py:Bot", "class Bot:\n def __init__(s, x): ...\n choose = id", "must need none"),
        ("exec:", "", "Give a command"),
        ("exec:no-such-program 1", "", "There is no program no-such-program"),
        ("exec:./bot.py", "", "Make that file executable"),
        ("exec:node 'bot.js", "", "No closing quotation"),
    ],
)
def test_a_bot_that_cannot_be_loaded_says_why(folder, spec, source, message):
    (folder / "bot.py").write_text(source)
    with pytest.raises(BadBot, match=message):
        load_bot(spec)


def write(folder, files):
    for name, source in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(source)


WAYS_TO_IMPORT = {
    "at the top": "import brain\ndef choose(view): return brain.NAME",
    "lazily": "def choose(view):\n import brain\n return brain.NAME",
    "by importlib": "import importlib\ndef choose(v): return importlib.import_module('brain').NAME",
    "through a helper": "import helper\ndef choose(view): return helper.name()",
    "from a plain folder": "def choose(view):\n from lib.deep import NAME\n return NAME",
    "relatively": "def choose(view):\n from .brain import NAME\n return NAME",
    "by pickle": "import pickle\ndef choose(view): return pickle.loads(b'cbrain\\nNAME\\n.')",
    "from a path that it adds": (
        "import os, sys\nsys.path.insert(0, os.path.dirname(__file__) + '/lib')\n"
        "def choose(view):\n import deep\n return deep.NAME"
    ),
}


def two_versions(folder, source, package=False):
    for version in ("old", "new"):
        name = f"NAME = {version!r}"
        files = {"bot.py": source, "brain.py": name, "lib/deep.py": name}
        files["helper.py"] = "def name():\n import brain\n return brain.NAME"
        write(folder / version, files | ({"__init__.py": ""} if package else {}))


@pytest.mark.parametrize("package", [False, True], ids=["folder", "package"])
@pytest.mark.parametrize("spec", ["{}/bot.py:choose", "{}.bot:choose"])
@pytest.mark.parametrize("way", WAYS_TO_IMPORT)
def test_a_bot_gets_its_own_modules(folder, way, spec, package):
    two_versions(folder, WAYS_TO_IMPORT[way], package)
    path = sys.path.copy()
    old, new = (load_bot(spec.format(version)) for version in ("old", "new"))
    assert [bot({}) for bot in (old, new, old, new)] == ["old", "new", "old", "new"]
    assert sys.path == path
    assert not {"brain", "helper", "lib", "deep", "old", "new"} & sys.modules.keys()


def test_a_bot_gets_neither_the_callers_module_nor_another_bots(folder, monkeypatch):
    two_versions(folder, WAYS_TO_IMPORT["lazily"])
    write(folder, {"lone/bot.py": "import helper\ndef choose(view): ..."})
    callers = ModuleType("brain")
    monkeypatch.setitem(sys.modules, "brain", callers)
    assert load_bot("old/bot.py:choose")({}) == "old"
    assert sys.modules["brain"] is callers
    with pytest.raises(BadBot, match="No module named 'helper'"):
        load_bot("lone/bot.py:choose")


def test_a_bot_that_wakes_while_another_is_thinking_gets_its_own_modules(folder):
    two_versions(folder, "def choose(wait):\n wait()\n import brain\n wait()\n return brain.NAME")
    both = [load_bot(f"{version}/bot.py:choose") for version in ("old", "new")]
    barrier = Barrier(2, timeout=30)
    with ThreadPoolExecutor(2) as threads:
        assert list(threads.map(lambda bot: bot(barrier.wait), both)) == ["old", "new"]
    assert "brain" not in sys.modules


def test_packages_of_one_name_stay_apart(folder):
    for version in ("old", "new"):
        files = {
            "__init__.py": f"NAME = {version!r}",
            "bots/__init__.py": "",
            "bots/best.py": "from .. import NAME\nimport team\nchoose = lambda v: NAME + team.NAME",
        }
        write(folder / version / "team", files)
    assert load_bot("old/team/bots/best.py:choose")({}) == "oldold"
    assert load_bot("new/team/bots/best.py:choose")({}) == "newnew"


def test_the_arena_tells_two_versions_of_a_helper_apart(folder):
    bot = "import brain\ndef choose(view): return brain.think(view)"
    first = "def think(view): return (view['legal_moves']['cards'] or ['pass'])[0]"
    careful = "from sevens_engine.bots import heuristic as think"
    write(folder / "old", {"bot.py": bot, "brain.py": first})
    write(folder / "new", {"bot.py": bot, "brain.py": careful})
    old, new = run(["old/bot.py:choose", "new/bot.py:choose"], 400, seed=1).results
    assert old.win_rate < 0.15 < 0.85 < new.win_rate


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"])
def test_a_bot_and_its_modules_may_be_in_any_unicode_encoding(folder, encoding):
    source = "from brain import CARD\r\ndef choose(view): return CARD\r\n"
    (folder / "bot.py").write_bytes(source.encode(encoding))
    (folder / "brain.py").write_bytes("CARD = '7♦'\r\n".encode(encoding))
    assert load_bot("bot.py:choose")({}) == load_bot("bot:choose")({}) == "7♦"


@pytest.mark.parametrize("spec", ["bot.py:choose", "bot:choose"])
def test_loading_again_gives_the_code_as_it_is_now(folder, spec):
    for name in ("one", "two"):
        write(folder, {"bot.py": WAYS_TO_IMPORT["at the top"], "brain.py": f"NAME = {name!r}"})
        assert load_bot(spec)({}) == name
