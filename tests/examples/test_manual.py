"""The README's examples, and those of the pages on the API, run as they are written."""

import re
import shlex
import sys
from dataclasses import fields

import pytest

from sevens_client import Game, Sevens
from sevens_engine.rules import HOUSE_RULES
from sevens_service.problems import CODES
from sevens_service.settings import Settings
from tests.clients.installs import check_printed, code_blocks, run
from tests.harness.postgres import Postgres
from tests.harness.processes import ROOT, SEVENS, Server, eventually

PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")])


@pytest.mark.parametrize("page", ["docs/guide-scripts.md", "docs/api.md", "docs/live-play.md"])
def test_the_curl_examples_run(page, server):
    [code] = [block for block in code_blocks(page, "sh") if "curl" in block]
    script = code.replace("localhost:8000", f"127.0.0.1:{server.port}")
    output = run("bash", "-euo", "pipefail", "-c", script)
    assert set(re.findall(r"# prints: (.*)", code)) == set(output.splitlines())


def test_the_readmes_program_plays_a_game(server):
    [code] = code_blocks("README.md", "python")
    assert re.fullmatch(r"Seat \d wins\n", run(sys.executable, "-c", code, url=server.url))


def test_the_arenas_example_runs():
    [code] = code_blocks("docs/bots.md", "python")
    check_printed(code, run(sys.executable, "-c", code))


def test_the_readmes_command_serves_from_redis(redis_server):
    assert "scripts/serve --redis-url redis://" in (ROOT / "README.md").read_text(encoding="utf-8")

    class FromScript(Server):
        def command(self):
            return [ROOT / "scripts/serve", "--redis-url", redis_server.url]

    with FromScript() as server:
        assert run(ROOT / "examples/play.sh", url=server.url).endswith("wins.\n")
        assert f"Games are kept in Redis, at {redis_server.url}" in server.output()


def test_the_command_that_moves_games_from_sqlite_to_redis_and_postgresql(own_redis, tmp_path):
    [command] = [block for block in code_blocks("docs/running.md", "sh") if "export" in block]
    apps = "site.keys = ['key']"
    with Server(apps=apps, data_dir=tmp_path) as old, Sevens(old.url, api_key="key") as sevens:
        game = sevens.create_game(seats=[{"bot": "random"}] * 2, auto_deal=True)
        result = eventually(lambda: list(sevens.list_results()))
    with Postgres() as postgres:
        stores = {"redis_url": own_redis.url, "archive_url": postgres.new_database()}
        command = re.sub(r"redis://\S+", stores["redis_url"], command)
        command = re.sub(r"postgresql://\S+", stores["archive_url"], command)
        command = re.sub(r"sevens (?=export|import)", f"{shlex.join(SEVENS)} ", command)
        run("bash", "-o", "pipefail", "-c", command, SEVENS_DATA_DIR=str(tmp_path))
        with Server(apps=apps, **stores) as new, Sevens(new.url, api_key="key") as sevens:
            assert sevens.game(game.id, game.token).version == game.version
            assert list(sevens.list_results()) == result


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_leads_somewhere(page):
    prose = re.sub(r"^```.*?^```$", "", page.read_text("utf-8"), flags=re.M | re.S)
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings]


def test_every_code_and_setting_is_in_the_manual():
    api, running = ((ROOT / "docs" / name).read_text("utf-8") for name in ("api.md", "running.md"))
    assert [code for code in CODES if f"`{code}`" not in api] == []
    settings = {field.name for field in fields(Settings)} - {"timeouts"}  # No variable sets it.
    assert [name for name in settings if f"`SEVENS_{name.upper()}`" not in running] == []


def test_every_house_rule_and_method_of_the_client_is_in_the_manual():
    rules, clients = ((ROOT / "docs" / n).read_text("utf-8") for n in ("rules.md", "clients.md"))
    assert [rule for rule in HOUSE_RULES if f"`{rule}`" not in rules] == []
    methods = {name for name in (*dir(Sevens), *dir(Game)) if not name.startswith("_")}
    assert methods - set(re.findall(r"`(\w+)[`(]", clients)) == set()


def test_every_page_that_the_code_names_exists():
    named = run("git", "grep", "-ohE", r"docs/[a-z-]+\.md", "--", ":!tests/release", cwd=ROOT)
    assert [page for page in set(named.split()) if not (ROOT / page).exists()] == []
