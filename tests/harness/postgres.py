"""A real PostgreSQL on loopback, with a database for each test that asks."""

import os
import secrets
import shutil
import signal
import subprocess
from contextlib import suppress
from pathlib import Path

import psutil

from tests.harness.processes import Program, eventually


def _programs():
    """The folder of the server's programs. Debian keeps them off the PATH."""
    found = [shutil.which("postgres"), *sorted(Path("/usr/lib/postgresql").glob("*/bin/postgres"))]
    assert any(found), "These tests need PostgreSQL. scripts/test installs it."
    return Path(next(filter(None, found))).resolve().parent


class Postgres(Program):
    """It refuses to run as root, so there it runs as `nobody`. Options are its own settings."""

    def __init__(self, **options):
        super().__init__()
        self.url = f"postgresql://sevens@127.0.0.1:{self.port}"
        self.options = {"port": self.port, "listen_addresses": "127.0.0.1", "fsync": "off"}
        self.options |= {"unix_socket_directories": "", "dynamic_shared_memory_type": "mmap"}
        self.options |= options
        self._user = "nobody" if os.geteuid() == 0 else None

    def __exit__(self, *_):
        if self.process and self.process.poll() is None:  # A kill would leave its shared memory.
            self.thaw()
            self.process.send_signal(signal.SIGQUIT)
            self.process.wait()
        super().__exit__()

    def spawn(self):
        data = self.folder / "data"
        with (self.folder / "output").open("ab") as output:
            how = {"user": self._user, "cwd": self.folder, "stdout": output, "stderr": output}
            if not data.exists():
                shutil.chown(self.folder, self._user or os.geteuid())
                flags = "--username=sevens", "--auth=trust", "--no-sync", "--no-locale", "-EUTF8"
                subprocess.run([_programs() / "initdb", *flags, data], check=True, **how)
            settings = [f"--{name}={value}" for name, value in self.options.items()]
            return subprocess.Popen([_programs() / "postgres", "-D", data, *settings], **how)

    def is_up(self):
        import psycopg  # The quick tier does not have it.

        with suppress(psycopg.OperationalError), psycopg.connect(f"{self.url}/postgres"):
            return True
        return False

    def new_database(self, encoding="UTF8"):
        """The URL of an empty database."""
        import psycopg

        name = f"archive_{secrets.token_hex(6)}"
        with psycopg.connect(f"{self.url}/postgres", autocommit=True) as db:
            db.execute(f"CREATE DATABASE {name} ENCODING {encoding} TEMPLATE template0")
        return f"{self.url}/{name}"

    def kill(self):
        """It will not start again while any of its processes holds its shared memory."""
        is_running = self.process and self.process.poll() is None
        if is_running:
            self.process.send_signal(signal.SIGSTOP)  # So that it forks no more.
        family = self.family() if is_running else []
        super().kill()
        eventually(lambda: not any(map(_is_alive, family)))

    def freeze(self):
        self._signal_all(signal.SIGSTOP)

    def thaw(self):
        self._signal_all(signal.SIGCONT)

    def _signal_all(self, number):
        for member in self.family():
            with suppress(psutil.NoSuchProcess):
                member.send_signal(number)


def _is_alive(process):
    with suppress(psutil.NoSuchProcess):
        return process.status() != psutil.STATUS_ZOMBIE
    return False
