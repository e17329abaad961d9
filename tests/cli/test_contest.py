"""A class's contest from one zip file, and its pages."""

import base64
import json
import shlex
import shutil
import subprocess
from html.parser import HTMLParser
from urllib.parse import unquote

import pytest

from tests.arena.test_submissions import zipped
from tests.harness.processes import ROOT, SEVENS

LONG = "María del Carmen Fernández de la Vega y Sanz-Rodríguez"
FIRST = "def choose(view): return (view['legal_moves']['cards'] or ['pass'])[0]\n"
MOODY = """
import random
def choose(view):
    print("<script>maria was here</script>")
    assert random.random() > 0.1, "MARIAS_SECRET"
    return (view["legal_moves"]["cards"] or ["pass"])[0]
"""
CLASS = {
    "Zoë Müller_101_assignsubmission_file/v2/mine.py": "import json\n"
    "from sevens_engine.bots import heuristic\n"
    "assert json.load(open('weights.json')) == 'zoe'\n"
    "async def choose(view): return heuristic(view)",
    "Zoë Müller_101_assignsubmission_file/v2/weights.json": '"zoe"',
    f"{LONG}_102_assignsubmission_file/bot.py": MOODY,
    "李伟_103_assignsubmission_file/bot": "#!/bin/sh\ncat hello\nwhile read v; do echo pass; done",
    "李伟_103_assignsubmission_file/hello": "LiBot 1.0 ready\n",
    "<i>Cam_104_assignsubmission_file/essay.pdf": "%PDF",
}


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.links, self.texts = set(), [], []
        self.feed(path.read_text(encoding="utf-8"))
        self.text = "\n".join(self.texts)
        self.files = {
            link["download"]: base64.b64decode(link["href"].partition(",")[2]).decode()
            for link in self.links
            if "download" in link
        }

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.links += [dict(attributes)] * (tag == "a")

    def handle_data(self, data):
        self.texts.append(data)


def sevens(line, folder):
    return subprocess.run([*SEVENS, *shlex.split(line)], cwd=folder, capture_output=True, text=True)


def contest(folder, files):
    (folder / "class.zip").write_bytes(zipped(files))
    options = "--deals 4 --move-ms 60000 --seed the-seed --jobs 1 --out out --json"
    done = sevens(f"tournament class.zip heuristic {options}", folder)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout), done.stderr


@pytest.fixture(scope="module")
def played(tmp_path_factory):
    folder = tmp_path_factory.mktemp("contest")
    return folder, contest(folder, CLASS)[0]


def test_each_entry_plays_under_its_students_whole_name_or_is_listed(played):
    folder, results = played
    faults = {row["bot"]: row["faults"] for row in results["standings"]}
    assert faults.keys() == {"Zoë Müller", LONG, "李伟", "heuristic"}
    assert (sum(faults["Zoë Müller"].values()), faults["李伟"]["illegal"]) == (0, 16)
    [absent] = results["not_loaded"]
    assert (absent["bot"], "only essay.pdf" in absent["cause"]) == ("<i>Cam", True)
    record = json.loads((folder / "out/games.jsonl").read_text().splitlines()[0])
    assert {seat["name"] for seat in record["seats"]} == set(record["bots"]) == faults.keys()
    assert "LiBot 1.0 ready" in (folder / "out/output/李伟.log").read_text()
    table = (folder / "out/standings.csv").read_text(encoding="utf-8")
    assert table.startswith("\N{BYTE ORDER MARK}bot,")
    assert LONG in table


def test_the_index_has_the_standings_the_chart_and_a_link_to_every_entrants_page(played):
    folder, results = played
    index = Page(folder / "out/index.html")
    assert "svg" in index.tags
    assert "i" not in index.tags
    assert "the-seed" not in index.text + (folder / "out/ratings.svg").read_text(encoding="utf-8")
    assert all(f"{row['rating']:.0f}" in index.texts for row in results["standings"])
    names = [each["bot"] for each in results["standings"] + results["not_loaded"]]
    for name, link in zip(names, index.links, strict=True):
        assert name in Page(folder / "out" / unquote(link["href"])).texts


