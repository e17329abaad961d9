"""Games in an SQLite file, so that one process can serve with nothing else installed."""

from sevens_service.storage.sqlite.store import SqliteStore

__all__ = ["SqliteStore"]
