import sys

import pytest

from sevens_engine import bots
from sevens_engine.arena import BadBot, load_bot


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", sys.path.copy())
    return tmp_path


def test_a_built_in_is_found_by_name_or_by_module():
    assert load_bot("expert") is load_bot("sevens_engine.bots:expert") is bots.expert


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
    assert load_bot("new/random.py:choose") is load_bot(f"{folder}/new/random.py:choose")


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
        ("bot.py:choose", "async def choose(view): ...", "is async"),
        ("bot.py:choose", "def choose(view)", r"SyntaxError: .*bot.py, line 1"),
        ("bot.py:choose", "\n1 / 0", r"ZeroDivisionError: .*bot.py, line 2"),
        ("bot.py:choose", "raise SystemExit(4)", "SystemExit: 4"),
        ("bot:choose", "import no_such_library", "No module named 'no_such_library'"),
    ],
)
def test_a_bot_that_cannot_be_loaded_says_why(folder, spec, source, message):
    (folder / "bot.py").write_text(source)
    with pytest.raises(BadBot, match=message):
        load_bot(spec)
