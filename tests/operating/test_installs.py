"""Installed outside the checkout, with no extras, `sevens serve` works."""

import shutil
import subprocess
import sys

import pytest

from tests.harness.api import Api
from tests.harness.processes import ROOT, Server


def run(*command, cwd=None):
    subprocess.run(command, cwd=cwd, check=True)


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    """A repository of the checkout's files as they are now, committed or not."""
    folder = tmp_path_factory.mktemp("repository")
    listing = ["git", "ls-files", "-z", "--cached", "--others", "--exclude-standard"]
    for name in subprocess.check_output(listing, cwd=ROOT, text=True).split("\0"):
        if (ROOT / name).is_file():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, folder / name)
    run("git", "init", "--quiet", cwd=folder)
    run("git", "add", ".", cwd=folder)
    author = "-c", "user.name=test", "-c", "user.email=test@example.com"
    run("git", *author, "commit", "--quiet", "--message", "All", cwd=folder)
    return folder


def install(folder, *arguments, with_pip=False):
    """Install into a new environment, and return its folder of programs. uv is much the quicker."""
    run(sys.executable, "-m", "venv", *["--without-pip"] * (not with_pip), folder)
    uv = sys.executable, "-m", "uv", "pip", "install", "--python", folder
    run(*((folder / "bin/pip", "install") if with_pip else uv), "--quiet", *arguments)
    return folder / "bin"


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_an_install_serves_games_and_pages(pytestconfig, repository, tmp_path, source):
    package, with_pip = f"git+{repository.as_uri()}", pytestconfig.option.long
    if source == "wheel":
        installer = "--installer", "pip" if with_pip else "uv"
        run(sys.executable, "-m", "build", *installer, "--outdir", tmp_path, repository)
        [package] = tmp_path.glob("*.whl")
    locked = "--constraint", ROOT / "constraints.txt"
    check_install(install(tmp_path / "venv", *locked, package, with_pip=with_pip))


def test_the_lowest_allowed_dependencies_serve_games_and_pages(repository, tmp_path, redis_server):
    programs = install(tmp_path, "--resolution", "lowest-direct", "--editable", repository)
    check_install(programs)
    check_install(programs, redis_url=redis_server.url, workers=2)


def check_install(programs, **settings):
    with Server(program=[programs / "sevens"], **settings) as server, Api(server.url) as api:
        host = api.create(seats=[{}, {"bot": "expert"}, {"bot": "heuristic"}])
        assert host.play_hand()["status"] == "finished"
        for page in ("/", "/docs", "/docs/swagger-ui-bundle.js", "/openapi.json", "/metrics"):
            assert api.get(page).status_code == 200
    assert "arena" in subprocess.check_output([programs / "sevens", "--help"], text=True)
