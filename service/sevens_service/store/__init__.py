"""Where games are kept. A store knows bytes, not games."""

from sevens_service.settings import Settings
from sevens_service.store.protocol import Commit, Store, Stored
from sevens_service.store.redis import RedisStore
from sevens_service.store.sqlite import SqliteStore
from sevens_service.store.watches import Watch

__all__ = ["Commit", "Store", "Stored", "Watch", "open_store"]


def open_store(settings: Settings) -> Store:
    """Redis if there is a URL for it, and otherwise SQLite."""
    if settings.redis_url:
        return RedisStore(settings.redis_url, settings.redis_wait_replicas)
    return SqliteStore(settings.data_dir)
