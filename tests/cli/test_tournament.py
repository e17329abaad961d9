import csv
import json
import os
import re
import shlex
import shutil
import signal
import subprocess
import sys
import time
from collections import Counter
from contextlib import contextmanager
from pathlib import Path
from xml.etree import ElementTree

import psutil
import pytest

from sevens_engine import Malformed, replay, tournament
from sevens_engine.tournament import backend
from tests.clients.installs import code_blocks
from tests.harness.processes import ROOT, SEVENS

FIRST = "def choose(view): return (view['legal_moves']['cards'] or ['pass'])[0]\n"
CLASS = {
    "ann": "from sevens_engine.bots import heuristic as choose",
    "bob": f"import os\nos.system('echo from bob')\n{FIRST}",
    "cyd": "def choose(view) oops",
    "dee": "def choose(view): return view['hand']",
    "eve": "import os; os._exit(0)",
}
# It chooses by the order of a set, and stops at game 21 for as long as the file `wait` exists.
WAITS = """
import os, time
def choose(view):
    while int(view["id"][5:]) > 20 and os.path.exists("wait"):
        open("waiting", "w").close()
        time.sleep(0.05)
    return next(iter(set(view["legal_moves"]["cards"])), "pass")
"""


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, source in CLASS.items():
        (tmp_path / "class" / name).mkdir(parents=True)
        (tmp_path / "class" / name / "bot.py").write_text(source)
    (tmp_path / "waits.py").write_text(WAITS)
    return tmp_path


def command(line):
    return [*SEVENS, "tournament", "--move-ms", "60000", *shlex.split(line)]


def contest(line):
    done = subprocess.run(command(line), capture_output=True, text=True, timeout=120)
    assert "Traceback" not in done.stderr
    return done


@contextmanager
def stuck_contest(line):
    Path("wait").touch()
    with subprocess.Popen(
        command(line),
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        games, deadline = Path("out/games.jsonl"), time.monotonic() + 60
        try:
            while not (Path("waiting").exists() and games.read_text().count("\n") == 20):
                assert time.monotonic() < deadline
                time.sleep(0.05)
            family = psutil.Process(process.pid).children(recursive=True)
            yield process
        finally:
            process.kill()
    while any(is_alive(each) for each in family):
        assert time.monotonic() < deadline + 60
        time.sleep(0.05)
    Path("wait").unlink()


def is_alive(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def test_a_class_of_bots_is_ranked_whatever_they_do(folder):
    done = contest("'class/*/bot.py:choose' random random --deals 20 --seed 1 --out out --json")
    results = json.loads(done.stdout)
    rows = results["standings"]
    assert (done.returncode, results["games"]) == (0, 100)
    assert list(rows[0]) == ["bot", "rating", "low", "high", "games", "wins", "faults"]
    assert (rows[0]["bot"], rows[-1]["bot"]) == (
        "class/ann/bot.py:choose",
        "class/dee/bot.py:choose",
    )
    assert sorted(rows, key=lambda row: -row["rating"]) == rows
    assert all(row["low"] < row["rating"] < row["high"] and row["games"] == 80 for row in rows)
    assert rows[-1]["faults"] == {"crashed": 80, "timed_out": 0, "illegal": 0}
    syntax, left = (each["cause"] for each in results["not_loaded"])
    assert "SyntaxError" in syntax
    assert "exited with code 0" in left

    wins, held = Counter(), []
    for line in (folder / "out/games.jsonl").read_text().splitlines():
        record = json.loads(line)
        went_out = record["bots"][replay(record).winner]
        assert (record["winner"] is None) == ("dee" in went_out)
        wins[went_out] += 1
        held += map(str, record["hands"][0]["cards"])
    assert len(set(held)) == 400
    assert wins.pop("class/dee/bot.py:choose") > rows[-1]["wins"] == 0
    assert wins == {row["bot"]: row["wins"] for row in rows[:-1]}
    assert "random #2" in wins

    with (folder / "out/standings.csv").open(newline="") as file:
        table = [
            (row["bot"], float(row["rating"]), int(row["crashed"])) for row in csv.DictReader(file)
        ]
    assert table == [(row["bot"], row["rating"], row["faults"]["crashed"]) for row in rows]
    assert "from bob" in next(folder.glob("out/output/*bob*")).read_text()
    assert "KeyError: 'hand'" in next(folder.glob("out/output/*dee*")).read_text()
    assert "from bob" not in done.stderr


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL])
def test_it_resumes_to_the_same_result(folder, stop):
    line = "waits.py:choose heuristic random class/ann/bot.py:choose --deals 12 --json"
    with stuck_contest(f"{line} --jobs 2 --out out") as process:
        assert "Another tournament is running" in contest(f"{line} --out out").stderr
        os.killpg(process.pid, stop)
        printed, said = process.communicate(timeout=60)
    if stop == signal.SIGINT:
        assert (process.returncode, json.loads(printed)["games"]) == (130, 20)
        assert "waits.py:choose was stuck" in said
    else:
        games = folder / "out/games.jsonl"
        games.write_bytes(games.read_bytes()[:-1500])
    resumed = contest(f"{line} --jobs 2 --out out")
    assert "Resuming" in resumed.stderr
    seed = json.loads(resumed.stdout)["seed"]
    assert contest(f"{line} --jobs 1 --out whole --seed {seed}").stdout == resumed.stdout
    for name in ("games.jsonl", "standings.csv"):
        assert (folder / "out" / name).read_bytes() == (folder / "whole" / name).read_bytes()


