"""The composition root: builds the parts of one worker, and connects them."""

from dataclasses import dataclass
from typing import Self

from sevens_service.background import Background
from sevens_service.clock import Clock, system_clock
from sevens_service.concurrency import wait_for
from sevens_service.games.cpu_budget import CpuBudget
from sevens_service.games.hints import Hints
from sevens_service.games.repository import Repository
from sevens_service.live.waiters import Waiters
from sevens_service.lobby.creation import Creation
from sevens_service.lobby.forks import Forks
from sevens_service.lobby.listing import Listing
from sevens_service.lobby.quick_match import QuickMatch
from sevens_service.settings import Settings
from sevens_service.storage import open_store
from sevens_service.telemetry.logs import Log
from sevens_service.telemetry.metrics import Metrics


@dataclass(frozen=True, slots=True)
class Service:
    """Everything that the routes use. Make one for each process, with `Service.open`."""

    settings: Settings
    log: Log
    metrics: Metrics
    games: Repository
    creation: Creation
    waiters: Waiters
    listing: Listing
    quick_match: QuickMatch
    background: Background
    forks: Forks
    hints: Hints
    cpu_budget: CpuBudget

    @classmethod
    def open(cls, settings: Settings, *, clock: Clock = system_clock) -> Self:
        """Open the store that the settings name, and build the rest on it."""
        log, metrics, store = Log(settings.log_level), Metrics(), open_store(settings)
        games = Repository(store, settings, metrics, clock)
        creation = Creation(games, settings.rate_limit, {app.name for app in settings.apps})
        listing = Listing(games, store.indexes)
        cpu_budget = CpuBudget(settings.timeouts, clock)
        return cls(
            settings,
            log,
            metrics,
            games,
            creation,
            Waiters(games, settings, metrics),
            listing,
            QuickMatch(games, creation, listing, store.indexes, settings.game_ttl),
            Background(games, store.indexes, settings, metrics, log),
            Forks(games, creation),
            Hints(cpu_budget),
            cpu_budget,
        )

    def close(self) -> None:
        """Release the waiters, and stop everything else. For a mounted application."""
        self.waiters.close()
        wait_for(self.background.close())
        wait_for(self.games.close())
        self.log.close()

    @property
    def lobby(self) -> Creation:
        """The released name of `creation`."""
        return self.creation

    @property
    def waiting_room(self) -> Waiters:
        """The released name of `waiters`."""
        return self.waiters
