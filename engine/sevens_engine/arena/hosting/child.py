"""A bot's process, which is sent a line and answers with a line. It needs a POSIX system."""

import atexit
import os
import select
import signal
import subprocess
import sys
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import nullcontext, suppress
from functools import cache
from math import inf
from pathlib import Path
from typing import NoReturn

from sevens_engine.arena.errors import BotFault

START_SECONDS = 20
"""How long a bot may take to start, to make a player or to close one."""
EXIT_SECONDS = 0.5
"""How long a process may take to exit once its input has ended."""
MAX_LINE = 65_536

_running: set["Child"] = set()


class Child:
    """A running process, with its standard error on ours or appended to the file `output`.

    A method that raises `BotFault` has also killed the process.
    """

    def __init__(
        self, command: Sequence[str], output: Path | None, env: Mapping[str, str] | None = None
    ) -> None:
        their_input, self._input = os.pipe()
        self._output, their_output = os.pipe()
        try:
            with output.open("ab") if output else nullcontext() as errors:
                # In a session of its own, it misses our Ctrl-C, and its children die with it.
                self._process = subprocess.Popen(
                    command,
                    stdin=their_input,
                    stdout=their_output,
                    stderr=errors,
                    env=env,
                    start_new_session=True,
                    preexec_fn=parent_death_signal(signal.SIGKILL),
                )
        except OSError as error:
            os.close(self._input)
            os.close(self._output)
            raise BotFault("crashed", f"It could not be started: {error}.") from None
        finally:
            os.close(their_input)
            os.close(their_output)
        os.set_blocking(self._input, False)
        self._poll = select.poll()
        self._poll.register(self._output, select.POLLIN)
        self._pipes = [self._output, self._input]
        self._unread = b""
        self.answers = 0
        _running.add(self)

    @property
    def alive(self) -> bool:
        return self in _running and self._process.poll() is None

    def send(self, data: bytes) -> None:
        """Write to its standard input."""
        if self not in _running:
            raise BotFault("crashed", "Its process has been stopped.")
        # If it has gone, `receive` says how.
        with suppress(BrokenPipeError):
            with suppress(BlockingIOError):
                if os.write(self._input, data) == len(data):
                    return
            self._fail(BotFault("crashed", "It does not read its input."))

    def wait_until_read(self) -> None:
        """Return when it has read what was sent or has answered, which shows that it is running."""
        import fcntl
        import termios

        deadline = time.monotonic() + START_SECONDS
        while any(fcntl.ioctl(self._input, termios.FIONREAD, bytes(4))):
            if events := self._poll.poll(2):
                if not events[0][1] & select.POLLIN:
                    self._fail_as_ended()
                return
            if time.monotonic() > deadline:
                self._fail(BotFault("timed_out", f"It read no input for {START_SECONDS} s."))

    def receive(self, seconds: float | None, too_late: str) -> bytes:
        """Its next line. `too_late` is the cause to give if that takes longer than `seconds`."""
        deadline = time.monotonic() + (inf if seconds is None else seconds)
        while b"\n" not in self._unread:
            if len(self._unread) > MAX_LINE:
                self._fail(BotFault("illegal", f"It wrote a line of over {MAX_LINE:,} bytes."))
            left = max(deadline - time.monotonic(), 0)
            if self._poll.poll(1000 * min(left, 1.0)):
                self._unread += os.read(self._output, MAX_LINE) or self._fail_as_ended()
            elif not self.alive:  # A child of its own still holds the pipe.
                self._fail_as_ended()
            elif time.monotonic() >= deadline:
                self._fail(BotFault("timed_out", too_late))
        line, _, self._unread = self._unread.partition(b"\n")
        self.answers += 1
        return line

    def stop(self) -> None:
        """End its input, give it a moment to exit, and kill what is left."""
        if self in _running:
            os.close(self._pipes.pop())
            with suppress(subprocess.TimeoutExpired):
                self._process.wait(EXIT_SECONDS)
            self.kill()

    def kill(self) -> None:
        """Kill it and its own children at once."""
        if self in _running:
            self._kill_group()
            _running.remove(self)
            self._process.wait()
            for pipe in self._pipes:
                os.close(pipe)

    def _kill_group(self) -> None:
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(self._process.pid, signal.SIGKILL)

    def _fail(self, fault: BotFault) -> NoReturn:
        self.kill()
        raise fault

    def _fail_as_ended(self) -> NoReturn:
        try:
            cause = f"Its process {ending(self._process.wait(EXIT_SECONDS))}."
        except subprocess.TimeoutExpired:
            cause = "It closed its output."
        self._fail(BotFault("crashed", cause))


def ending(code: int) -> str:
    """How a process ended, from its return code: `exited with code 3`."""
    if code < 0:
        return f"was ended by signal {-code} ({signal.strsignal(-code)})"
    return f"exited with code {code}"


@atexit.register
def kill_children() -> None:
    """Kill every bot's process that this process started. It is safe in a signal handler."""
    for child in list(_running):
        child._kill_group()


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
