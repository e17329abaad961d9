"""A process pool that plays games, and knows which bot each of its jobs is waiting for.

The pools of the standard library will not do: one hangs when a bot crashes its process, and the
other cannot stop a bot that never returns.
"""

import ctypes
import gc
import io
import multiprocessing
import os
import signal
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from multiprocessing.connection import Connection, wait
from multiprocessing.sharedctypes import RawValue
from time import monotonic, sleep
from typing import Any, Generic, Protocol, Self, TypeVar

from sevens_engine.arena.errors import JobLost, Stuck
from sevens_engine.arena.hosting.child import (
    EXIT_SECONDS,
    ending,
    kill_children,
    parent_death_signal,
)
from sevens_engine.arena.hosting.players import close_bot
from sevens_engine.errors import SevensError

MAX_JOBS = 256
STUCK_SECONDS = 0.5
"""A bot that has been on one move for this long is called stuck, if the run is interrupted."""
LOOKAHEAD = 100
"""How many answers, for each job, may wait in memory for an earlier one."""
CLOSE_SECONDS = 10

Task = TypeVar("Task", contravariant=True)
Answer = TypeVar("Answer", covariant=True)


class Activity(ctypes.Structure):
    """Which bot a job is waiting for, and since when, in memory that its parent can read."""

    _fields_ = (("bot", ctypes.c_int), ("game", ctypes.c_int64), ("since", ctypes.c_double))
    bot: int
    game: int
    """From 0, or -1 while the bots load."""
    since: float
    """0 while it is waiting for no bot."""

    def begin(self, bot: int) -> None:
        self.bot, self.since = bot, monotonic()

    def end(self) -> None:
        self.since = 0


class Backend(Protocol[Task, Answer]):
    """What a job holds: its loaded bots, and a way to play them."""

    def play(self, task: Task, /) -> Answer: ...

    def close(self, killed: set[str]) -> set[str]:
        """Give its bots to `close_bots`."""


def close_bots(bots: Iterable[tuple[str, object]], killed: set[str]) -> set[str]:
    """Close named bots, with no wait for those already `killed`. Returns all that were killed."""
    for name, bot in bots:
        if not close_bot(bot, wait=name not in killed):
            killed.add(name)
    return killed


