"""The store's operations, as Redis commands."""

import math
from collections.abc import Sequence
from contextlib import AbstractContextManager
from typing import Any
from urllib.parse import urlsplit

from redis import RedisError, exceptions
from redis.connection import parse_url

from sevens_service.settings import StartupError
from sevens_service.storage.errors import GameDamaged, StoreError, StoreFull, StoreUnavailable
from sevens_service.storage.protocol import Commit, Stored
from sevens_service.storage.redis import scripts
from sevens_service.storage.redis.node import Reply
from sevens_service.storage.redis.router import Call, run
from sevens_service.storage.redis.subscriptions import Subscriptions
from sevens_service.storage.redis.topology import Cluster, Server
from sevens_service.storage.watches import Watch


class RedisStore:
    """Any number of processes may share one. With `replicas`, a write waits for so many."""

    def __init__(self, url: str, replicas: int = 0) -> None:
        self._topology, address = _topology_at(url)
        self.location = f"Redis, at {address}"
        self._replicas = replicas
        self._subscriptions = Subscriptions(self._topology)

    def check(self) -> None:
        [about] = self._topology.first.exchange([("INFO", "cluster")])
        clustered = isinstance(self._topology, Cluster)
        if isinstance(about, bytes) and (b"cluster_enabled:1" in about) != clustered:
            scheme = "redis://, as it is no cluster" if clustered else "redis+cluster://"
            raise StartupError(f"Cannot use {self.location}: the URL must start with {scheme}.")
        try:
            if isinstance(about, exceptions.ConnectionError | exceptions.TimeoutError):
                raise StoreUnavailable(about)
            self.ping()
        except StoreError as error:
            reason = str(error).rstrip(".")
            raise StartupError(f"Cannot reach {self.location}: {reason}.") from None

    def load(self, lookups: Sequence[tuple[str, bytes | None]]) -> list[Stored | StoreError | None]:
        calls = [_load(game_id, digest) for game_id, digest in lookups]
        run(self._topology, calls)
        loaded = [_stored(call.reply) for call in calls]
        if self._replicas:
            # A repeat acknowledges its first copy, which the replicas may never have confirmed.
            for place, stored in enumerate(loaded):
                if isinstance(stored, Stored) and stored.receipt:
                    loaded[place] = self._confirm(calls[place].key) or stored
        return loaded

    def commit(self, commits: Sequence[Commit], ttl: int) -> list[bool | StoreError]:
        # One script takes them all, unless they could be on different shards.
        groups = [[each] for each in commits] if isinstance(self._topology, Cluster) else [commits]
        calls = [_commit(group, self._topology.publish, ttl) for group in groups]
        run(self._topology, calls, self._replicas)
        return [
            _verdict(reply, call.resent)
            for call, group in zip(calls, groups, strict=True)
            for reply in (call.reply if isinstance(call.reply, list) else [call.reply] * len(group))
        ]

    def read_log(self, game_id: str, start: int, count: int) -> list[bytes]:
        _, log, _ = scripts.keys_of(game_id)
        entries: list[bytes] = self._ask(Call(log, ("LRANGE", log, start, start + count - 1)))
        return entries

    def delete(self, game_id: str) -> None:
        keys = scripts.keys_of(game_id)
        command = "EVALSHA", scripts.DELETE, 3, *keys, self._topology.publish
        self._ask(Call(keys[0], command), self._replicas)

    def watch(self, game_id: str) -> AbstractContextManager[Watch]:
        return self._subscriptions.watch(game_id)

    def count(self, counter: str, seconds: int) -> tuple[int, int]:
        key = f"sevens:rate:{seconds}:{counter}".encode()
        value, millis_left = self._ask(Call(key, ("EVALSHA", scripts.COUNT, 1, key, seconds)))
        return value, max(1, math.ceil(millis_left / 1000))

    def ping(self) -> None:
        # Unlike PING, a script on a key fails while Redis loads, or a cluster is down.
        self._ask(_load("ping", b"ping"))

    def close(self) -> None:
        self._subscriptions.close()
        for node in self._topology.nodes():
            node.disconnect()

    def _ask(self, call: Call, replicas: int = 0) -> Any:
        run(self._topology, [call], replicas)
        if isinstance(call.reply, RedisError):
            raise _store_error(call.reply)
        return call.reply

    def _confirm(self, key: bytes) -> StoreError | None:
        call = Call(key, ("EVALSHA", scripts.TOUCH, 1, key))
        run(self._topology, [call], self._replicas)
        return _store_error(call.reply) if isinstance(call.reply, RedisError) else None


def _topology_at(url: str) -> tuple[Server, str]:
    """The servers that a URL names, and the URL without its password or its options."""
    scheme, _, rest = url.partition("://")
    plain_scheme = scheme.lower().removesuffix("+cluster")
    plain_url = f"{plain_scheme}://{rest}"
    try:
        parts, options = urlsplit(plain_url), parse_url(plain_url)
        # An @ past the host means that the password was cut short, and would be shown.
        if rest.count("@") > parts.netloc.count("@") or not (parts.hostname or "path" in options):
            raise ValueError
        if plain_scheme != "unix" and parts.path.strip("/") and "db" not in options:
            raise ValueError
        topology = (Server if scheme.lower() == plain_scheme else Cluster)(options)
    except (ValueError, TypeError, RedisError):
        raise StartupError(
            "The Redis URL must be like redis://:password@host:6379/0, or start with rediss://,"
            " unix:// or redis+cluster://, with known options and a percent-encoded password."
        ) from None
    return topology, f"{scheme}://{parts.netloc.rpartition('@')[2]}{parts.path}"


def _load(game_id: str, digest: bytes | None) -> Call:
    key, _, receipts = scripts.keys_of(game_id)
    if digest is None:
        return Call(key, (b"GET", key))
    return Call(key, (b"EVALSHA", scripts.LOAD, b"2", key, receipts, digest))


def _stored(reply: Reply) -> Stored | StoreError | None:
    if isinstance(reply, RedisError):
        return _store_error(reply)
    state, receipt = reply if isinstance(reply, list) else (reply, None)
    return None if state is None else Stored(state, receipt)


def _commit(commits: Sequence[Commit], publish: bytes, ttl: int) -> Call:
    keys: list[bytes] = []
    arguments: list[bytes | int] = [publish, ttl]
    for game_id, before, state, entries, receipt in commits:
        keys += scripts.keys_of(game_id)
        arguments += 4 + len(entries), before or b"", state, *(receipt or (b"", b"")), *entries
    return Call(keys[0], (b"EVALSHA", scripts.COMMIT, len(keys), *keys, *arguments))


def _verdict(reply: Reply, resent: bool) -> bool | StoreError:
    if reply == 1:
        return True
    error = exceptions.ResponseError(reply.decode()) if isinstance(reply, bytes) else reply or None
    if resent:
        # The first copy may have been applied and then built on. Trying again could double it.
        return StoreUnavailable(error)
    return _store_error(error) if error else False


def _store_error(error: RedisError) -> StoreError:
    if isinstance(error, exceptions.OutOfMemoryError) or "OOM command" in str(error):
        return StoreFull()
    return GameDamaged() if "WRONGTYPE" in str(error) else StoreUnavailable(error)
