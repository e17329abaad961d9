"""Takes the due tasks of one queue, and gives each to a handler with its game."""

import asyncio
from contextlib import suppress
from typing import Protocol

from sevens_engine.events import Millis
from sevens_service.games.game import Game
from sevens_service.games.indexing import COMMIT_GRACE_MILLIS
from sevens_service.games.repository import Repository
from sevens_service.games.requests import GameRequest
from sevens_service.problems import Problem
from sevens_service.storage import Indexes, StoreError, Task
from sevens_service.telemetry.logs import Log, describe

GATHER_SECONDS = 0.02
"""The least time between two claims, so that a busy queue is claimed in batches."""


class Handler(Protocol):
    """What is done with the tasks of one queue. Doing a task twice must be harmless."""

    queue: str
    poll_seconds: float
    lease_seconds: float
    concurrency: int

    async def handle(self, task: Task, game: Game | None) -> Millis | None:
        """Do the task, and say when it is due again. The game is None if it is gone."""


class QueueWorker:
    """Polls a queue, and is woken sooner for a task that this process has enqueued."""

    def __init__(self, handler: Handler, games: Repository, indexes: Indexes, log: Log) -> None:
        self._handler = handler
        self._games = games
        self._indexes = indexes
        self._log = log
        self._woken = asyncio.Event()
        self._running = 0

    def wake(self) -> None:
        """Look at the queue now."""
        self._woken.set()

    async def run(self) -> None:
        """Work until cancelled."""
        handler = self._handler
        async with asyncio.TaskGroup() as in_progress:
            while True:
                self._woken.clear()
                now = self._games.clock()
                tasks = await self._claim(now)
                self._running += len(tasks)
                for task in tasks:
                    in_progress.create_task(self._do(task, now))
                await asyncio.sleep(GATHER_SECONDS)
                if not tasks and self._running < handler.concurrency:
                    with suppress(TimeoutError):
                        async with asyncio.timeout(handler.poll_seconds):
                            await self._woken.wait()

    async def _claim(self, now: Millis) -> list[Task]:
        handler = self._handler
        if room := handler.concurrency - self._running:
            with suppress(StoreError):
                until = now + int(1000 * handler.lease_seconds)
                return await self._indexes.claim(handler.queue, now, until, room)
        return []

    async def _do(self, task: Task, claimed_at: Millis) -> None:
        """If this fails, the task is due again when its lease ends."""
        try:
            game = await self._read(task.game_id)
            age = claimed_at - task.enqueued_at
            is_early = age < COMMIT_GRACE_MILLIS and (not game or game.version < task.version)
            due = await self._handler.handle(task, game) if game or not is_early else None
            now = self._games.clock()
            if is_early:  # The commit that the task was enqueued for may be yet to come.
                look_again = now + min(max(age, 100), 1000)
                due = min(due or look_again, look_again)
            await self._indexes.finish(task, due, now)
        except StoreError:
            pass
        except Exception as error:
            entry = {"message": "task failed", "queue": task.queue, "error": describe(error)}
            self._log.add("error", entry)
        finally:
            self._running -= 1

    async def _read(self, game_id: str) -> Game | None:
        """The game, after any of its timers that are due have been acted on."""
        try:
            return (await self._games.execute(GameRequest(game_id, None))).game
        except Problem as problem:
            if problem.code != "game_not_found":
                raise
            return None
