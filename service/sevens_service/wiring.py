"""The composition root: builds the parts of one worker, and connects them."""

from sevens_service.background import Background, Outbox
from sevens_service.background.archiving import Archiving
from sevens_service.background.departures import Departures
from sevens_service.background.queue_worker import Queue, QueueWorker
from sevens_service.background.webhooks import Webhooks
from sevens_service.clock import Clock, system_clock
from sevens_service.concurrency import wait_for
from sevens_service.games.batches import Batches
from sevens_service.games.handler import Handler
from sevens_service.games.indexing import Indexer
from sevens_service.games.outages import Outages
from sevens_service.games.presence import Presence
from sevens_service.games.records import Records
from sevens_service.games.repository import Repository
from sevens_service.history.erasure import Erasure
from sevens_service.history.opening import open_archive
from sevens_service.live.feed import FeedSources
from sevens_service.live.waiters import Waiters
from sevens_service.lobby.bulk import BulkCreation
from sevens_service.lobby.creation import Creation
from sevens_service.lobby.forks import Forks
from sevens_service.lobby.listing import Listing
from sevens_service.lobby.quick_match import QuickMatch
from sevens_service.lobby.rematches import Rematches
from sevens_service.scheduling import Scheduler
from sevens_service.settings import Settings
from sevens_service.storage import open_store
from sevens_service.telemetry.logs import Log
from sevens_service.telemetry.metrics import Metrics


class Service:
    """Everything that the routes use, on the store that the settings name. One for each process."""

    def __init__(self, settings: Settings, *, clock: Clock = system_clock) -> None:
        self.settings = settings
        self.log = log = Log(settings.log_level)
        self.metrics = metrics = Metrics()
        self.scheduler = scheduler = Scheduler()
        self.store = store = open_store(settings)
        self.archive = archive = open_archive(settings)
        indexes, ttl = store.indexes, settings.game_ttl
        app_names = [app.name for app in settings.apps]

        self.outages = outages = Outages(store, clock)
        indexer = Indexer(indexes, settings.apps, clock, has_archive=bool(archive))
        presence = Presence(indexes, clock)
        self.repository = repository = Repository(
            store, indexer, outages, presence, scheduler, metrics, ttl
        )
        self.handler = handler = Handler(repository, outages, presence, scheduler, clock)
        self.batches = Batches(handler, repository, scheduler, settings.timeouts.batch_cpu)
        self.records = Records(repository, scheduler)

        self.creation = creation = Creation(handler, repository, store, settings.rate_limit, clock)
        self.bulk_creation = BulkCreation(creation, handler, self.batches, repository, scheduler)
        self.rematches = Rematches(handler, repository, creation, app_names)
        self.forks = Forks(repository, creation, scheduler)
        self.listing = Listing(repository, indexes)
        self.quick_match = QuickMatch(handler, repository, creation, indexes, ttl)
        self.erasure = Erasure(self.batches, indexes, archive, clock)

        sources = FeedSources(handler, repository, scheduler, clock)
        self.waiters = Waiters(store, sources, presence, settings, metrics)

        def new_worker(queue: Queue) -> QueueWorker:
            return QueueWorker(queue, handler, indexes, scheduler, clock, log)

        outboxes: list[Outbox] = [
            Webhooks(app, settings, repository, indexes, clock, metrics, log)
            for app in settings.apps
            if app.webhook_url
        ]
        if archive:
            outboxes.append(
                Archiving(archive, repository, self.records, indexes, clock, metrics, log)
            )
        departures = Departures(presence, self.batches, outages, indexes, clock)
        self.background = Background(
            new_worker, outages, departures, indexes, clock, app_names, outboxes
        )

    def close(self) -> None:
        """Release the waiters, and stop everything else. For a mounted application."""
        self.waiters.close()
        wait_for(self.background.close())
        wait_for(self.store.close())
        self.log.close()
