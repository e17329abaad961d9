"""An interpreter that has imported the engine, and forks a copy of itself for each Python bot.

A copy starts in milliseconds and shares most of its memory. The fork server of `multiprocessing`
will not do: its children import the caller's main module, and it has no environment of its own.
"""

import gc
import os
import select
import signal
import socket
import subprocess
import sys
from contextlib import suppress
from threading import Lock

from sevens_engine.arena.hosting.child import parent_death_signal

_lock = Lock()


class ForkedProcess:
    """A child of the fork server. Its id, and later its exit code, come down the pipe `status`."""

    def __init__(self, status: int) -> None:
        self._status = status
        self._code: int | None = None
        self._poll = select.poll()
        self._poll.register(status, select.POLLIN)
        self._poll.poll()
        self.pid = int.from_bytes(os.read(status, 4))
        if not self.pid:
            os.close(status)
            raise OSError("the process that starts Python bots has ended")

    def poll(self) -> int | None:
        return self.wait() if self._code is not None or self._poll.poll(0) else None

    def wait(self) -> int:
        if self._code is None:
            self._poll.poll()
            code = os.read(self._status, 4)
            self._code = int.from_bytes(code, signed=True) if code else -signal.SIGKILL
            os.close(self._status)
        return self._code


class ForkServer:
    """The server runs from the first `fork` until each of its users has called `release`."""

    def __init__(self) -> None:
        self._users: set[object] = set()
        self._server: subprocess.Popen[bytes] | None = None

    def fork(self, user: object, stdin: int, stdout: int, stderr: int) -> ForkedProcess:
        """Start a process that runs `worker.main` on these file descriptors."""
        status, their_status = os.pipe()
        with _lock:
            self._users.add(user)
            if not self._server or self._server.poll() is not None:
                self._start()
            try:
                socket.send_fds(self._socket, [b"."], [stdin, stdout, stderr, their_status])
            finally:
                os.close(their_status)
        return ForkedProcess(status)

    def release(self, user: object) -> None:
        """Say that this user has no process left."""
        with _lock:
            self._users.discard(user)
            if self._server and not self._users:
                self._socket.close()
                self._server.wait()
                self._server = None

    def forget(self) -> None:
        """After a fork of this process, leave the server to the parent."""
        if self._server:
            self._socket.close()
        self._users, self._server = set(), None

    def _start(self) -> None:
        self._socket, theirs = socket.socketpair()
        code = (
            f"import sys; sys.path[:] = {list(map(str, sys.path))!a}\n"
            "from sevens_engine.arena.hosting import fork_server, worker\n"
            "fork_server.serve(); worker.main()"
        )
        with theirs:
            self._server = subprocess.Popen(
                [sys.executable, "-u", "-c", code],
                stdin=theirs.fileno(),
                stdout=subprocess.DEVNULL,
                # A fixed hash seed gives a set of cards the same order in every run.
                env={"PYTHONHASHSEED": "0", **os.environ},
                start_new_session=True,
            )


FORK_SERVER = ForkServer()
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=FORK_SERVER.forget)


def serve() -> None:
    """Fork at each request on standard input, until it ends. This returns only in the children."""
    requests = socket.socket(fileno=os.dup(0))
    requests.setblocking(True)
    exits, exit_signal = socket.socketpair()
    exit_signal.setblocking(False)
    signal.set_wakeup_fd(exit_signal.fileno())
    signal.signal(signal.SIGCHLD, lambda *_: None)
    follow_parent = parent_death_signal(signal.SIGKILL)
    statuses: dict[int, int] = {}
    gc.freeze()  # Or a child's collector would write to every shared page.
    while True:
        if exits in select.select([requests, exits], [], [])[0]:
            exits.recv(4096)
            _report_exits(statuses)
            continue
        if not (descriptors := socket.recv_fds(requests, 1, 4)[1]):
            sys.exit()
        *streams, status = descriptors
        if not (pid := os.fork()):
            break
        statuses[pid] = status
        for stream in streams:
            os.close(stream)

    signal.set_wakeup_fd(-1)
    signal.signal(signal.SIGCHLD, signal.SIG_DFL)
    os.setsid()
    if follow_parent:
        follow_parent()
    for number, stream in enumerate(streams):
        os.dup2(stream, number)
    os.write(status, os.getpid().to_bytes(4))
    for descriptor in (*descriptors, *statuses.values()):
        os.close(descriptor)
    for each in (requests, exits, exit_signal):
        each.close()


def _report_exits(statuses: dict[int, int]) -> None:
    while statuses and (ended := os.waitpid(-1, os.WNOHANG))[0]:
        status, code = statuses.pop(ended[0]), os.waitstatus_to_exitcode(ended[1])
        with suppress(BrokenPipeError):
            os.write(status, code.to_bytes(4, signed=True))
        os.close(status)
