"""Work that no request asks for: timers, webhooks, archiving, and clearing out lists.

Every worker takes due tasks from the store's queues, under a lease. If it dies, another takes them.
"""

import asyncio
from collections.abc import Callable, Coroutine, Sequence
from contextlib import suppress
from contextvars import Context
from typing import Any, Protocol

from sevens_engine.events import Millis
from sevens_service.background import upkeep
from sevens_service.background.departures import Departures
from sevens_service.background.queue_worker import Queue, QueueWorker
from sevens_service.clock import Clock
from sevens_service.games.indexing import timer_queue
from sevens_service.games.outages import Outages
from sevens_service.storage import Indexes, StoreError

POLL_SECONDS = 30
"""How often one of the queues is looked at, in case a notification was lost unnoticed."""
KNOWN_APPS = "apps"
"""The list of every app that the store has served. The timers of one that is removed still run."""


class Outbox(Protocol):
    """Queues whose tasks send something out of the service: webhooks, or results."""

    queues: list[Queue]

    async def report_backlog(self) -> None:
        """Bring the metric of what is still to send up to date."""

    async def close(self) -> None:
        """Close the connections."""


class Background:
    """A worker for each queue. Each app has its own timers and webhooks, so none delays another."""

    def __init__(
        self,
        new_worker: Callable[[Queue], QueueWorker],
        outages: Outages,
        departures: Departures,
        indexes: Indexes,
        clock: Clock,
        apps: Sequence[str],
        outboxes: Sequence[Outbox],
    ) -> None:
        self.is_started = False
        self._new_worker = new_worker
        self._outages = outages
        self._departures = departures
        self._indexes = indexes
        self._clock = clock
        self._apps = apps
        self._outboxes = outboxes
        self._workers: dict[str, QueueWorker] = {}
        self._tasks: list[asyncio.Task[None]] = []

    async def start(self) -> None:
        """Start, unless it has started already."""
        if self.is_started:
            return
        self.is_started = True
        await self._outages.beat()
        self._run(self._outages.keep_beating())
        self._run(self._departures.keep_renewing())
        self._run(self._departures.keep_disconnecting())
        self._run(self._poll())
        self._run(self._serve_removed_apps())
        self._indexes.watch(self._on_due)
        self._serve(self._departures.queue)
        self._serve(upkeep.list_cleanup(self._indexes, self._clock))
        for app in (None, *self._apps):
            self._serve(upkeep.timers(timer_queue(app), self._clock))
        for outbox in self._outboxes:
            for queue in outbox.queues:
                self._serve(queue)

    async def report_backlogs(self) -> None:
        """Bring the metrics of undelivered webhooks and unarchived games up to date."""
        with suppress(StoreError, TimeoutError):
            reports = asyncio.gather(*(each.report_backlog() for each in self._outboxes))
            await asyncio.wait_for(reports, 1)

    async def close(self) -> None:
        """Stop. The leases on unfinished tasks run out, and other workers take them."""
        self.is_started = True
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)
        for outbox in self._outboxes:
            await outbox.close()

    def _run(self, coroutine: Coroutine[Any, Any, None]) -> None:
        self._tasks.append(asyncio.create_task(coroutine, context=Context()))

    def _serve(self, queue: Queue) -> None:
        worker = self._workers[queue.name] = self._new_worker(queue)
        self._run(worker.run())

    def _on_due(self, queue: str | None, due: Millis) -> None:
        if queue is None:
            for worker in self._workers.values():
                worker.wake_at(0)
        elif queue in self._workers:
            self._workers[queue].wake_at(due)

    async def _poll(self) -> None:
        while True:
            await asyncio.sleep(POLL_SECONDS)
            # The first becomes the last.
            name = next(iter(self._workers))
            self._workers[name] = self._workers.pop(name)
            self._workers[name].wake_at(0)

    async def _serve_removed_apps(self) -> None:
        while True:
            with suppress(StoreError):
                await asyncio.gather(*(self._indexes.add(KNOWN_APPS, app) for app in self._apps))
                known = await self._indexes.page(KNOWN_APPS, None, 10_000)
                break
            await asyncio.sleep(1)
        for app in set(known) - set(self._apps):
            self._serve(upkeep.timers(timer_queue(app), self._clock))
