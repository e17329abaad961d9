"""Where games are kept. A store handles bytes, and knows nothing of the game."""

from sevens_service.settings import Settings
from sevens_service.storage.errors import (
    GameDamaged,
    GameTooNew,
    StoreError,
    StoreFull,
    StoreUnavailable,
)
from sevens_service.storage.protocol import Commit, Store, Stored
from sevens_service.storage.redis import RedisStore
from sevens_service.storage.sqlite import SqliteStore
from sevens_service.storage.watches import Watch

__all__ = [
    "Commit",
    "GameDamaged",
    "GameTooNew",
    "Store",
    "StoreError",
    "StoreFull",
    "StoreUnavailable",
    "Stored",
    "Watch",
    "open_store",
]


def open_store(settings: Settings) -> Store:
    """Redis if there is a URL for it, and otherwise SQLite."""
    if settings.redis_url:
        return RedisStore(settings.redis_url, settings.redis_wait_replicas)
    return SqliteStore(settings.data_dir)
