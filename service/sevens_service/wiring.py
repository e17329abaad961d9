"""The parts of one worker, put together in one place."""

from dataclasses import dataclass
from typing import Self

from sevens_service.lobby import Lobby
from sevens_service.logs import Log
from sevens_service.metrics import Metrics
from sevens_service.settings import Settings
from sevens_service.store import open_store
from sevens_service.transact import Games
from sevens_service.waiting import WaitingRoom


@dataclass(frozen=True, slots=True)
class Service:
    """All that a route can use."""

    settings: Settings
    log: Log
    metrics: Metrics
    games: Games
    lobby: Lobby
    waiting_room: WaitingRoom

    @classmethod
    def open(cls, settings: Settings, metrics_folder: str | None = None) -> Self:
        """Open the store that the settings name, and build the rest on it."""
        metrics = Metrics(metrics_folder)
        games = Games(open_store(settings), settings.game_ttl, metrics)
        lobby = Lobby(games, settings.rate_limit)
        waiting_room = WaitingRoom(games, settings.max_waiters, metrics)
        return cls(settings, Log(settings.log_level), metrics, games, lobby, waiting_room)