class Jobs(Generic[Task, Answer]):
    """`count` processes, each with a backend from `make`. With 0, this process does the work.

    Call `start` and `play` inside `with`. `names` are the bots', by their numbers in `Activity`.
    """

    def __init__(
        self, make: Callable[[Activity], Backend[Task, Answer]], count: int, names: Sequence[str]
    ) -> None:
        self._make, self._count, self._names = make, count, names
        self._activities = [
            RawValue(Activity, 0, -1, 0) if count else Activity(0, -1, 0) for _ in range(count or 1)
        ]
        self._local: Backend[Task, Answer] | None = None
        self._jobs: dict[Connection, tuple[multiprocessing.Process, Activity]] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()

    def close_bots(self, notice: Callable[[str], None]) -> None:
        """Let the bots finish, one job at a time, since each of them may save the same file."""
        local, self._local = self._local, None
        killed = local.close(set()) if local else set()
        for pipe, (process, _) in self._jobs.items():
            with suppress(EOFError, ConnectionError):
                pipe.send(killed)
                killed = pipe.recv()
            process.join(CLOSE_SECONDS)
        for name in sorted(killed):
            notice(
                f"{name} had not exited {EXIT_SECONDS} s after its input ended, and was killed. "
                "A file that it was saving may be incomplete."
            )

    def stop(self) -> None:
        """End the jobs and their bots now."""
        if self._local:
            self._local.close(set(self._names))
        for process, _ in self._jobs.values():
            process.terminate()
        for pipe, (process, _) in self._jobs.items():
            process.join(1)  # A bot that is deep in C code never runs the handler.
            process.kill()
            process.join()
            pipe.close()
        self._jobs.clear()

    def start(self) -> None:
        """Return once every job has its backend. Raises what making one raised."""
        if not self._count:
            self._local = self._make(self._activities[0])
            return
        for number, activity in enumerate(self._activities):
            ours, theirs = multiprocessing.Pipe()
            arguments = self._make, theirs, activity, number, self._count
            process = multiprocessing.Process(target=_work, args=arguments)
            process.start()
            theirs.close()
            self._jobs[ours] = process, activity
        for pipe in self._jobs:
            if error := self._receive(pipe):
                raise error

    def play(self, tasks: Iterator[Task]) -> Iterator[Answer]:
        """The tasks' answers, in the tasks' order. So the error raised is the first, too."""
        if self._local:
            yield from map(self._local.play, tasks)
            return
        idle = list(self._jobs)
        busy: dict[Any, int] = {}
        answers: dict[int, Answer | Exception] = {}
        given = taken = 0
        while True:
            while idle and given - taken < LOOKAHEAD * self._count:
                if (task := next(tasks, None)) is None:
                    break
                busy[pipe := idle.pop()], given = given, given + 1
                with suppress(ConnectionError):  # Receiving says how it ended.
                    pipe.send(task)
            if not busy:
                return
            ready: Any = wait(list(busy))[0]
            answers[busy.pop(ready)] = answer = self._receive(ready)
            if not isinstance(answer, Exception):
                idle.append(ready)
            while taken in answers:
                if isinstance(answer := answers.pop(taken), Exception):
                    raise answer
                taken += 1
                yield answer

    def stuck(self) -> list[Stuck]:
        """The bots that are taking long over one move. It may watch them for a moment to tell."""
        if self._jobs and any(activity.since for activity in self._activities):
            sleep(STUCK_SECONDS)
        seen = [(each.bot, each.game, each.since) for each in self._activities]
        return [
            Stuck(self._names[bot], game + 1, monotonic() - since)
            for bot, game, since in seen
            if since and monotonic() - since >= STUCK_SECONDS
        ]

    def _receive(self, pipe: Connection) -> Any:
        try:
            return pipe.recv()
        except (EOFError, ConnectionError):
            process, activity = self._jobs[pipe]
            process.join(1)
            how = "closed its pipe" if process.exitcode is None else ending(process.exitcode)
            when = f"in game {activity.game + 1}" if activity.game >= 0 else "as the bots loaded"
            who = f"{self._names[activity.bot]} was running" if activity.since else "no bot moved"
            return JobLost(f"A job's process ended {when}, while {who}: it {how}.")


def _work(
    make: Callable[[Activity], Backend[Any, Any]],
    pipe: Connection,
    activity: Activity,
    number: int,
    jobs: int,
) -> None:
    _take_share_of_cores(number, jobs)
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the parent, which ends us.
    signal.signal(signal.SIGTERM, _stop)
    if follow_parent := parent_death_signal(signal.SIGTERM):
        follow_parent()
    # What a bot prints, even from C or a command, must not wait in a buffer or mix with a report.
    os.dup2(2, 1)
    sys.stdout = sys.stderr
    if jobs == 1:
        with suppress(OSError):  # multiprocessing took it away, and `breakpoint()` needs it.
            sys.stdin = os.fdopen(0, closefd=False)
    parent = multiprocessing.parent_process()
    assert parent
    try:
        with _files_flushed():
            backend = make(activity)
            pipe.send(None)
            while parent.sentinel not in wait([pipe, parent.sentinel]):
                if isinstance(task := pipe.recv(), set):
                    pipe.send(backend.close(task))
                    break
                pipe.send(backend.play(task))
    except (EOFError, ConnectionError):
        pass  # The parent has gone.
    except (SevensError, OSError) as error:
        pipe.send(error)
    finally:
        kill_children()


def _take_share_of_cores(number: int, jobs: int) -> None:
    """Keep a job and its bots on cores of their own, where the system allows it.

    A move that goes to a bot on another core and back costs about three times as much.
    """
    if hasattr(os, "sched_setaffinity"):
        cores = sorted(os.sched_getaffinity(0))
        if jobs <= len(cores):
            with suppress(OSError):
                os.sched_setaffinity(0, cores[number::jobs])


@contextmanager
def _files_flushed() -> Iterator[None]:
    """Flush the files that the bots leave open, which a forked process would not."""
    gc.freeze()  # This hides the parent's files, which are the parent's to flush.
    try:
        yield
    finally:
        for each in gc.get_objects():
            if issubclass(type(each), io.IOBase):
                with suppress(OSError, ValueError):
                    each.flush()


def _stop(*_: object) -> None:
    kill_children()
    os._exit(1)
