"""Real servers for tests and benchmarks: on loopback, and ended by whoever started them."""

import os
import random
import signal
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import psutil
import redis

from sevens_service.settings import PLATFORMS_REDIS_VARIABLES
from tests.harness.launcher import Launched

ROOT = Path(__file__).parents[2]
SEVENS = [sys.executable, "-m", "sevens_cli"]

_ports_given = set()
for _name in PLATFORMS_REDIS_VARIABLES:  # On a developer's machine, each would stop a start.
    os.environ.pop(_name, None)


def free_port():
    """A free port below the ephemeral range, so that no client takes it during a restart."""
    # Each of pytest-xdist's processes has its own share of the ports.
    share = int(os.environ.get("PYTEST_XDIST_WORKER", "gw0").removeprefix("gw"))
    shares = int(os.environ.get("PYTEST_XDIST_WORKER_COUNT", "1"))
    while True:
        port = random.SystemRandom().randrange(10_000 + share, 30_000, shares)
        with suppress(OSError), socket.create_server(("127.0.0.1", port)):
            if port not in _ports_given:
                _ports_given.add(port)
                return port


def eventually(condition, seconds=20):
    """Wait until `condition()` is truthy, and return it."""
    give_up = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < give_up, f"still not true after {seconds} s"
        time.sleep(0.02)
    return result


def clean_environment(**settings):
    """This process's environment, with these settings as the only `SEVENS_` ones."""
    kept = {name: value for name, value in os.environ.items() if not name.startswith("SEVENS_")}
    return kept | {f"SEVENS_{name.upper()}": str(value) for name, value in settings.items()}


def refusal_to_start(folder, *flags, **settings):
    """The one line with which `sevens serve` must refuse these settings."""
    environment = clean_environment(**{"port": free_port(), "data_dir": folder} | settings)
    with tempfile.TemporaryDirectory() as scratch:
        out, errors = Path(scratch, "out"), Path(scratch, "errors")
        process = Launched(flags, env=environment, cwd=scratch, stdout=out, stderr=errors)
        try:
            assert (process.wait(), out.read_text()) == (1, "")
        finally:
            process.kill()
        [line] = errors.read_text().splitlines()
    assert "hunter2" not in line
    return line


class Program:
    """A process with a scratch folder, which can be killed and started again."""

    def __init__(self):
        self._scratch = tempfile.TemporaryDirectory(prefix="sevens-")
        self.folder = Path(self._scratch.name)
        self.port = free_port()
        self.process = None

    def __enter__(self):
        try:
            return self.start()
        except BaseException:
            self.__exit__()
            raise

    def __exit__(self, *_):
        self.kill()
        self._scratch.cleanup()

    def start(self):
        self.process = self.spawn()
        eventually(lambda: self.process.poll() is not None or self.is_up(), seconds=60)
        assert self.process.poll() is None, self.output()
        return self

    def spawn(self):
        with (self.folder / "output").open("ab") as output:
            return subprocess.Popen(
                self.command(),
                env=self.environment(),
                cwd=self.folder,
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
            )

    def environment(self):
        return None

    def is_up(self):
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", self.port)) == 0

    def family(self):
        """The process and its children."""
        try:
            main = psutil.Process(self.process.pid)
            return [main, *main.children(recursive=True)]
        except psutil.NoSuchProcess:
            return []

    def kill(self):
        """`kill -9`, children and all."""
        if self.process and self.process.poll() is None:
            family = self.family()
            for member in family:
                with suppress(psutil.NoSuchProcess):
                    member.kill()
            self.process.wait()
            eventually(lambda: not Program.is_up(self))

    def stop(self):
        """SIGTERM, and wait for a clean exit."""
        self.process.terminate()
        assert self.process.wait(20) == 0, self.output()

    def restart(self):
        self.kill()
        return self.start()

    def freeze(self):
        self.process.send_signal(signal.SIGSTOP)

    def thaw(self):
        self.process.send_signal(signal.SIGCONT)

    def cpu_seconds(self):
        return sum(sum(member.cpu_times()[:2]) for member in self.family())

    def output(self):
        return (self.folder / "output").read_text()


class Redis(Program):
    """A `redis-server` with an append-only file, as the service requires.

    Options are its own, with underscores for hyphens.
    """

    program = "redis-server"

    def __init__(self, **options):
        super().__init__()
        self.options = {"port": self.port, "bind": "127.0.0.1", "save": "", "appendonly": "yes"}
        # By default a replica, or a backup, waits 5 s in case others want the same snapshot.
        self.options |= {"repl_diskless_sync_delay": 0} | options
        self.url = f"redis://127.0.0.1:{self.port}"
        login = {"password": options.get("requirepass")}
        self.client = redis.Redis.from_url(self.url, protocol=2, socket_timeout=10, **login)

    def command(self):
        command = [self.program]
        for name, value in self.options.items():
            words = value if isinstance(value, tuple) else (value,)
            command += [f"--{name.replace('_', '-')}", *map(str, words)]
        return command

    def is_up(self):
        try:
            return self.client.ping()
        except redis.RedisError:
            return False

    def restore_snapshot(self):
        """Go back to the last snapshot, by the manual's steps."""
        self.options["appendonly"] = "no"
        self.restart()
        self.options["appendonly"] = "yes"
        self.client.config_set("appendonly", "yes")


class Valkey(Redis):
    program = "valkey-server"


class Server(Program):
    """`sevens serve`. Settings are the `SEVENS_` variables in lower case. SQLite by default.

    `timeouts` replaces fields of `sevens_service.limits.Timeouts`, such as `{"header": 1}`.
    """

    def __init__(self, *, program=SEVENS, timeouts=None, **settings):
        super().__init__()
        self.program, self.timeouts = program, timeouts
        self.settings = {"port": self.port, "workers": 1, "data_dir": self.folder / "data"}
        self.settings |= settings
        self.url = f"http://127.0.0.1:{self.port}"

    def command(self):
        return [*self.program, "serve"]

    def spawn(self):
        if (command := self.command())[: len(SEVENS) + 1] != [*SEVENS, "serve"]:
            return super().spawn()
        return Launched(
            command[len(SEVENS) + 1 :],
            env=self.environment(),
            cwd=self.folder,
            stdout=self.folder / "output",
            stderr=self.folder / "output",
            timeouts=self.timeouts,
        )

    def environment(self):
        return clean_environment(**self.settings) | {"TMPDIR": str(self.folder)}

    def worker(self):
        """The process that answers requests, of a server with one."""
        return self.family()[-1]

    def replace_worker(self):
        """Kill the worker, and wait for the next."""
        worker = self.worker()
        worker.kill()
        eventually(lambda: self.worker() not in (worker, self.family()[0]))
