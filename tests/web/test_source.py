"""The table's own code: its JSDoc types hold, and it is formatted."""

import subprocess

from tests.harness.processes import ROOT

WEB = ROOT / "service/sevens_service/web"
TOOLS = ROOT / "clients/typescript/node_modules/.bin"


def findings(tool, *arguments):
    done = subprocess.run([TOOLS / tool, *arguments], capture_output=True, text=True, cwd=WEB)
    return done.stdout + done.stderr if done.returncode else ""


def test_its_types_hold():
    options = ["--noEmit", "--allowJs", "--checkJs", "--strict", "--noUnusedLocals"]
    assert findings("tsc", *options, "--target", "es2023", "--module", "es2022", "main.js") == ""


def test_it_is_formatted():
    assert findings("prettier", "--check", "--print-width", "100", ".") == ""
