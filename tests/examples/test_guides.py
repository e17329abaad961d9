"""The three guides, each followed from its first step to its last."""

import re
import runpy
import shlex
import sys

import pytest

from sevens_client import Sevens
from tests.clients.installs import check_printed, code_blocks, run
from tests.harness.processes import SEVENS, Server

APPS, SCRIPTS, TESTING = (f"docs/guide-{name}.md" for name in ("apps", "scripts", "testing"))


def commands(page, start):
    """The page's commands that start so."""
    lines = "".join(code_blocks(page, "sh")).splitlines()
    return [line for line in lines if line.startswith(start)]


@pytest.fixture(scope="module")
def app_variables():
    """The variables that the guide for apps exports. A server is running with them."""
    exports = run("bash", "-c", "\n".join([*commands(APPS, "export "), "env"]))
    variables = dict(re.findall(r"^(SEVENS_\w+)=(.+)", exports, re.M))
    settings = {name: variables[f"SEVENS_{name.upper()}"] for name in ("apps", "frame_ancestors")}
    with Server(**settings) as server:
        yield variables | {"SEVENS_URL": server.url}


def test_the_apps_page_gives_its_user_the_same_seat_each_time(app_variables, monkeypatch, tmp_path):
    for name, value in app_variables.items():
        monkeypatch.setenv(name, value)
    (tmp_path / "app.py").write_text(code_blocks(APPS, "python")[0])
    site = runpy.run_path(str(tmp_path / "app.py"))
    with site["sevens"]:
        first, second = (site["app"].test_client().get("/").text for _ in range(2))
    assert first == second
    with Sevens() as sevens:
        seat = sevens.game(*re.search(r'game-id="(\w+)" token="(\w+)"', first).groups())
        assert (seat.you, seat.last_view["turn"]) == (0, 0)


def test_the_apps_users_meet_and_are_ranked(app_variables):
    code = "\n".join(code_blocks(APPS, "python")[1:])
    # A busy machine may need longer.
    code = code.replace("time.sleep(2)", "while not [*sevens.list_results()]: time.sleep(0.1)")
    printed = run(sys.executable, "-c", code, **app_variables)
    check_printed(code, printed)
    assert re.search(r"^1 East .*\n2 West ", printed, re.M)


def test_the_script_plays_its_games_and_saves_their_moves(server, tmp_path):
    code = "\n".join(code_blocks(SCRIPTS, "python"))
    check_printed(code, run(sys.executable, "-c", code, url=server.url, cwd=tmp_path))
    [command] = commands(SCRIPTS, "sevens ")
    run("bash", "-c", command.replace("sevens", shlex.join(SEVENS), 1), cwd=tmp_path)
    _, *rows = (tmp_path / "moves.csv").read_text().splitlines()
    assert len({row.partition(",")[0] for row in rows}) == 200


def test_the_testers_commands_run(server, tmp_path):
    """Each is made shorter, and has thresholds that a busy machine meets."""
    (tmp_path / "mybot.py").write_text(code_blocks(TESTING, "python")[0])
    easier = {"--deals": "2", "--seconds": "1", "--tables": "4", "--rate": "2"}
    easier["--max-p99-ms"] = "60000"
    for command in commands(TESTING, "sevens "):
        command, _, output = command.partition(" > ")
        _, *words = shlex.split(command)
        words = [easier.get(flag, word) for flag, word in zip(["", *words], words, strict=False)]
        words += ["--tolerance=1000000"] * ("--baseline" in words)
        words += ["--rate=1:2:1", "--step-seconds=2"] * ("capacity.html" in words)
        printed = run(*SEVENS, *words, url=server.url, cwd=tmp_path)
        (tmp_path / (output or "printed")).write_text(printed)
    pages = "results/index.html", "report.html", "capacity.html"
    assert all((tmp_path / page).exists() for page in pages)
