"""The store's operations, as Redis commands."""

import math
from collections.abc import Sequence
from typing import Any

from redis import RedisError

from sevens_service.storage.errors import StoreError
from sevens_service.storage.protocol import Commit, Stored, Subscriber
from sevens_service.storage.redis import scripts, startup
from sevens_service.storage.redis.calls import Call, send, store_error
from sevens_service.storage.redis.changes import decode_change
from sevens_service.storage.redis.commits import Committer
from sevens_service.storage.redis.indexes import RedisIndexes
from sevens_service.storage.redis.node import Reply
from sevens_service.storage.redis.subscriptions import Subscriptions
from sevens_service.storage.redis.topology import topology_of
from sevens_service.storage.redis.url import read_url, with_addresses


class RedisStore:
    """A `Store` that any number of processes may share. A write waits for `replicas` replicas."""

    def __init__(self, url: str, replicas: int = 0) -> None:
        self._url = url
        self._topology = topology_of(read_url(url), replicas)
        self.location = f"Redis, at {self._topology.url.shown}"
        self._replicas = replicas
        # On a cluster, sharded pub/sub keeps a notification within its game's shard.
        self._publish = b"SPUBLISH" if self._topology.is_sharded else b"PUBLISH"
        self._committer = Committer(self._topology, self._publish)
        self._subscriptions = Subscriptions(self._topology)
        self.indexes = RedisIndexes(self._ask_all)

    def url_of_all_nodes(self) -> str:
        """The URL, with every node found so far as a seed, if it is a cluster's."""
        if not self._topology.is_sharded:
            return self._url
        return with_addresses(self._url, self._topology.addresses())

    async def check(self) -> list[str]:
        return await startup.check(self._topology, self.location, self._replicas)

    async def load(
        self, lookups: Sequence[tuple[str, bytes | None]]
    ) -> Sequence[Stored | StoreError | None]:
        calls = [_load(game_id, digest) for game_id, digest in lookups]
        await send(self._topology, calls)
        loaded = [_stored(call.reply) for call in calls]
        if self._replicas:
            # A repeat acknowledges its first copy, which the replicas may never have confirmed.
            touches = {
                place: Call(calls[place].key, (b"EVALSHA", scripts.TOUCH, 1, calls[place].key))
                for place, stored in enumerate(loaded)
                if isinstance(stored, Stored) and stored.receipt
            }
            await send(self._topology, list(touches.values()), writes=True)
            for place, touch in touches.items():
                if isinstance(touch.reply, RedisError):
                    loaded[place] = store_error(touch.reply)
        return loaded

    async def commit(self, commits: Sequence[Commit]) -> Sequence[bool | StoreError]:
        return await self._committer.commit(commits)

    async def read_log(self, game_id: str, start: int, count: int) -> list[bytes]:
        _, log, _ = scripts.keys_of(game_id)
        entries: list[bytes] = await self._ask(Call(log, ("LRANGE", log, start, start + count - 1)))
        return entries

    async def delete(self, game_id: str) -> None:
        await self._ask(self._delete(game_id), writes=True)

    def subscribe(self, game_id: str, subscriber: Subscriber) -> None:
        database = self._topology.url.database
        self._subscriptions.add(
            scripts.state_key(game_id), lambda message: subscriber(decode_change(message, database))
        )

    def unsubscribe(self, game_id: str) -> None:
        self._subscriptions.remove(scripts.state_key(game_id))

    async def count(self, counter: str, seconds: int, amount: int = 1) -> tuple[int, int]:
        key = f"sevens:rate:{seconds}:{counter}".encode()
        value, millis_left = await self._ask(
            Call(key, ("EVALSHA", scripts.COUNT, 1, key, seconds, amount))
        )
        return value, max(1, math.ceil(millis_left / 1000))

    async def ping(self) -> None:
        # A delete is refused by a replica and by a failing disk, but not by a full Redis.
        await self._ask(self._delete("ping"))

    async def close(self) -> None:
        await self._subscriptions.close()
        await self._topology.close()

    async def _ask(self, call: Call, *, writes: bool = False) -> Any:
        [reply] = await self._ask_all([call], writes)
        return reply

    async def _ask_all(self, calls: Sequence[Call], writes: bool) -> list[Any]:
        await send(self._topology, calls, writes=writes)
        for call in calls:
            if isinstance(call.reply, RedisError):
                raise store_error(call.reply)
        return [call.reply for call in calls]

    def _delete(self, game_id: str) -> Call:
        keys = scripts.keys_of(game_id)
        return Call(keys[0], (b"EVALSHA", scripts.DELETE, b"3", *keys, self._publish))


def _load(game_id: str, digest: bytes | None) -> Call:
    key, _, receipts = scripts.keys_of(game_id)
    if digest is None:
        return Call(key, (b"GET", key))
    return Call(key, (b"EVALSHA", scripts.LOAD, b"2", key, receipts, digest))


def _stored(reply: Reply) -> Stored | StoreError | None:
    if isinstance(reply, RedisError):
        return store_error(reply)
    state, receipt = reply if isinstance(reply, list) else (reply, None)
    return None if state is None else Stored(state, receipt)