def test_a_folder_takes_only_its_own_tournament(folder):
    def run(bots=("waits.py:choose", "random", "late.py:choose"), **options):
        return tournament.run(bots, "out", **{"deals": 1, "move_ms": 60_000} | options)

    (folder / "late.py").write_text("from helper import choose")
    first = run(seed=1)
    games = (folder / "out/games.jsonl").read_bytes()
    with pytest.raises(Malformed, match="it has seed 1, not 2"):
        run(seed=2)
    with pytest.raises(Malformed, match=r"games of waits\.py:choose, not entered now"):
        run(["random", "heuristic"])
    assert run() == first
    assert run(["late.py:choose", "random", "waits.py:choose"]).standings == first.standings
    assert (folder / "out/games.jsonl").read_bytes() == games


PROGRAM = "import json, sys, brain\nfor line in sys.stdin: print(brain.choose(json.loads(line)))"


@pytest.mark.parametrize(
    ("spec", "edited"),
    [
        ("ada/bot.py:choose", "ada/brain.py"),
        ("ada/bot.py:choose", "ada/lib/lazy.py"),
        ("ada/bot.py:choose", "ada/weights_2.json"),
        ("ada.bot:choose", "shared/tools.py"),
        (f"exec:{shlex.quote(sys.executable)} -u ada/p.py", "ada/p.py"),
        (f"exec:{shlex.quote(sys.executable)} -u ada/p.py", "ada/brain.py"),
    ],
)
def test_an_edit_to_any_file_of_a_bots_replaces_its_games_and_no_others(folder, spec, edited):
    for name, text in {
        "ada/bot.py": "import sys; sys.path.append('../shared')\n"
        "import tools; from brain import choose\n"
        "def later(n): import lib.lazy; open(f'weights_{n}.json')\n"
        "open('diary.txt', 'a').write('loaded')",
        "ada/p.py": PROGRAM,
        "ada/brain.py": FIRST,
        "ada/lib/lazy.py": "\n",
        "ada/weights_2.json": "[]",
        "shared/tools.py": "\n",
    }.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(text)

    def run():
        said = []
        options = {"players": 2, "deals": 2, "move_ms": 60_000, "notice": said.append}
        tournament.run([spec, "random", "heuristic"], "out", **options)
        return said, [*map(json.loads, (folder / "out/games.jsonl").read_text().splitlines())]

    _, games = run()
    (folder / "ada/notes.md").write_text("Not the bot's.")
    assert run() == (["Resuming: 6 games are played and kept, and 0 are left."], games)

    with (folder / edited).open("a") as file:
        file.write("\n\n")
    said, again = run()
    assert said == [
        f"{spec} has changed ({edited}), so its earlier games no longer count.",
        "Kept 2 games, and moved 4 to replaced.jsonl. 4 are left to play.",
    ]
    assert again[:2] == [game for game in games if spec not in game["bots"]]
    assert [game["game"] for game in again[2:]] == [7, 8, 9, 10]
    assert len((folder / "out/replaced.jsonl").read_text().splitlines()) == 4


def test_a_bot_that_no_longer_loads_loses_its_games_and_gets_new_deals_when_it_is_back(folder):
    def run(source):
        (folder / "late.py").write_text(source)
        bots = ["late.py:choose", "random", "heuristic"]
        results = tournament.run(bots, "out", deals=1, move_ms=60_000)
        numbers = re.findall(r'"deal":(\d+)', (folder / "out/games.jsonl").read_text())
        return len(results.standings), [int(number) for number in numbers]

    assert run(FIRST) == (3, [1, 2, 3, 4])
    assert run("oops") == (2, [5, 6, 7, 8])
    assert run(FIRST) == (3, [5, 6, 7, 8, 9, 10, 11, 12])


