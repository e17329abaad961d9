"""The released versions, each installed from this repository's history into `.releases/`."""

import fcntl
import io
import shutil
import subprocess
import sys
import tarfile
from contextlib import contextmanager, suppress

import httpx
import pytest

from tests.clients.installs import run
from tests.harness.api import Api
from tests.harness.processes import ROOT, Server

# Add a line for each release. Every test in this folder then runs against it too.
RELEASES = {
    "0.1.0": "95a317c56a468b6d2bcf7e9f9693eb6344387874",
    "0.2.0": "7810e5e4c62c8d8469a5c1dc0034761b2dcd004b",
}


class ReleasedServer(Server):
    def is_up(self):
        """Release 0.1.0 opens its port for a moment before it is ready."""
        with suppress(httpx.TransportError):
            return httpx.get(f"{self.url}/healthz", trust_env=False, verify=False).is_success
        return False


class Release:
    """One release's source and virtual environment, with its own locked dependencies."""

    def __init__(self, version):
        self.version, self.commit = version, RELEASES[version]
        self.folder = ROOT / ".releases" / f"{self.commit[:12]}-{sys.implementation.cache_tag}"
        self.source = self.folder / "source"
        self.python = self.folder / "venv/bin/python"
        self.sevens = self.folder / "venv/bin/sevens"

    def install(self):
        """Install it, unless an earlier run has."""
        self.folder.parent.mkdir(exist_ok=True)
        # The stamp holds the path, because a virtual environment cannot be moved.
        stamp = self.folder / "installed"
        with (self.folder.parent / "lock").open("w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            if not stamp.exists() or stamp.read_text() != str(self.folder):
                shutil.rmtree(self.folder, ignore_errors=True)
                self._extract()
                uv = sys.executable, "-m", "uv"
                run(*uv, "venv", "--python", sys.executable, self.folder / "venv")
                install = *uv, "pip", "install", "--python", self.python
                run(*install, "--constraint", "constraints.txt", ".[load]", cwd=self.source)
                stamp.write_text(str(self.folder))
        return self

    def _extract(self):
        archive = subprocess.run(["git", "archive", self.commit], cwd=ROOT, capture_output=True)
        if archive.returncode:
            pytest.fail(
                f"Release {self.version} is commit {self.commit}, which is not in this clone."
                f" If it is shallow, run `git fetch --unshallow`. {archive.stderr.decode()}",
                pytrace=False,
            )
        with tarfile.open(fileobj=io.BytesIO(archive.stdout)) as files:
            files.extraction_filter = getattr(tarfile, "data_filter", None)
            files.extractall(self.source)

    @contextmanager
    def serving(self, **settings):
        """This release's `sevens serve`, and a client of it."""
        with (
            ReleasedServer(program=[self.sevens], **settings) as server,
            Api(server.url, checked=False) as api,
        ):
            yield server, api
