"""Takes the due tasks of one queue, and does each with its game."""

import asyncio
import math
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import NamedTuple

from sevens_engine.events import Millis
from sevens_service.clock import Clock
from sevens_service.games.game import Game
from sevens_service.games.handler import Handler
from sevens_service.games.indexing import COMMIT_GRACE_MILLIS
from sevens_service.games.requests import GameRequest
from sevens_service.problems import Problem
from sevens_service.scheduling import Job, Scheduler, current_job
from sevens_service.storage import GameDamaged, Indexes, StoreError, Task
from sevens_service.telemetry.logs import Log, describe

GATHER_MILLIS = 20
"""How long a due task waits for others to be claimed with, and for the commit that it precedes."""
RETRY_MILLIS = 400


class Queue(NamedTuple):
    """A queue, and what is done with its tasks. Doing a task twice must be harmless."""

    name: str
    lease_seconds: float
    do: Callable[[Task, Game | None], Awaitable[Millis | None]]
    """Does a task, and says when it is due again. The game is None if it is gone."""
    concurrency: int = 64


class QueueWorker:
    """Sleeps until its queue's earliest task is due. The store tells it of any that is earlier."""

    def __init__(
        self,
        queue: Queue,
        handler: Handler,
        indexes: Indexes,
        scheduler: Scheduler,
        clock: Clock,
        log: Log,
    ) -> None:
        self._queue = queue
        self._handler = handler
        self._indexes = indexes
        self._scheduler = scheduler
        self._clock = clock
        self._log = log
        self._due: float = 0
        self._woken = asyncio.Event()
        self._running: set[str] = set()

    def wake_at(self, due: Millis | None) -> None:
        """Look at the queue no later than this."""
        if due is not None and due < self._due:
            self._due = due
            self._woken.set()

    async def run(self) -> None:
        """Work until cancelled."""
        async with asyncio.TaskGroup() as in_progress:
            while True:
                await self._wait_for_work()
                self._due, now = math.inf, self._clock()
                try:
                    tasks = await self._claim(now)
                except StoreError:
                    self.wake_at(now + RETRY_MILLIS)
                    continue
                for task in tasks:
                    if task.game_id not in self._running:  # Else its lease ran out meanwhile.
                        self._running.add(task.game_id)
                        in_progress.create_task(self._do(task, now))

    async def _wait_for_work(self) -> None:
        while True:
            self._woken.clear()
            seconds = (self._due + GATHER_MILLIS - self._clock()) / 1000
            if len(self._running) > self._queue.concurrency * 3 // 4:
                await self._woken.wait()
            elif seconds <= 0:
                return
            else:
                with suppress(TimeoutError):
                    await asyncio.wait_for(self._woken.wait(), min(seconds, 60))

    async def _claim(self, now: Millis) -> list[Task]:
        name, until = self._queue.name, now + int(1000 * self._queue.lease_seconds)
        tasks = await self._indexes.claim(
            name, now, until, self._queue.concurrency - len(self._running)
        )
        if len(tasks) >= self._queue.concurrency // 8:
            self.wake_at(0)
        elif (due := await self._indexes.next_due(name)) is not None:
            # A task that is due and cannot be claimed is on a shard that refuses writes.
            self.wake_at(max(due, now if tasks else now + GATHER_MILLIS))
        return tasks

    async def _do(self, task: Task, claimed_at: Millis) -> None:
        """If this fails, the task is due again when its lease ends."""
        current_job.set(Job(task.queue))
        try:
            await self._scheduler.give_way()
            game = await self._read(task.game_id)
            age = claimed_at - task.enqueued_at
            is_early = age < COMMIT_GRACE_MILLIS and (not game or game.version < task.version)
            due = await self._queue.do(task, game) if game or not is_early else None
            now = self._clock()
            if is_early:  # The commit that the task was enqueued for may be yet to come.
                look_again = now + min(max(age, 100), 1000)
                due = min(due or look_again, look_again)
            await self._indexes.finish(task, due, now)
        except GameDamaged:  # No request may ever meet it, so this is the operator's only sign.
            entry = {"message": "task failed", "queue": task.queue, "code": "game_unreadable"}
            self._log.add("error", entry)
        except StoreError:
            pass
        except Exception as error:
            entry = {"message": "task failed", "queue": task.queue, "error": describe(error)}
            self._log.add("error", entry)
        finally:
            self._running.remove(task.game_id)
            self._woken.set()

    async def _read(self, game_id: str) -> Game | None:
        """The game, after any of its timers that are due have been acted on."""
        try:
            return (await self._handler.execute(GameRequest(game_id))).game
        except Problem as problem:
            if problem.code != "game_not_found":
                raise
            return None
