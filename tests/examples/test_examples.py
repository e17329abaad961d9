"""The examples and docs/clients.md, on clients that are installed outside the checkout."""

import re

import pytest

from sevens_engine import Match, view_of
from sevens_engine.arena.hosting.loading import load_bot
from tests.clients.installs import check_printed, code_blocks, node_project, python_with_client, run
from tests.harness.api import SPEC
from tests.harness.processes import ROOT

EXAMPLES = ROOT / "examples"
PAGE = "docs/clients.md"


def run_example(name, url):
    if name.endswith(".py"):
        return run(python_with_client(), EXAMPLES / name, url=url)
    return run("node", (node_project() / name).with_suffix(".mjs"), url=url)


def test_the_python_client_installs_with_nothing_of_the_server():
    script = "import importlib.metadata as m; print(*(d.name for d in m.distributions()))"
    installed = set(run(python_with_client(), "-I", "-c", script).lower().split())
    assert "sevens-client" in installed
    assert not installed & {"sevens", "flask", "redis", "click"}


def test_the_typescript_client_installs_with_no_dependency():
    installed = (node_project() / "node_modules").glob("[!.]*")
    assert [(path.name, path.is_symlink()) for path in installed] == [("sevens-client", False)]


def test_the_curl_script_plays_to_a_winner(server):
    *moves, last_move, result = run(EXAMPLES / "play.sh", url=server.url).splitlines()
    assert moves[0].endswith("plays 7D.")
    assert result == re.sub("plays .*", "wins.", last_move)


@pytest.mark.parametrize("name", ["bot.py", "bot.mts"])
def test_a_bot_finishes_a_match(name, server):
    *scores, result = run_example(name, server.url).splitlines()
    winner = int(re.fullmatch(r"Seat (\d) wins\.", result)[1])
    assert ": 3 of " in scores[winner]


def test_the_python_bot_needs_no_server():
    bot, match = load_bot(f"{EXAMPLES / 'bot.py'}:choose"), Match.new(seed=1)
    match.deal()
    while match.turn is not None:
        match.move(bot(view_of(match, match.turn)))
    assert match.status == "finished"


def test_both_clients_play_the_same_hundreds_of_games(server):
    in_python = run_example("many_games.py", server.url)
    assert re.fullmatch(r"Won \d\d of 200 games, in 13 batches\.\n", in_python)
    assert run_example("many-games.mts", server.url) == in_python


@pytest.mark.parametrize("number", range(len(code_blocks(PAGE, "python"))))
def test_the_python_in_the_docs_runs(number, server):
    code = code_blocks(PAGE, "python")[number]
    check_printed(code, run(python_with_client(), "-I", "-c", code, url=server.url))


@pytest.mark.parametrize("number", range(len(code_blocks(PAGE, "ts"))))
def test_the_typescript_in_the_docs_runs(number, server):
    check_printed(code_blocks(PAGE, "ts")[number], run_example(f"docs-{number}.mts", server.url))


def test_the_go_recipe_renames_each_schema_that_clashes_with_a_constructor():
    names = SPEC["components"]["schemas"].keys()
    clashes = names & {f"New{name}" for name in names}
    [recipe] = [block for block in code_blocks(PAGE, "sh") if "-g go" in block]
    assert set(re.findall(r"\b(New\w+)=", recipe)) == clashes
