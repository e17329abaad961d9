"""A bot's process, which is sent a line and answers with a line. It needs a POSIX system."""

import atexit
import os
import select
import signal
import subprocess
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from time import monotonic
from typing import NoReturn, Protocol, TypeAlias

from sevens_engine.arena.errors import BotFault, FaultKind
from sevens_engine.arena.hosting.output import Output

START_SECONDS = 20
"""How long a bot may take to start, to make a player or to close one."""
EXIT_SECONDS = 20
"""How long a process may take to exit once its input has ended. It may be saving a file."""
MAX_LINE = 65_536
MAX_TRACEBACK = 2_000

_running: set["Child"] = set()


class Process(Protocol):
    """The part of `subprocess.Popen` that a `Child` uses. The process must lead its own group."""

    pid: int

    def poll(self) -> int | None: ...

    def wait(self) -> int: ...


Starter: TypeAlias = Callable[[int, int, int], Process]
"""Starts a process on these file descriptors, as its standard input, output and error."""


class Child:
    """A running process. A method that raises `BotFault` has also killed it."""

    def __init__(self, start: Starter, log: Output) -> None:
        self._log = log
        # We keep the reading end of its input too, which shows whether it has read what we sent.
        self._unread_input, self._input = os.pipe()
        self._output, their_output = os.pipe()
        self._errors, their_errors = os.pipe()
        self._pipes = [self._unread_input, self._output, self._errors, self._input]
        try:
            self._process = start(self._unread_input, their_output, their_errors if log.path else 2)
        except OSError as error:
            self._close_pipes()
            raise BotFault("crashed", f"It could not be started: {error}.") from None
        finally:
            os.close(their_output)
            os.close(their_errors)
        os.set_blocking(self._input, False)
        self._poll = select.poll()
        self._poll.register(self._output, select.POLLIN)
        self._poll.register(self._errors, select.POLLIN)
        self._received = self._last_errors = b""
        self._output_ended = False
        self.has_answered = False
        self.unsent = b""
        """What goes ahead of the next data that is sent."""
        _running.add(self)

    @property
    def alive(self) -> bool:
        return self in _running and self._process.poll() is None

    def send(self, data: bytes) -> None:
        """Write to its standard input."""
        if self not in _running:
            raise BotFault("crashed", "Its process has been stopped.")
        data, self.unsent, self._last_errors = self.unsent + data, b"", b""
        try:
            if os.write(self._input, data) == len(data):
                return
        except BlockingIOError:
            pass
        raise self.failure("crashed", "It does not read its input.")

    def wait_until_read(self) -> None:
        """Return when it has read what was sent, which shows that it has started."""
        unread, deadline = select.poll(), monotonic() + START_SECONDS
        unread.register(self._unread_input, select.POLLIN)
        while unread.poll(0) and len(self._received) <= MAX_LINE:
            if self._output_ended or not (self._read(0.002) or self.alive):
                self._fail_as_ended()
            if monotonic() > deadline:
                raise self.failure("timed_out", f"It read no input for {START_SECONDS} s.")

    def receive(self, deadline: float) -> bytes | None:
        """Its next line, or None if it has none by this time of `monotonic`."""
        while b"\n" not in self._received:
            if len(self._received) > MAX_LINE:
                raise self.failure("illegal", f"It wrote a line of over {MAX_LINE:,} bytes.")
            if self._output_ended:
                self._fail_as_ended()
            left = deadline - monotonic()
            if not self._read(min(max(left, 0), 1)) and not self.alive:
                self._fail_as_ended()  # A child of its own still holds the pipe.
            if left <= 0 and b"\n" not in self._received:
                return None
        line, _, self._received = self._received.partition(b"\n")
        return line

    def stop(self) -> bool:
        """End its input and wait for it to exit. Returns False if it had to be killed."""
        if self not in _running:
            return True
        os.close(self._pipes.pop())
        try:
            return self._wait_for_exit(EXIT_SECONDS) is not None
        finally:
            self.kill()

    def kill(self) -> None:
        """Kill it and its own children at once."""
        if self in _running:
            self.kill_group()
            _running.remove(self)
            self._process.wait()
            self._read(0)
            self._close_pipes()

    def kill_group(self) -> None:
        """Send the signal that `kill` does, and no more. It is safe in a signal handler."""
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(self._process.pid, signal.SIGKILL)

    def failure(self, kind: FaultKind, cause: str, traceback: str = "") -> BotFault:
        """Kill it, and return the fault to raise."""
        self.kill()
        return BotFault(kind, cause, traceback)

    def _read(self, seconds: float) -> bool:
        """Wait this long for it to write, and take what it wrote. Returns whether there was any."""
        events = self._poll.poll(1000 * seconds)
        for pipe, _ in events:
            if not (data := os.read(pipe, MAX_LINE)):
                self._poll.unregister(pipe)
                self._output_ended |= pipe == self._output
            elif pipe == self._output:
                self._received += data
            else:
                self._log.printed(data)
                self._last_errors = (self._last_errors + data)[-MAX_TRACEBACK:]
        return bool(events)

    def _wait_for_exit(self, seconds: float) -> int | None:
        """Its exit code, or None if it takes longer. What it prints meanwhile goes to its log."""
        deadline = monotonic() + seconds
        while True:
            code, has_written = self._process.poll(), self._read(0.002)
            if self._received:
                self._log.printed(self._received)
                self._received = b""
            if (code is not None and not has_written) or monotonic() > deadline:
                return code

    def _fail_as_ended(self) -> NoReturn:
        code = self._wait_for_exit(1)
        cause = "It closed its output." if code is None else f"Its process {ending(code)}."
        raise self.failure("crashed", cause, self._last_errors.decode(errors="replace"))

    def _close_pipes(self) -> None:
        while self._pipes:
            os.close(self._pipes.pop())


def start_program(command: list[str], folder: str, stdin: int, stdout: int, stderr: int) -> Process:
    """With its first two arguments bound, this is a `Starter`."""
    # In a session of its own, it misses our Ctrl-C, and its children die with it.
    return subprocess.Popen(
        command,
        cwd=folder,
        stdin=stdin,
        stdout=stdout,
        stderr=stderr,
        start_new_session=True,
        preexec_fn=parent_death_signal(signal.SIGKILL),
    )


def ending(code: int) -> str:
    """How a process ended, from its return code: `exited with code 3`."""
    if code < 0:
        return f"was ended by signal {-code} ({signal.strsignal(-code)})"
    return f"exited with code {code}"


@atexit.register
def kill_children() -> None:
    """Kill every bot's process that this process started. It is safe in a signal handler."""
    for child in list(_running):
        child.kill_group()


@cache
def parent_death_signal(number: int) -> Callable[[], object] | None:
    """On Linux, a function after which its process gets this signal if the parent dies."""
    if sys.platform != "linux":
        return None
    import ctypes

    prctl, pr_set_pdeathsig = ctypes.CDLL(None).prctl, 1
    return lambda: prctl(pr_set_pdeathsig, int(number))


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_running.clear)
