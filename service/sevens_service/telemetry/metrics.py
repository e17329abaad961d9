"""What `/metrics` reports. No label holds a game's id, or anything that a caller chooses."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, Metric, generate_latest

from sevens_engine.events import Event
from sevens_service.telemetry.totals import TotalsClient, WorkerPipes

_BUCKETS = (0.0005, 0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 1, 5, 35)


class Metrics:
    """One worker's metrics."""

    def __init__(self) -> None:
        own = self._own = CollectorRegistry()
        self._of_store = CollectorRegistry()
        """What every worker measures alike, so that it is not added up."""
        self._totals: TotalsClient | None = None

        def counter(name: str, meaning: str, *labels: str) -> Counter:
            return Counter(f"sevens_{name}", meaning, labels, registry=own)

        self.games_started = counter("games_started", "Games created, rematches included.")
        self.commit_conflicts = counter("commit_conflicts", "Writes that lost a race and retried.")
        self.waits = counter("waits", "Long polls, streams and sockets that have been held.")
        self._waiters = Gauge(
            "sevens_waiters", "Long polls, streams and sockets being held.", registry=own
        )
        self.webhook_backlog = Gauge(
            "sevens_webhook_backlog",
            "Games with a change that their app has yet to acknowledge.",
            ["app"],
            registry=self._of_store,
        )
        self.archive_backlog = Gauge(
            "sevens_archive_backlog",
            "Finished games that are not yet in the archive.",
            registry=self._of_store,
        )
        self._webhooks = counter("webhooks", "Webhooks sent.", "app", "outcome")
        self._games_finished = counter("games_finished", "Games played to their end.")
        self._moves = counter("moves", "Moves stored, passes and bots' moves included.")
        requests = counter("requests", "Requests answered.", "route", "status")
        seconds = Histogram(
            "sevens_request_duration_seconds",
            "Time to answer, waiting included.",
            ["route"],
            registry=own,
            buckets=_BUCKETS,
        )
        # Finding a labelled child costs more than counting on it.
        self._requests = cache(requests.labels)
        self._seconds = cache(seconds.labels)

    def share(self, pipes: WorkerPipes) -> None:
        """From now on, report the sum over all the main process's workers."""
        self._totals = TotalsClient(pipes, self._own)

    def add_app(self, app: str) -> None:
        """Report an app's webhooks from now on, starting at zero."""
        self.webhook_backlog.labels(app)
        for outcome in ("delivered", "failed", "dropped"):
            self._webhooks.labels(app, outcome)

    def count_webhook(self, app: str, outcome: str) -> None:
        """Count an attempt at a webhook, or one that is given up."""
        self._webhooks.labels(app, outcome).inc()

    def set_waiters(self, count: int) -> None:
        """Report how many waiters this worker holds."""
        self._waiters.set(count)

    def count_request(self, route: str, status: int, seconds: float) -> None:
        """Count an answer."""
        self._requests(route, status).inc()
        self._seconds(route).observe(seconds)

    def count_events(self, stored: Sequence[Event]) -> None:
        """Count the moves and the endings among events that are safely stored."""
        kinds = [event.type for event in stored]
        self._moves.inc(kinds.count("played") + kinds.count("passed"))
        if finished := kinds.count("game_ended"):
            self._games_finished.inc(finished)

    async def report(self) -> bytes:
        """Everything, in Prometheus's text format."""
        counted = await self._totals.total() if self._totals else self._own.collect()
        return generate_latest(_Collected([*counted, *self._of_store.collect()]))


@dataclass
class _Collected:
    """A Prometheus collector of metrics that have been collected already."""

    metrics: list[Metric]

    def collect(self) -> list[Metric]:
        return self.metrics
