"""Games in Redis: one server, or a cluster."""

from sevens_service.store.redis.store import RedisStore

__all__ = ["RedisStore"]
