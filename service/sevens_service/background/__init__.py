"""Work that no request asks for: timers, webhooks, and clearing expired games out of lists.

Every worker takes due tasks from the store's queues, under a lease. If it dies, another takes them.
"""

import asyncio
from contextvars import Context

from sevens_service.background import upkeep
from sevens_service.background.queue_worker import Handler, QueueWorker
from sevens_service.background.webhooks import Webhooks
from sevens_service.games.repository import Repository
from sevens_service.settings import Settings
from sevens_service.storage import Indexes
from sevens_service.telemetry.logs import Log
from sevens_service.telemetry.metrics import Metrics


class Background:
    """A worker for each queue. Each app's webhooks have their own, so none delays another's."""

    def __init__(
        self, games: Repository, indexes: Indexes, settings: Settings, metrics: Metrics, log: Log
    ) -> None:
        self.is_started = False
        self._webhooks = [
            Webhooks(app, games.clock, indexes, settings.timeouts.webhook, metrics, log)
            for app in settings.apps
            if app.webhook_url
        ]
        handlers: list[Handler] = [
            upkeep.Timers(games.clock),
            *self._webhooks,
            upkeep.ListCleanup(indexes, games.clock),
        ]
        self._workers = {each.queue: QueueWorker(each, games, indexes, log) for each in handlers}
        self._tasks: list[asyncio.Task[None]] = []
        games.indexer.on_enqueued = lambda queue: self._workers[queue].wake()

    async def start(self) -> None:
        """Start, unless it has started already."""
        if not self.is_started:
            self.is_started = True
            jobs = [each.run() for each in self._workers.values()]
            jobs += [each.report_backlog() for each in self._webhooks]
            self._tasks = [asyncio.create_task(job, context=Context()) for job in jobs]

    async def close(self) -> None:
        """Stop. The leases on unfinished tasks run out, and other workers take them."""
        self.is_started = True
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)
        for webhooks in self._webhooks:
            await webhooks.close()
