"""Games in Redis: one server, or a cluster."""

from sevens_service.storage.redis.store import RedisStore

__all__ = ["RedisStore"]
