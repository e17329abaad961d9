"""A real file system, small enough to fill."""

import subprocess
import tempfile
from contextlib import contextmanager, suppress
from pathlib import Path

import pytest


class Disk:
    def __init__(self, folder):
        self.folder = folder
        self._ballast = folder / "ballast"

    def fill(self):
        with suppress(OSError), self._ballast.open("ab", buffering=0) as ballast:
            for _ in range(1024):
                ballast.write(bytes(2**16))

    def empty(self):
        self._ballast.unlink()


@contextmanager
def small_disk(size="32m"):
    with tempfile.TemporaryDirectory() as folder:
        mount = ["mount", "-t", "tmpfs", "-o", f"size={size}", "sevens", folder]
        if subprocess.run(mount, capture_output=True).returncode:
            pytest.skip("filling a disk needs the right to mount a tmpfs")
        try:
            yield Disk(Path(folder))
        finally:
            subprocess.run(["umount", "--lazy", folder], check=True)
