"""The README's examples, and those of the pages on the API, run as they are written."""

import re
import sys
from dataclasses import fields

import pytest

from sevens_service.problems import CODES
from sevens_service.settings import Settings
from tests.clients.installs import code_blocks, run
from tests.harness.processes import ROOT, Server

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


@pytest.mark.parametrize("page", ["README.md", "docs/api.md", "docs/live-play.md"])
def test_the_curl_examples_run(page, server):
    [code] = [block for block in code_blocks(page, "sh") if "curl" in block]
    script = code.replace("localhost:8000", f"127.0.0.1:{server.port}")
    output = run("bash", "-euo", "pipefail", "-c", script)
    assert set(re.findall(r"# prints: (.*)", code)) == set(output.splitlines())


@pytest.mark.parametrize("page", ["README.md", "docs/rules.md"])
def test_the_python_examples_run(page, server):
    for code in code_blocks(page, "python"):
        output = run(sys.executable, "-c", code, url=server.url)
        assert re.fullmatch(r"Seat \d wins\n", output)


def test_the_readmes_command_serves_from_redis(redis_server):
    assert "scripts/serve --redis-url redis://" in (ROOT / "README.md").read_text(encoding="utf-8")

    class FromScript(Server):
        def command(self):
            return [ROOT / "scripts/serve", "--redis-url", redis_server.url]

    with FromScript() as server:
        assert run(ROOT / "examples/play.sh", url=server.url).endswith("wins.\n")
        assert f"Games are kept in Redis, at {redis_server.url}" in server.output()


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
