"""Webhooks, as Standard Webhooks 1.0 describes them: tells an app of its games' changes."""

import asyncio
import random

import msgspec

from sevens_engine.events import Millis, to_the_millisecond
from sevens_service.apps import App
from sevens_service.background.queue_worker import Queue
from sevens_service.background.receiver import LONGEST_WAIT_MILLIS, Receiver
from sevens_service.clock import Clock
from sevens_service.games import tokens
from sevens_service.games.game import Game
from sevens_service.games.indexing import webhook_queue
from sevens_service.games.repository import Repository
from sevens_service.history.results import read_result
from sevens_service.settings import Settings
from sevens_service.storage import Indexes, Task
from sevens_service.telemetry.logs import Log
from sevens_service.telemetry.metrics import Metrics

FIRST_RETRY_MILLIS = 2000


class Webhooks:
    """Sends one app each changed game's latest version, and each result, at least once."""

    def __init__(
        self,
        app: App,
        settings: Settings,
        repository: Repository,
        indexes: Indexes,
        clock: Clock,
        metrics: Metrics,
        log: Log,
    ) -> None:
        timeout = settings.timeouts.webhook
        senders = {"game.changed": self._send_change, "game.finished": self._send_result}
        self.queues = [
            Queue(webhook_queue(app.name, kind), timeout + 3, senders[kind])
            for kind in app.webhook_types
        ]
        self._app = app.name
        self._receiver = Receiver(app, timeout, clock)
        self._ttl = settings.game_ttl
        self._repository = repository
        self._indexes = indexes
        self._clock = clock
        self._metrics = metrics
        self._log = log
        # Named for the address too, so that a corrected one is not held back.
        self._hold = f"hold:{tokens.derive(b'', f'{app.name} {app.webhook_url}').hex()}"
        metrics.add_app(app.name)

    async def report_backlog(self) -> None:
        """Bring the metric of undelivered webhooks up to date."""
        sizes = await asyncio.gather(*(self._indexes.queue_size(q.name) for q in self.queues))
        self._metrics.webhook_backlog.labels(self._app).set(sum(sizes))

    async def close(self) -> None:
        """Close the connections to the receiver."""
        await self._receiver.close()

    async def _send_change(self, task: Task, game: Game | None) -> Millis | None:
        if not game:
            self._note_if_dropped(task)
        if not game or game.version == task.done:
            return None
        changed_at = to_the_millisecond(game.changed_at)
        message = {"type": "game.changed", "timestamp": changed_at, "data": game.app_view()}
        return await self._deliver(task, game, f"webhook:{game.version}", message)

    async def _send_result(self, task: Task, game: Game | None) -> Millis | None:
        if not game:
            self._note_if_dropped(task)
        if not game or game.match.status != "finished" or game.version == task.done:
            return None
        result = await read_result(game, self._repository)
        message = {"type": "game.finished", "timestamp": result["finished_at"], "data": result}
        return await self._deliver(task, game, "webhook:finished", message)

    async def _deliver(
        self, task: Task, game: Game, subject: str, message: object
    ) -> Millis | None:
        """Make one attempt, unless the app is held back. Returns when to try again, if at all."""
        retry_at, started = int(await self._indexes.read(self._hold) or 0), self._clock()
        if retry_at <= started:
            message_id = f"msg_{tokens.derive(game.secret, subject).hex()}"
            failure = await self._receiver.post(message_id, msgspec.json.encode(message))
            self._metrics.count_webhook(self._app, "failed" if failure else "delivered")
            if not failure:
                task.done, task.attempts = game.version, 0
                return None
            task.attempts += 1
            entry = {"message": "webhook failed", "app": self._app, "error": failure.reason}
            self._log.add("warning", entry | {"attempts": task.attempts})
            retry_at = started + _retry_delay(started - game.changed_at, task.attempts)
            if failure.wait_millis:
                retry_at = max(retry_at, await self._hold_back(failure.wait_millis))
        return min(retry_at, game.expires_at) if game.expires_at > self._clock() else retry_at

    async def _hold_back(self, millis: int) -> Millis:
        """Stop every worker's webhooks to this app for at least so long. Returns until when."""
        until, stored = self._clock() + millis, ""
        while int(stored or 0) < until:
            seconds = LONGEST_WAIT_MILLIS // 1000
            stored = await self._indexes.swap(self._hold, stored, str(until), seconds)
        return int(stored)

    def _note_if_dropped(self, task: Task) -> None:
        """A game that is gone before its time was deleted, which cancels its webhooks."""
        has_expired = self._clock() - task.enqueued_at >= 1000 * (self._ttl - 1)
        if has_expired and task.done < task.version:
            self._metrics.count_webhook(self._app, "dropped")
            self._log.add("warning", {"message": "webhook dropped", "app": self._app})


def _retry_delay(age: int, attempts: int) -> int:
    """As long again as a message has been failing, with some jitter.

    Its age overstates that if the service was down, and the attempts do if the game kept changing.
    """
    failing_for = min(age, FIRST_RETRY_MILLIS << min(attempts - 1, 20))
    longest = min(max(failing_for, FIRST_RETRY_MILLIS), LONGEST_WAIT_MILLIS)
    return random.randint(longest * 3 // 4, longest)