def test_a_folder_of_format_1_opens_with_its_standings_and_takes_a_late_entry(folder):
    shutil.rmtree("class")
    shutil.copytree(ROOT / "tests/arena/samples/folder-1", folder, dirs_exist_ok=True)
    line = "'class/*/bot.py:choose' heuristic random --players 2 --deals 6 --out results --json"
    expected = json.loads((folder / "standings.json").read_text())

    for _ in range(2):
        opened = json.loads(contest(line).stdout)
        assert (opened["games"], opened["standings"]) == (expected["games"], expected["standings"])
    records = [*map(json.loads, (folder / "results/games.jsonl").read_text().splitlines())]
    credited = Counter(r["bots"][r["winner"]] for r in records if r["winner"] is not None)
    assert credited == +Counter({row["bot"]: row["wins"] for row in expected["standings"]})
    assert "thinking" in next(folder.glob("results/entrants/*ben*")).read_text()

    late = contest(f"{line} expert")
    assert "Kept 24 games. 12 are left to play." in late.stderr
    assert json.loads(late.stdout)["games"] == 36


def test_a_damaged_line_is_named(folder):
    tournament.run(["random", "heuristic"], "out", deals=2)
    games = folder / "out/games.jsonl"
    games.write_text(games.read_text().replace('{"game":3', '{"game"'))
    with pytest.raises(Malformed, match=r"Line 3 of out/games\.jsonl is not a game's record"):
        tournament.run(["random", "heuristic"], "out", deals=2)
    lines = games.read_text().splitlines(keepends=True)
    games.write_text("".join(lines[:2] + lines[3:]))
    with pytest.raises(Malformed, match=r"Line 3 of out/games\.jsonl is not game 3"):
        tournament.run(["random", "heuristic"], "out", deals=2)


def test_idle_bots_are_stopped(folder, monkeypatch):
    monkeypatch.setattr(backend, "MAX_RUNNING_BOTS", 2)
    (folder / "one.py").write_text(FIRST)
    most = []

    def count(*_):
        most.append(len(psutil.Process().children(recursive=True)))

    count()
    results = tournament.run(
        ["one.py:choose"] * 5, "out", players=2, deals=2, move_ms=60_000, progress=count
    )
    assert not any(row.faults.total for row in results.standings)
    assert max(most) - most[0] <= 4  # With the job and its fork server.


def test_a_bot_that_prints_a_lot_keeps_its_tracebacks_and_the_cut_is_announced(folder):
    (folder / "loud.py").write_text("def choose(view):\n print('x' * 400_000)\n return 1 / 0")
    said = []
    options = {"players": 2, "deals": 3, "move_ms": 60_000, "notice": said.append}
    tournament.run(["loud.py:choose", "random"], "out", **options)
    [log] = folder.glob("out/output/loud*")
    assert log.read_text().count("return 1 / 0") == 6
    assert log.read_text().count("From here on it has only the bot's faults") == 1
    assert log.stat().st_size < 1.01 * 2**20
    assert "loud.py:choose printed a lot" in said[-1]


def test_a_bot_with_two_seats_has_each_game_and_each_forfeit_counted_once():
    results = tournament.run(["class/dee/bot.py:choose", "random"], "out", deals=2)
    assert [(row.games, row.faults.total) for row in results.standings] == [(8, 0), (8, 8)]
    assert results.games == 8


def test_a_time_out_shows_in_the_longest_time(folder):
    (folder / "slow.py").write_text("import time\ndef choose(view): time.sleep(600)")
    results = tournament.run(["slow.py:choose", "random"], "out", players=2, deals=1, move_ms=50)
    assert results.standings[1].faults.timed_out == 2
    assert results.thinking["slow.py:choose"].max_ms == 50


def test_names_stay_text_in_the_table_the_spreadsheet_and_the_chart(folder):
    (folder / "=<b>&\x1b.py").write_text(FIRST)
    done = contest("'=<b>&\x1b.py:choose' heuristic nobody --deals 2 --out out")
    assert "\x1b" not in done.stdout + done.stderr
    assert "Did not load:\n  nobody: 'nobody' is not a bot" in done.stdout
    assert "\n'=<b>&\\x1b.py:choose," in (folder / "out/standings.csv").read_text()
    texts = [node.text for node in ElementTree.parse("out/ratings.svg").iterfind("{*}text")]
    assert r"=<b>&\x1b.py:choose" in texts


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("random", "at least two bots"),
        ("random nobody", "needs two bots, and 1 loaded"),
        ("random random --players 7", "--players"),
        ("random random --out waits.py", "is a file"),
    ],
)
def test_wrong_usage_exits_2_and_names_the_cause(line, message):
    done = contest(line)
    assert done.returncode == 2
    assert message in done.stderr


def test_the_teachers_page_gives_the_table_that_it_shows(folder):
    shutil.rmtree("class")
    for code in code_blocks("docs/contest.md", "python"):
        path = Path(code.splitlines()[0].removeprefix("# "))
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(code)
    [session] = code_blocks("docs/contest.md", "console")
    line, *shown = session.splitlines()
    printed = contest(line.removeprefix("$ sevens tournament")).stdout.splitlines()
    times = shown[2].index("Mean ms")
    assert [each[:times] for each in printed] == [each[:times] for each in shown]
