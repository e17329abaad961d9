"""Lets calls that are made at about the same time share a round trip."""

import asyncio
import math
from collections.abc import Awaitable, Callable, Sequence
from typing import Generic, TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")

QUIET_TURNS, MAX_TURNS = 2, 8
"""A batch goes after so many turns of the event loop with nothing new, or after so many in all."""


class Batcher(Generic[Item, Result]):
    """Calls `run` once with all the items that are submitted within a few turns of the event loop.

    `run` returns a result for each. While `concurrency` calls are in progress, items gather for
    the next.
    """

    def __init__(
        self, run: Callable[[list[Item]], Awaitable[list[Result]]], concurrency: float = math.inf
    ) -> None:
        self._run = run
        self._concurrency = concurrency
        self._queue: list[tuple[Sequence[Item], asyncio.Future[list[Result]]]] = []
        self._workers: set[asyncio.Task[None]] = set()

    def submit(self, items: Sequence[Item]) -> Awaitable[list[Result]]:
        """The results for these items, in order."""
        loop = asyncio.get_running_loop()
        if not self._queue and len(self._workers) < self._concurrency:
            self._workers.add(loop.create_task(self._work()))
        future = loop.create_future()
        self._queue.append((items, future))
        return future

    def fail_queued(self, failure: Result) -> None:
        """Give this result to every item that is still queued.

        After a time-out, each queued batch would otherwise wait for a time-out of its own.
        """
        queued, self._queue = self._queue, []
        for items, future in queued:
            if not future.done():
                future.set_result([failure] * len(items))

    async def _take_batch(self) -> list[tuple[Sequence[Item], asyncio.Future[list[Result]]]]:
        quiet_turns = 0
        for _ in range(MAX_TURNS):
            size = len(self._queue)
            await asyncio.sleep(0)
            quiet_turns = quiet_turns + 1 if len(self._queue) == size else 0
            if quiet_turns == QUIET_TURNS:
                break
        batch, self._queue = self._queue, []
        return batch

    async def _work(self) -> None:
        try:
            while self._queue and (batch := await self._take_batch()):
                try:
                    results = await self._run([item for items, _ in batch for item in items])
                except Exception as error:
                    for _, future in batch:
                        if not future.done():
                            future.set_exception(error)
                    continue
                start = 0
                for items, future in batch:
                    if not future.done():
                        future.set_result(results[start : start + len(items)])
                    start += len(items)
        finally:
            self._workers.discard(asyncio.current_task())
