"""The scheduler, which shares a worker's CPU time between its callers.

Each owner may work for one slice in a turn of the event loop. Past that, its jobs wait, and one
waiting job runs every few turns, with the owners in rotation. So an owner of 300 jobs gets the same
share as an owner of one. One owner's jobs form a multilevel feedback queue: short work goes first,
and jobs of about the same length run one after another, which suits the processor's cache.

Every loop whose length a caller controls must call `give_way`.
"""

import asyncio
import heapq
import itertools
import math
from collections.abc import Callable, Container, Hashable
from concurrent.futures import ThreadPoolExecutor
from contextvars import ContextVar
from dataclasses import dataclass
from time import perf_counter, thread_time
from typing import TypeAlias, TypeVar

T = TypeVar("T")

Disconnected: TypeAlias = asyncio.Future[None] | None
"""Done when the caller's connection closes. A plain WSGI server gives no such signal."""

SLICE_SECONDS = 0.002
BURST_SECONDS = 0.005
"""For one caller's new requests in a turn. It is longer, so that they can share a round trip."""
TURNS_PER_RELEASE = 4
"""A move takes about a dozen turns, and would otherwise wait for a slice in each."""
WAITS_PER_LEVEL = 16
"""A job drops a level after its first wait, and again at each power of this."""
THREADS = 4
"""For work that cannot stop midway. An owner uses one at a time."""


class CallerGone(Exception):
    """The caller has hung up, so the rest of its work is not done."""


@dataclass(slots=True)
class Job:
    """The work for one request or one background task."""

    owner: Hashable
    """Whose share it uses, unless a loop names another owner."""
    disconnected: Disconnected = None
    cpu_seconds: float = 0
    resumed_at: float = 0
    """The thread's CPU time when the job was last given a turn."""
    waits: int = 0
    arrival: int = 0
    """Its place in the order of jobs' first waits."""


current_job: ContextVar[Job] = ContextVar("job")


class Scheduler:
    """One worker's scheduler. Where an owner is optional, it is the current job's by default."""

    def __init__(self) -> None:
        self._slice_starts: dict[Hashable, float] = {}
        self._is_turn_ending = False
        self._turns = itertools.count()
        self._waiting = _FairQueue()
        self._waiting_for_thread = _FairQueue()
        self._on_threads: set[Hashable] = set()
        self._threads = ThreadPoolExecutor(THREADS, "search")

    async def give_way(self, owner: Hashable = None) -> None:
        """Let others run, if the owner's slice is used up. That may end in `CallerGone`."""
        job = current_job.get(None) or Job("the service")
        owner = owner or job.owner
        if (used := self._used_by(owner)) > SLICE_SECONDS:
            # The first overstates it on a busy machine, and the second after any I/O.
            job.cpu_seconds += min(used, thread_time() - job.resumed_at)
            await self.wait_turn(owner, job)
            job.resumed_at = thread_time()
            check_connected()

    async def admit(self, caller: Hashable) -> None:
        """Hold back a request or a message, if its caller's others have taken long just now."""
        if self._used_by(caller) > BURST_SECONDS:
            await self.wait_turn(caller)

    async def wait_turn(self, owner: Hashable, job: Job | None = None) -> None:
        """Let others run now, whatever is left of the owner's slice."""
        self._end_turn_soon()
        await self._waiting.add(owner, job or Job(owner))
        self._used_by(owner)

    async def run_in_thread(self, work: Callable[[], T], owner: Hashable = None) -> T:
        """Do work that cannot give way, such as a bot's search, in the owner's turn."""
        job = current_job.get(None) or Job("the service")
        owner = owner or job.owner

        def timed() -> T:
            started = thread_time()
            try:
                return work()
            finally:
                job.cpu_seconds += thread_time() - started

        has_thread = self._waiting_for_thread.add(owner, job)
        try:
            self._hand_out_threads()
            await has_thread
            check_connected()
            return await asyncio.get_running_loop().run_in_executor(self._threads, timed)
        finally:
            if not has_thread.cancelled():
                self._on_threads.remove(owner)
                self._hand_out_threads()

    def _used_by(self, owner: Hashable) -> float:
        """The seconds since the owner's slice began in this turn. The first call begins it."""
        if not self._is_turn_ending:
            self._end_turn_soon()
        now = perf_counter()
        return now - self._slice_starts.setdefault(owner, now)

    def _end_turn_soon(self) -> None:
        if not self._is_turn_ending:
            self._is_turn_ending = True
            asyncio.get_running_loop().call_soon(self._end_turn)

    def _end_turn(self) -> None:
        self._is_turn_ending = False
        self._slice_starts.clear()
        if self._waiting:
            if next(self._turns) % TURNS_PER_RELEASE == 0:
                self._waiting.release_next()
            self._end_turn_soon()

    def _hand_out_threads(self) -> None:
        while len(self._on_threads) < THREADS and (
            owner := self._waiting_for_thread.release_next(skipping=self._on_threads)
        ):
            self._on_threads.add(owner)


class _FairQueue:
    """Waiting jobs: owners in rotation, and for each, the jobs that have waited least often."""

    def __init__(self) -> None:
        self._by_owner: dict[Hashable, list[tuple[int, int, int, asyncio.Future[None]]]] = {}
        self._serials = itertools.count(1)

    def __bool__(self) -> bool:
        return bool(self._by_owner)

    def add(self, owner: Hashable, job: Job) -> asyncio.Future[None]:
        """A future that is done when this job is released."""
        released = asyncio.get_running_loop().create_future()
        level, serial = math.ceil(math.log(1 + job.waits, WAITS_PER_LEVEL)), next(self._serials)
        job.waits, job.arrival = job.waits + 1, job.arrival or serial
        heapq.heappush(self._by_owner.setdefault(owner, []), (level, job.arrival, serial, released))
        return released

    def release_next(self, skipping: Container[Hashable] = ()) -> Hashable:
        """Release one job, and return its owner. None if no job was waiting."""
        while owner := next((each for each in self._by_owner if each not in skipping), None):
            jobs = self._by_owner.pop(owner)
            *_, released = heapq.heappop(jobs)
            if jobs:
                self._by_owner[owner] = jobs
            if not released.cancelled():
                released.set_result(None)
                break
        return owner


def check_connected() -> None:
    """Raise `CallerGone` if the current job's caller has hung up."""
    job = current_job.get(None)
    if job and job.disconnected and job.disconnected.done():
        raise CallerGone
