"""Starts `sevens serve` by forking a process that has already imported it, which saves a second.

Run as a program, this is that process. It answers one JSON request a line, until its input ends.
"""

import json
import os
import signal
import subprocess
import sys
import time
from dataclasses import replace
from functools import cache
from importlib import import_module
from threading import RLock

_lock = RLock()


class Launched:
    """A `sevens serve` with these flags. It has the parts of `subprocess.Popen` that tests use.

    `timeouts` replaces fields of `sevens_service.limits.Timeouts`, which no setting changes.
    """

    def __init__(self, flags, *, env, cwd, stdout, stderr, timeouts=None):
        self.returncode = None
        self.pid = _ask(
            flags=flags,
            env=env,
            cwd=str(cwd),
            outputs=[str(stdout), str(stderr)],
            timeouts=timeouts,
            cores=[*os.sched_getaffinity(0)] if sys.platform == "linux" else None,
        )

    def poll(self):
        with _lock:
            if self.returncode is None:
                self.returncode = _ask(poll=self.pid)
        return self.returncode

    def wait(self, timeout=60):
        give_up = time.monotonic() + timeout
        while self.poll() is None:
            if time.monotonic() > give_up:
                raise subprocess.TimeoutExpired("sevens serve", timeout)
            time.sleep(0.005)
        return self.returncode

    def send_signal(self, number):
        if self.poll() is None:
            os.kill(self.pid, number)

    def terminate(self):
        self.send_signal(signal.SIGTERM)

    def kill(self):
        self.send_signal(signal.SIGKILL)


def _ask(**request):
    with _lock:
        print(json.dumps(request), file=_launcher().stdin, flush=True)
        return json.loads(_launcher().stdout.readline())


@cache
def _launcher():
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    return subprocess.Popen([sys.executable, "-P", __file__], **pipes)


def _become_server(flags, env, cwd, outputs, timeouts, cores):
    os.chdir(cwd)
    os.environ.clear()
    os.environ.update(env)
    if cores:
        os.sched_setaffinity(0, cores)
    for number, path in enumerate([os.devnull, *outputs]):
        os.dup2(file := os.open(path, os.O_RDWR | os.O_CREAT | os.O_APPEND), number)
        os.close(file)
    if timeouts:
        settings = import_module("sevens_service.settings").Settings.load({})
        settings = replace(settings, timeouts=replace(settings.timeouts, **timeouts))
        import_module("sevens_service.runtime.server").serve(settings, print)
    else:
        import_module("sevens_cli").main(["serve", *flags], prog_name="sevens")
    sys.exit()


if __name__ == "__main__":
    for module in ("sevens_cli.serve", "sevens_service.runtime.server", "uvloop"):
        import_module(module)
    for line in sys.stdin:
        request = json.loads(line)
        if "poll" in request:
            pid, status = os.waitpid(request["poll"], os.WNOHANG)
            answer = os.waitstatus_to_exitcode(status) if pid else None
        elif not (answer := os.fork()):
            _become_server(**request)
        print(json.dumps(answer), flush=True)
