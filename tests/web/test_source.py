"""The table's own code: its JSDoc types hold, it is formatted, and its client is current."""

import subprocess

from tests.clients.installs import TYPESCRIPT_CLIENT, run
from tests.harness.processes import ROOT

WEB = ROOT / "service/sevens_service/web"
TOOLS = TYPESCRIPT_CLIENT / "node_modules/.bin"


def findings(tool, *arguments):
    done = subprocess.run([TOOLS / tool, *arguments], capture_output=True, text=True, cwd=WEB)
    return done.stdout + done.stderr if done.returncode else ""


def test_its_types_hold():
    options = ["--noEmit", "--allowJs", "--checkJs", "--strict", "--noUnusedLocals"]
    options += ["--target", "es2023", "--module", "es2022", "--moduleResolution", "bundler"]
    assert findings("tsc", *options, "main.js", "embed.js") == ""


def test_it_is_formatted():
    assert findings("prettier", "--check", "--print-width", "100", ".") == ""


def test_the_built_client_is_up_to_date(tmp_path):
    run("npm", "run", "bundle", cwd=TYPESCRIPT_CLIENT, GENERATE_INTO=str(tmp_path))
    is_current = (tmp_path / "client.js").read_bytes() == (WEB / "generated/client.js").read_bytes()
    assert is_current, "Run scripts/generate."
