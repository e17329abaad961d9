"""Reading and unpacking a class's submissions."""

import io
import stat
import subprocess
import unicodedata
import zipfile
from contextlib import ExitStack
from pathlib import Path

import pytest

from sevens_engine import Malformed
from sevens_engine.tournament import unpacking
from sevens_engine.tournament.entries import file_name, unique
from sevens_engine.tournament.submissions import read_class
from sevens_engine.tournament.unpacking import Unpacker

BOT = "def choose(view): ...\n"
METHOD = "    def choose(self, view): ...\n"
ZOE = "Zoë Müller_101_assignsubmission_file"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return tmp_path


def zipped(files, compression=zipfile.ZIP_DEFLATED):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", compression) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return data.getvalue()


def entries_of(files, as_folder=False):
    """Each entry's BOT argument or problem, by name. `files` may be a zip file's bytes."""
    if as_folder:
        for name, content in files.items():
            Path("class", name).parent.mkdir(parents=True, exist_ok=True)
            Path("class", name).write_bytes(
                content.encode() if isinstance(content, str) else content
            )
    else:
        Path("class.zip").write_bytes(files if isinstance(files, bytes) else zipped(files))
    with ExitStack() as stack:
        submissions = read_class(Path("class" if as_folder else "class.zip"), Path("out"), stack)
        entries = map(Unpacker(Path("out/entries")).entry, submissions)
        return {entry.name: entry.problem or entry.spec for entry in entries}


@pytest.mark.parametrize("as_folder", [False, True], ids=["zip", "folder"])
@pytest.mark.parametrize("wrapper", ["", "CS101-Sevens-77/"])
def test_an_entry_is_named_for_its_student_in_each_kind_of_export(wrapper, as_folder):
    files = {
        f"{unicodedata.normalize('NFD', ZOE)}/bot.py": BOT,
        "Zoë Müller_101_assignsubmission_onlinetext/onlinetext.html": "Hello",
        "O'Neil_Jr. J._102_assignsubmission_file_/bot.py": BOT,
        "محمد علي_103_assignsubmission_file_bot.py": BOT,
        "李伟_104_assignsubmission_file/bot.py": BOT,
        "李伟_105_assignsubmission_file/bot.py": BOT,
        "lovelaceada_LATE_106_9001_bot-1.py": BOT,
        "ben/bot.py": BOT,
        "cam.py": BOT,
        f"__MACOSX/{ZOE}/._bot.py": "",
        ".DS_Store": "",
    }
    names = ["Zoë Müller", "O'Neil_Jr. J.", "محمد علي", "李伟 (104)", "李伟 (105)", "ben"]
    assert entries_of({wrapper + name: text for name, text in files.items()}, as_folder) == {
        **dict.fromkeys(names, "bot.py:choose"),
        "lovelaceada": "bot-1.py:choose",
        "cam": "cam.py:choose",
    }


def test_names_in_utf_8_are_read_although_the_zip_file_does_not_say_so():
    data = zipped({"Zo?? M/bot.py": BOT, "ben\\bot.py": BOT}).replace(b"??", "ë".encode())
    assert entries_of(data).keys() == {"Zoë M", "ben"}


@pytest.mark.parametrize(
    ("files", "found"),
    [
        ({"a/b/My bot (2).py": "import brain"}, "My bot (2).py:choose"),
        ({"main.py": BOT, "brain.py": "X = 1", "test_it.py": "import main"}, "main.py:choose"),
        ({"bot.py": "from brain import *", "brain.py": BOT, "old/bot.py": BOT}, "bot.py:choose"),
        ({"main.py": BOT.encode("utf-16"), "brain.py": ""}, "main.py:choose"),
        ({"main.py": BOT.encode("utf-8-sig"), "brain.py": ""}, "main.py:choose"),
        ({"bot.py": f"class Memory: ...\nclass Mine(Base):\n{METHOD}"}, "bot.py:Mine"),
        ({"bot.py": f"class Mine:\n{METHOD}choose = Mine().choose"}, "bot.py:choose"),
        ({"bot.py": f"class Old:\n{METHOD}class New:\n{METHOD}"}, "bot.py:choose"),
        ({"bot.py": f"class Memory: ...\nif True:\n    {BOT}"}, "bot.py:choose"),
        ({"bot.mjs": "", "train.py": BOT, "node_modules/x/bot.js": ""}, "exec:node ./bot.mjs"),
        ({"build/bot": b"\x7fELF", "plot.py": ""}, "exec:./bot"),
        ({"run me.sh": "#!/bin/sh\n", "helper.py": ""}, "exec:'./run me.sh'"),
        ({"bot.py": "#!/usr/bin/env python3\nprint(input())"}, "exec:./bot.py"),
        ({"work.zip": zipped({"work/bot.py": BOT}), "report.pdf": ""}, "bot.py:choose"),
        ({"one.py": BOT, "two.py": BOT}, "Any of one.py, two.py could be its bot."),
        ({"bot.ipynb": "{}"}, "It has no .py file, bot.mjs or executable. It has only bot.ipynb."),
        ({"work.zip": "not a zip"}, "A zip file cannot be unpacked"),
        ({"": ""}, "It has no .py file, bot.mjs or executable. It has no files."),
    ],
)
def test_the_bot_is_found_or_the_entry_says_why_not(files, found):
    entries = entries_of({"ben/bot.py": BOT} | {f"{ZOE}/{name}": files[name] for name in files})
    assert entries["Zoë Müller"].startswith(found)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig"])
