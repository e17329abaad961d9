"""What `/metrics` reports. No label holds a game's id, or anything that a caller chooses."""

from collections.abc import Sequence
from functools import cache

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, generate_latest
from prometheus_client.multiprocess import MultiProcessCollector

from sevens_engine.events import Event

_BUCKETS = (0.0005, 0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 1, 5, 35)


class Metrics:
    """One worker's metrics. Workers that share a folder report their sum."""

    def __init__(self, shared_folder: str | None = None) -> None:
        own = self._reported = CollectorRegistry()
        if shared_folder:
            self._reported = CollectorRegistry()
            MultiProcessCollector(self._reported, shared_folder)  # type: ignore[no-untyped-call]

        def counter(name: str, meaning: str, *labels: str) -> Counter:
            return Counter(f"sevens_{name}", meaning, labels, registry=own)

        self.games_started = counter("games_started", "Games created, rematches included.")
        self.commit_conflicts = counter("commit_conflicts", "Writes that lost a race and retried.")
        self.waits = counter("waits", "Long polls, streams and sockets that have been held.")
        self.waiter_count = 0
        self._waiters = Gauge(
            "sevens_waiters",
            "Long polls, streams and sockets being held.",
            registry=own,
            multiprocess_mode="livesum",
        )
        self.webhook_backlog = Gauge(
            "sevens_webhook_backlog",
            "Games with a change that their app has yet to acknowledge.",
            ["app"],
            registry=own,
            multiprocess_mode="mostrecent",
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
        self._seconds("other")  # So that in a shared folder, all the files exist from the start.

    def add_app(self, app: str) -> None:
        """Report an app's webhooks from now on, starting at zero."""
        self.webhook_backlog.labels(app)
        for outcome in ("delivered", "failed"):
            self._webhooks.labels(app, outcome)

    def count_webhook(self, app: str, *, delivered: bool) -> None:
        """Count one attempt at a webhook."""
        self._webhooks.labels(app, "delivered" if delivered else "failed").inc()

    def set_waiters(self, count: int) -> None:
        """Report how many waiters this worker holds."""
        self.waiter_count = count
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

    def report(self) -> bytes:
        """Everything, in Prometheus's text format."""
        return generate_latest(self._reported)