def test_an_entrants_page_has_their_own_output_and_nothing_of_a_classmates(played):
    folder, _ = played
    own, other = (Page(folder / f"out/entrants/{name}.html") for name in (LONG, "Zoë Müller"))
    assert "<script>maria was here</script>" in own.text
    assert "MARIAS_SECRET" in own.text
    assert "script" not in own.tags
    assert any(LONG in str(json.loads(file).get("faults")) for file in other.files.values())
    everything = other.text + "".join(other.files.values())
    assert not any(secret in everything for secret in ("MARIAS", "maria was", "the-seed"))
    assert all(link["href"].startswith("data:") for link in other.links)


def test_a_student_repeats_a_fault_with_the_page_and_their_own_bot_alone(played, tmp_path):
    page = Page(played[0] / f"out/entrants/{LONG}.html")
    for name, content in page.files.items():
        (tmp_path / name).write_text(content)
    assert sevens(f"replay -q {' '.join(page.files)}", tmp_path).returncode == 0
    [command] = (text.removeprefix("sevens ") for text in page.texts if "--bot=" in text)
    [position] = (text for text in page.texts if "Legal moves:" in text)

    (tmp_path / "bot.py").write_text(MOODY)
    repeated = sevens(command, tmp_path)
    assert (repeated.returncode, "AssertionError: MARIAS_SECRET" in repeated.stderr) == (1, True)
    assert position in repeated.stderr

    (tmp_path / "bot.py").write_text(FIRST)
    assert "made a legal move on each" in sevens(command, tmp_path).stdout


def test_no_page_shows_the_teachers_paths_for_an_entry_that_did_not_load(tmp_path):
    contest(tmp_path, {"ada/bot.py": FIRST, "ben/bot.py": "print('hello')\n1 / 0"})
    for name in ("index.html", "entrants/ben.html"):
        text = Page(tmp_path / "out" / name).text
        assert "(bot.py, line 2)" in text
        assert tmp_path.name not in text
        assert "ben.log" not in text


def test_a_late_entry_plays_only_its_own_games_and_a_changed_one_replaces_them(tmp_path):
    def games():
        return (tmp_path / "out/games.jsonl").read_text().splitlines()

    files = {f"{name}_1_assignsubmission_file/bot.py": FIRST for name in "ABCDEFG"}
    contest(tmp_path, files)
    first = games()

    files["Late_2_assignsubmission_file/bot.py"] = FIRST
    _, said = contest(tmp_path, files)
    second = games()
    assert "Late is new.\nKept 32 games. 16 are left to play." in said
    assert second[:32] == first
    assert all('"Late"' in game for game in second[32:])

    files["Late_2_assignsubmission_file/brain.py"] = "X = 1"
    results, said = contest(tmp_path, files)
    assert "Late has changed (brain.py)" in said
    assert "Kept 32 games, and moved 16 to replaced.jsonl. 16 are left to play." in said
    assert (games()[:32], results["games"]) == (first, 48)
    deals = [str(json.loads(game)["hands"][0]["cards"]) for game in second + games()[32:]]
    assert len(set(deals)) == 64


@pytest.mark.skipif(not shutil.which("node"), reason="needs Node")
def test_a_folder_with_a_bot_in_javascript_is_a_class(tmp_path):
    (tmp_path / "class/Eve").mkdir(parents=True)
    shutil.copy(ROOT / "examples/exec-bot.mjs", tmp_path / "class/Eve/bot.mjs")
    done = sevens("tournament . random --deals 1 --players 2 --move-ms 60000 --json", tmp_path)
    rows = json.loads(done.stdout)["standings"]
    assert {row["bot"]: sum(row["faults"].values()) for row in rows} == {"Eve": 0, "random": 0}