def test_a_script_that_was_saved_on_windows_runs(encoding):
    script = "#!/bin/sh\r\necho pass\r\n".encode(encoding)
    assert entries_of({"ada/bot": script}) == {"ada": "exec:./bot"}
    assert subprocess.check_output("out/entries/ada/bot") == b"pass\n"


def test_one_students_work_is_one_entry_but_a_sample_bot_hides_nobody():
    assert entries_of({"bot.py": BOT, "lib/brain.py": ""}) == {"class": "bot.py:choose"}
    assert entries_of({"ada/bot.py": BOT, "ada/brain.py": ""}) == {"ada": "bot.py:choose"}
    assert entries_of({"bot.py": BOT, "ada/mine.py": BOT}).keys() == {"bot", "ada"}


def test_nothing_is_written_outside_an_entrys_folder(folder):
    link = zipfile.ZipInfo("cam/data")
    link.external_attr = (stat.S_IFLNK | 0o777) << 16
    entries = entries_of(
        {
            "ada/../ben/bot.py": "ada's",
            "ben/bot.py": BOT,
            "../up.py": BOT,
            f"{folder}/absolute.py": BOT,
            link: str(folder),
            "cam/data/through.py": BOT,
        }
    )
    assert "leaves its folder" in entries["ada"]
    assert "leaves its folder" in entries[".."]
    assert (folder / "out/entries/ben/bot.py").read_text() == BOT
    assert {path.name for path in folder.iterdir()} == {"class.zip", "out"}
    assert [path.name for path in (folder / "out").iterdir()] == ["entries"]
    assert not any(path.is_symlink() for path in folder.rglob("*"))


def test_an_entry_past_a_limit_is_not_unpacked_and_the_rest_are(folder, monkeypatch):
    monkeypatch.setattr(unpacking, "MAX_ENTRY_MIB", 1)
    monkeypatch.setattr(unpacking, "MAX_ENTRY_FILES", 5)
    large = {"bot.py": BOT, "zeros": bytes(2 << 20)}
    files = {f"large/{name}": content for name, content in large.items()}
    files |= {f"many/{number}.py": "" for number in range(6)}
    files |= {"nested/work.zip": zipped(large), "plain/bot.py": BOT}
    files |= {"bzip/work.zip": zipped({"bot.py": BOT}, zipfile.ZIP_BZIP2)}
    entries = entries_of(files)
    assert all("over 1 MiB or 5 files" in entries[name] for name in ("large", "many", "nested"))
    assert "another method than Deflate" in entries["bzip"]
    assert [path.parent.name for path in folder.glob("out/entries/*/*.py")] == ["plain"]

    monkeypatch.setattr(unpacking, "MAX_TOTAL_FILES", 2)
    with pytest.raises(Malformed, match="The class has over"):
        entries_of({f"{name}/bot.py": BOT for name in "abc"})


@pytest.mark.parametrize(
    ("data", "message"),
    [(zipped({"ada/bot.py": BOT})[:-9], "not a whole zip file"), (zipped({}), "has 0 entries")],
    ids=["cut", "empty"],
)
def test_a_zip_file_with_no_class_is_refused(data, message):
    with pytest.raises(Malformed, match=message):
        entries_of(data)


def test_what_a_bot_saved_stays_until_its_student_hands_in_other_work(folder):
    saved = folder / "out/entries/ada/table.json"
    entries_of({"ada/bot.py": BOT})
    saved.write_text("{}")
    entries_of({"ada/bot.py": BOT, "ben/bot.py": BOT})
    assert saved.exists()
    entries_of({"ada/bot.py": BOT * 2})
    assert not saved.exists()


def test_every_name_gets_a_safe_file_of_its_own():
    names = [
        "Zoë Müller",
        "zoë müller",
        "a/b",
        "a:b",
        "a-b",
        "..",
        "",
        "\x1b",
        "李" * 99,
        "李" * 98,
    ]
    files = [file_name(name) for name in unique(names)]
    assert files[:2] == ["Zoë Müller", "zoë müller #2"]
    assert len({file.casefold() for file in files}) == len(names)
    for file in files:
        Path(f"{file}.html").touch()
        assert file.isprintable()
        assert file[0] not in ".-"
