"""Where games are kept. A store handles bytes, and knows nothing of the game."""

import asyncio
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from typing import NamedTuple

from sevens_service.settings import Settings
from sevens_service.storage.errors import (
    Conflict,
    GameDamaged,
    GameTooNew,
    StoreError,
    StoreFull,
    StoreUnavailable,
)
from sevens_service.storage.indexes import Indexes, Task
from sevens_service.storage.protocol import TAG_BYTES, Change, Commit, Store, Stored
from sevens_service.storage.redis import RedisStore
from sevens_service.storage.sqlite import SqliteStore

__all__ = [
    "TAG_BYTES",
    "Change",
    "Commit",
    "Conflict",
    "GameDamaged",
    "GameTooNew",
    "Indexes",
    "Store",
    "StoreError",
    "StoreFull",
    "StoreUnavailable",
    "Stored",
    "Task",
    "check_store",
    "open_store",
]


class CheckedStore(NamedTuple):
    """What the check at start found."""

    settings: Settings
    """For the workers. A cluster's URL names all its nodes, so any one of them may then fail."""
    location: str
    warnings: list[str]


def open_store(settings: Settings) -> Store:
    """Redis if there is a URL for it, and otherwise SQLite."""
    if settings.redis_url:
        return RedisStore(
            settings.redis_url,
            settings.redis_wait_replicas,
            allow_data_loss=settings.allow_data_loss,
        )
    return SqliteStore(settings.data_dir)


def check_store(settings: Settings) -> CheckedStore:
    """Try the store that the settings name. Raises `StartupError` if it cannot be used."""

    async def check() -> CheckedStore:
        store = open_store(settings)
        try:
            warnings = await store.check()
            url = store.url_of_all_nodes() if isinstance(store, RedisStore) else None
        finally:
            await store.close()
        return CheckedStore(replace(settings, redis_url=url), store.location, warnings)

    # On a thread of its own, since the caller's may be running an event loop.
    with ThreadPoolExecutor(1) as thread:
        return thread.submit(asyncio.run, check()).result()
