"""Webhooks, as Standard Webhooks 1.0 describes them: tells an app of its games' changes."""

import hmac
import random
from base64 import b64encode

import aiohttp
import msgspec

from sevens_engine.events import Millis, to_the_millisecond
from sevens_service.apps import App
from sevens_service.background.queue_worker import Queue
from sevens_service.clock import Clock
from sevens_service.games import tokens
from sevens_service.games.game import Game
from sevens_service.games.indexing import webhook_queue
from sevens_service.storage import Indexes, Task
from sevens_service.telemetry.logs import Log
from sevens_service.telemetry.metrics import Metrics

FIRST_RETRY_MILLIS = 2000
LONGEST_RETRY_MILLIS = 3_600_000


class Webhooks:
    """Sends one app the latest version of each game that has changed, at least once."""

    def __init__(
        self, app: App, clock: Clock, indexes: Indexes, timeout: float, metrics: Metrics, log: Log
    ) -> None:
        self.queue = Queue(webhook_queue(app.name), timeout + 3, self._deliver)
        self._app = app
        self._clock = clock
        self._indexes = indexes
        self._timeout = timeout
        self._metrics = metrics
        self._log = log
        self._session: aiohttp.ClientSession | None = None
        metrics.add_app(app.name)

    async def _deliver(self, task: Task, game: Game | None) -> Millis | None:
        if not game or game.version == task.done:
            return None
        failure = await self._send(game)
        self._metrics.count_webhook(self._app.name, delivered=not failure)
        if not failure:
            task.done, task.attempts = game.version, 0
            return None
        task.attempts += 1
        entry = {"message": "webhook failed", "app": self._app.name, "error": failure}
        self._log.add("warning", entry | {"attempts": task.attempts})
        longest = min(FIRST_RETRY_MILLIS << min(task.attempts - 1, 20), LONGEST_RETRY_MILLIS)
        now = self._clock()
        retry_at = now + random.randint(longest * 3 // 4, longest)
        return min(retry_at, game.expires_at) if game.expires_at > now else retry_at

    async def report_backlog(self) -> None:
        """Bring the metric of undelivered webhooks up to date."""
        size = await self._indexes.queue_size(self.queue.name)
        self._metrics.webhook_backlog.labels(self._app.name).set(size)

    async def close(self) -> None:
        """Close the connections to the receiver."""
        if self._session:
            await self._session.close()

    async def _send(self, game: Game) -> str | None:
        """Returns why it failed, if it did, without the address, which may hold a secret."""
        changed_at = to_the_millisecond(game.changed_at)
        message = {"type": "game.changed", "timestamp": changed_at, "data": game.app_view()}
        body = msgspec.json.encode(message)
        message_id = f"msg_{tokens.derive(game.secret, f'webhook:{game.version}').hex()}"
        self._session = self._session or aiohttp.ClientSession(
            cookie_jar=aiohttp.DummyCookieJar(),
            timeout=aiohttp.ClientTimeout(self._timeout, ceil_threshold=self._timeout + 1),
        )
        try:
            async with self._session.post(
                self._app.webhook_url or "",
                data=body,
                headers=self._headers(message_id, body),
                allow_redirects=False,
            ) as response:
                return None if 200 <= response.status < 300 else f"HTTP {response.status}"
        except TimeoutError:
            return f"no answer in {self._timeout:g} s"
        except (aiohttp.ClientError, OSError, ValueError) as error:
            return type(error).__name__

    def _headers(self, message_id: str, body: bytes) -> dict[str, str]:
        timestamp = str(self._clock() // 1000)
        signed = f"{message_id}.{timestamp}.".encode() + body
        digests = (hmac.digest(secret, signed, "sha256") for secret in self._app.webhook_secrets)
        return {
            "Content-Type": "application/json",
            "User-Agent": "sevens",
            "webhook-id": message_id,
            "webhook-timestamp": timestamp,
            "webhook-signature": " ".join(f"v1,{b64encode(each).decode()}" for each in digests),
        }
