"""Games in Redis or Valkey: on one server, on a primary that Sentinel names, or on a cluster."""

from sevens_service.storage.redis.store import RedisStore

__all__ = ["RedisStore"]
