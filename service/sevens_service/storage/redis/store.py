"""The store's operations, as Redis commands."""

import asyncio
import math
from collections.abc import Sequence

from redis import RedisError

from sevens_service.storage.errors import Conflict, StoreError
from sevens_service.storage.protocol import Commit, Stored, Subscriber
from sevens_service.storage.redis import scripts, startup
from sevens_service.storage.redis.calls import Call, ask, script_call, send, store_error
from sevens_service.storage.redis.commits import Committer, announce_migrated, read_message
from sevens_service.storage.redis.indexes import RedisIndexes
from sevens_service.storage.redis.server import Reply
from sevens_service.storage.redis.subscriptions import Subscriptions
from sevens_service.storage.redis.topology import topology_of
from sevens_service.storage.redis.transfer import RedisTransfer
from sevens_service.storage.redis.url import read_url, with_addresses


class RedisStore:
    """A `Store` that any number of processes may share.

    A write waits for `replicas` replicas, or with None, for those that are linked.
    """

    def __init__(
        self, url: str, replicas: int | None = None, *, allow_data_loss: bool = False
    ) -> None:
        self._url = url
        self._allow_data_loss = allow_data_loss
        self._topology = topology_of(read_url(url), replicas)
        self._committer = Committer(self._topology)
        self._subscriptions = Subscriptions(self._topology)
        self.location = f"Redis, at {self._topology.url.shown}"
        self.indexes = RedisIndexes(self._topology, self._subscriptions)
        self.transfer = RedisTransfer(self._topology)

    def url_of_all_nodes(self) -> str:
        """The URL, with every node found so far as a seed, if it is a cluster's."""
        if not self._topology.is_sharded:
            return self._url
        return with_addresses(self._url, self._topology.addresses)

    def shards(self) -> Sequence[str]:
        return self._topology.shards()

    def shard_of(self, game_id: str) -> str:
        return self._topology.shard_of(scripts.state_key(game_id))

    async def check(self) -> list[str]:
        return await startup.check(self._topology, self.location, self._allow_data_loss)

    async def load(
        self, lookups: Sequence[tuple[str, bytes | None]]
    ) -> Sequence[Stored | StoreError | None]:
        calls = [_load(game_id, digest) for game_id, digest in lookups]
        await send(self._topology, calls)
        loaded = [_stored(call.reply) for call in calls]
        # A repeat acknowledges its first copy, which the replicas may never have confirmed.
        touches = {
            place: script_call(scripts.TOUCH, [calls[place].key])
            for place, stored in enumerate(loaded)
            if isinstance(stored, Stored) and stored.receipt
        }
        if touches and self._topology.replicas != 0:
            await send(self._topology, [*touches.values()], writes=True)
            for place, touch in touches.items():
                if isinstance(touch.reply, RedisError):
                    loaded[place] = store_error(touch.reply)
        return loaded

    async def commit(self, commits: Sequence[Commit]) -> Sequence[StoreError | None]:
        return await self._committer.commit(commits)

    async def read_log(self, game_id: str, start: int, count: int) -> list[bytes]:
        _, log, _ = scripts.keys_of(game_id)
        [entries] = await ask(self._topology, script_call(scripts.READ_LOG, [log], start, count))
        return list(entries)

    async def delete(self, game_id: str, state: bytes = b"") -> None:
        [reply] = await ask(self._topology, call := self._delete(game_id, state), writes=True)
        if reply == b"conflict":
            raise Conflict
        await announce_migrated(self._topology, [call])

    def subscribe(self, game_id: str, subscriber: Subscriber) -> None:
        database = self._topology.url.database
        self._subscriptions.add(
            scripts.state_key(game_id), lambda message: subscriber(read_message(message, database))
        )

    def unsubscribe(self, game_id: str) -> None:
        self._subscriptions.remove(scripts.state_key(game_id))

    async def count(self, counter: str, seconds: int, amount: int = 1) -> tuple[int, int]:
        key = f"sevens:rate:{seconds}:{counter}".encode()
        call = script_call(scripts.COUNT, [key], seconds, amount)
        [(value, millis_left)] = await ask(self._topology, call)
        return value, max(1, math.ceil(millis_left / 1000))

    async def ping(self) -> None:
        async def ping_shard(shard: str) -> Reply:
            # A delete is refused by a replica and by a failing disk, but not by a full Redis.
            await send(self._topology, [call := self._delete(shard or "ping")])
            return call.reply

        for ping in asyncio.as_completed([ping_shard(shard) for shard in self.shards()]):
            if not isinstance(reply := await ping, RedisError):
                return
        raise store_error(reply)

    async def close(self) -> None:
        await self._subscriptions.close()
        await self._topology.close()

    def _delete(self, game_id: str, state: bytes = b"") -> Call:
        return script_call(scripts.DELETE, scripts.keys_of(game_id), self._topology.publish, state)


def _load(game_id: str, digest: bytes | None) -> Call:
    key, _, receipts = scripts.keys_of(game_id)
    if digest is None:
        return Call(key, (b"GET", key))
    return script_call(scripts.LOAD, (key, receipts), digest)


def _stored(reply: Reply) -> Stored | StoreError | None:
    if isinstance(reply, RedisError):
        return store_error(reply)
    state, receipt = reply if isinstance(reply, list) else (reply, None)
    return None if state is None else Stored(state, receipt)
