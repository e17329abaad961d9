"""Each client, installed outside the checkout as docs/clients.md says. Once a run, on demand."""

import atexit
import json
import re
import shutil
import subprocess
import sys
import tempfile
from functools import cache
from pathlib import Path

from tests.harness.processes import ROOT, clean_environment

PYTHON_CLIENT = ROOT / "clients/python"
TYPESCRIPT_CLIENT = ROOT / "clients/typescript"


def run(*command, cwd=None, url="", **variables):
    """The output of a command that must succeed."""
    environment = clean_environment(url=url) | variables
    environment.pop("PYTHONPATH", None)
    done = subprocess.run(
        command, cwd=cwd, env=environment, capture_output=True, encoding="utf-8", timeout=300
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def code_blocks(page, language):
    text = (ROOT / page).read_text(encoding="utf-8")
    blocks = re.findall(rf"^```{language}\n(.*?)^```$", text, re.M | re.S)
    assert blocks
    return blocks


def check_printed(code, output):
    """Each line of the code that ends in a `prints:` comment did print that."""
    assert output
    promised = re.findall(r"(?:#|//) prints: (.*)", code)
    assert [line for line in output.splitlines() if line in promised] == promised


@cache
def python_with_client():
    """A Python that has the client and its dependencies, and nothing else."""
    folder = _scratch()
    python = folder / "bin/python"
    run(sys.executable, "-m", "venv", "--without-pip", folder)
    pip = (sys.executable, "-m", "pip", "--python", python)
    run(
        *pip,
        "install",
        "--no-compile",
        "--constraint",
        ROOT / "constraints.txt",
        f"{PYTHON_CLIENT}[socket]",
    )
    return python


@cache
def tarball():
    """The TypeScript client, built and packed."""
    folder, source = _scratch(), _scratch() / "client"
    # From a copy, since packing builds, and another test process may be packing too.
    shutil.copytree(
        TYPESCRIPT_CLIENT, source, ignore=shutil.ignore_patterns("node_modules", "dist")
    )
    (source / "node_modules").symlink_to(TYPESCRIPT_CLIENT / "node_modules")
    run("npm", "pack", source, cwd=folder)
    [packed] = folder.iterdir()
    return packed


@cache
def node_project():
    """A project with the client, and its tests, examples and docs compiled against it."""
    tools, above = TYPESCRIPT_CLIENT / "node_modules", _scratch()
    folder = above / "project"
    folder.mkdir()
    (folder / "package.json").write_text(json.dumps({"type": "module"}))
    run("npm", "install", "--offline", tarball(), cwd=folder)
    # What the tests import is one folder up, so that the project's own has the client alone.
    (above / "node_modules").mkdir()
    for name in ("ws", "@types"):
        (above / "node_modules" / name).symlink_to(tools / name)

    shutil.copytree(TYPESCRIPT_CLIENT / "test", folder, dirs_exist_ok=True)
    for example in (ROOT / "examples").glob("*.mts"):
        shutil.copy(example, folder)
    for number, code in enumerate(code_blocks("docs/clients.md", "ts")):
        (folder / f"docs-{number}.mts").write_text(code, encoding="utf-8")
    run(tools / ".bin/tsc", "--noEmit", "false", cwd=folder)
    return folder


def _scratch():
    folder = tempfile.mkdtemp(prefix="sevens-client-")
    atexit.register(shutil.rmtree, folder)
    return Path(folder)
