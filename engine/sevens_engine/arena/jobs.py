"""A process pool that plays a plan's games in batches.

The pools of the standard library will not do: one hangs when a bot crashes its process, and the
other cannot stop a bot that never returns.
"""

import multiprocessing
import pickle
import signal
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from multiprocessing.connection import Connection, wait
from time import perf_counter

from sevens_engine.arena.backends import make_backend
from sevens_engine.arena.errors import BadBot, JobLost
from sevens_engine.arena.plan import Plan
from sevens_engine.arena.tally import Tally
from sevens_engine.errors import SevensError

BATCH_SECONDS = 0.05
"""Long enough to make the messages cheap, and short enough for a smooth bar and a quick Ctrl-C."""


class BatchSplitter:
    """Splits the games into batches of whole deals, which grow until they take `BATCH_SECONDS`."""

    def __init__(self, plan: Plan, jobs: int) -> None:
        self._left = plan.games
        self._players = plan.players
        self._jobs = jobs
        self._deals = 1

    def take(self) -> range:
        """The next batch, which is empty when none is left."""
        # Smaller toward the end, so that the jobs finish together.
        deals = min(self._deals, len(self._left) // (self._players * self._jobs) + 1)
        size = deals * self._players - self._left.start % self._players
        batch, self._left = self._left[:size], self._left[size:]
        return batch

    def record_time(self, batch: range, seconds: float) -> None:
        """Size the batches to come by how long this one took."""
        growth = BATCH_SECONDS / max(seconds, BATCH_SECONDS / 4)
        self._deals = max(1, round(growth * len(batch) / self._players))


def play_all(plan: Plan, jobs: int, progress: Callable[[int], None]) -> tuple[Tally, float]:
    """Play every game. Returns the tally, and the seconds taken after start-up."""
    jobs = min(jobs, -(-len(plan.games) // plan.players))
    total = Tally.empty(plan.players)
    with _in_this_process(plan) if jobs == 1 else _in_processes(plan, jobs) as tallies:
        progress(0)
        started = perf_counter()
        for tally in tallies:
            total += tally
            progress(tally.games)
        return total, perf_counter() - started


@contextmanager
def _in_this_process(plan: Plan) -> Iterator[Iterator[Tally]]:
    backend, batches = make_backend(plan), BatchSplitter(plan, 1)

    def tallies() -> Iterator[Tally]:
        while batch := batches.take():
            started = perf_counter()
            tally = backend.play(batch)
            batches.record_time(batch, perf_counter() - started)
            yield tally

    yield tallies()


@contextmanager
def _in_processes(plan: Plan, jobs: int) -> Iterator[Iterator[Tally]]:
    if multiprocessing.get_start_method() == "fork":
        make_backend(plan)  # Compiled once here, and inherited.
    else:
        _check_picklable(plan)
    processes, pipes = [], []
    try:
        for _ in range(jobs):
            ours, theirs = multiprocessing.Pipe()
            process = multiprocessing.Process(target=_work, args=(plan, theirs))
            process.start()
            theirs.close()
            processes.append(process)
            pipes.append(ours)
        for pipe in pipes:
            if isinstance(answer := _receive(pipe, range(0)), Exception):
                raise answer
        yield _dispatch(BatchSplitter(plan, jobs), pipes)
    finally:
        for process in processes:
            process.kill()
            process.join()
        for pipe in pipes:
            pipe.close()


def _dispatch(batches: BatchSplitter, pipes: list[Connection]) -> Iterator[Tally]:
    busy: dict[Connection, tuple[range, float]] = {}
    failure = None

    def give(pipe: Connection) -> None:
        if not failure and (batch := batches.take()):
            pipe.send(batch)
            busy[pipe] = batch, perf_counter()

    for pipe in pipes:
        give(pipe)
    while busy:
        ready = wait(list(busy))
        pipe = next(pipe for pipe in busy if pipe in ready)
        batch, started = busy.pop(pipe)
        answer = _receive(pipe, batch)
        if isinstance(answer, Exception):
            # Earlier games still finish, so that the fault reported is the first, for any `jobs`.
            failure = answer
            busy = {other: job for other, job in busy.items() if job[0].start < batch.start}
        else:
            batches.record_time(batch, perf_counter() - started)
            give(pipe)
            yield answer
    if failure:
        raise failure


def _receive(pipe: Connection, batch: range) -> Tally | Exception:
    try:
        answer: Tally | Exception = pipe.recv()
    except (EOFError, ConnectionError):
        when = f"in games {batch.start + 1} to {batch.stop}" if batch else "as it started"
        return JobLost(f"A job's process ended {when}. A bot may have crashed it, or left it.")
    return answer


def _check_picklable(plan: Plan) -> None:
    for bot, name in zip(plan.bots, plan.names, strict=True):
        try:
            pickle.dumps(bot)
        except (pickle.PicklingError, AttributeError, TypeError):
            raise BadBot(
                f"{name} cannot be sent to another process. "
                "Define it at the top level of a module, or use one job."
            ) from None


def _work(plan: Plan, pipe: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the parent, which ends us.
    sys.stdout = sys.stderr  # What a bot prints must not wait in a buffer, or mix with a report.
    parent = multiprocessing.parent_process()
    assert parent
    try:
        backend = make_backend(plan)
        pipe.send(Tally.empty(plan.players))
        while parent.sentinel not in wait([pipe, parent.sentinel]):
            pipe.send(backend.play(pipe.recv()))
    except (EOFError, ConnectionError):
        pass  # The parent has gone.
    except (SevensError, OSError) as error:
        pipe.send(error)
