"""Which server holds a key. For a cluster and for Sentinel, redis-py finds the servers."""

import asyncio
from contextlib import suppress
from typing import Any

from redis import RedisError, exceptions
from redis.asyncio import ConnectionPool, Redis, Sentinel
from redis.asyncio.cluster import ClusterNode, NodesManager
from redis.asyncio.sentinel import MasterNotFoundError
from redis.crc import key_slot

from sevens_service.storage.redis.node import FIXED_OPTIONS, TIMEOUTS, Node
from sevens_service.storage.redis.url import Address, RedisUrl

REFRESH_PAUSE_SECONDS = 0.25
SENTINEL_POLL_SECONDS = 1


class Topology:
    """A single server. The subclasses have several, and find out which one to use."""

    is_sharded = False

    def __init__(self, url: RedisUrl, replicas: int) -> None:
        self.url = url
        self._replicas = replicas
        self._nodes: dict[Address | None, Node] = {}
        self._primary = self.node_at(url.addresses[0] if url.addresses else None)
        self._refreshing: asyncio.Task[None] | None = None
        self._next_refresh = 0.0
        self.failure: RedisError = exceptions.ConnectionError("No server is known for this key")
        """Why the latest search for the servers failed."""

    def node_for(self, key: bytes) -> Node | None:
        """The primary that holds a key, if it is known."""
        return self._primary

    def node_at(self, address: Address | None) -> Node:
        """The server at an address. With none, the one at the URL's Unix socket."""
        if address not in self._nodes:
            where = {"host": address[0], "port": address[1]} if address else {}
            self._nodes[address] = Node(self.url.options | where, self._replicas)
        return self._nodes[address]

    def addresses(self) -> list[Address]:
        """Every address from which the servers can be found."""
        return self.url.addresses

    def refresh(self) -> asyncio.Task[None]:
        """Look for the servers again in the background, unless that is already happening."""
        if not self._refreshing or self._refreshing.done():
            self._refreshing = asyncio.create_task(self._refresh())
        return self._refreshing

    async def close(self) -> None:
        """Close every connection."""
        if self._refreshing:
            self._refreshing.cancel()
            await asyncio.wait([self._refreshing])
        for node in list(self._nodes.values()):
            await node.disconnect()

    async def _refresh(self) -> None:
        loop = asyncio.get_running_loop()
        await asyncio.sleep(self._next_refresh - loop.time())
        try:
            await self._discover()
        except (RedisError, exceptions.RedisClusterException) as error:
            self.failure = exceptions.ConnectionError(error)
        self._next_refresh = loop.time() + REFRESH_PAUSE_SECONDS

    async def _discover(self) -> None:
        """Find the primaries. A single server is where its URL says."""

    def _discovery_options(self) -> dict[str, Any]:
        return TIMEOUTS | self.url.options | FIXED_OPTIONS


class ClusterTopology(Topology):
    """A Redis Cluster. If its seeds are down, any other node that was once seen will do."""

    is_sharded = True

    def __init__(self, url: RedisUrl, replicas: int) -> None:
        super().__init__(url, replicas)
        options = self._discovery_options()
        seeds = [ClusterNode(host, port, **options) for host, port in url.addresses]
        self._cluster = NodesManager(seeds, False, options, dynamic_startup_nodes=False)

    def node_for(self, key: bytes) -> Node | None:
        shard = self._cluster.slots_cache.get(key_slot(key))
        return self.node_at((shard[0].host, int(shard[0].port))) if shard else None

    def addresses(self) -> list[Address]:
        found = [(node.host, int(node.port)) for node in self._cluster.nodes_cache.values()]
        return list(dict.fromkeys(self.url.addresses + found))

    async def close(self) -> None:
        await super().close()
        for nodes in ("nodes_cache", "startup_nodes"):
            with suppress(RedisError):
                await self._cluster.aclose(nodes)

    async def _discover(self) -> None:
        await self._cluster.initialize(additional_startup_nodes_info=self.addresses())


class SentinelTopology(Topology):
    """A primary that a group of sentinels names."""

    def __init__(self, url: RedisUrl, replicas: int) -> None:
        super().__init__(url, replicas)
        self._found: Node | None = None
        self._polling: asyncio.TimerHandle | None = None
        options = self._discovery_options()
        options.update({"db": 0, "username": None, "password": None}, **url.sentinel_login)
        self._sentinel = Sentinel([])
        self._sentinel.sentinels = [
            Redis.from_pool(ConnectionPool(host=host, port=port, **options))
            for host, port in url.addresses
        ]

    def node_for(self, key: bytes) -> Node | None:
        return self._found

    async def close(self) -> None:
        await super().close()
        if self._polling:
            self._polling.cancel()
        for sentinel in self._sentinel.sentinels:
            await sentinel.aclose()

    async def _discover(self) -> None:
        try:
            primary = self.node_at(await self._sentinel.discover_master(self.url.service_name))
        except MasterNotFoundError as error:
            raise exceptions.ConnectionError(self._explain(str(error))) from None
        finally:
            # After a failover the old primary may take writes for some seconds, and lose them.
            if self._polling:
                self._polling.cancel()
            loop = asyncio.get_running_loop()
            self._polling = loop.call_later(SENTINEL_POLL_SECONDS, self.refresh)
        old, self._found = self._found, primary
        if old and old is not primary:
            await old.demote()

    def _explain(self, errors: str) -> str:
        """redis-py's own message spells out each sentinel's client, which is pages long."""
        if "AuthenticationError" in errors:
            return "a sentinel refused the login, so check the URL's sentinel_password"
        if errors.count("ConnectionError") + errors.count("TimeoutError") >= len(self.addresses()):
            return "no sentinel answers"
        return f"no sentinel knows a primary named {self.url.service_name!r} that is up"


def topology_of(url: RedisUrl, replicas: int) -> Topology:
    """The topology that a URL names. Each write is to wait for so many replicas."""
    kinds = {"server": Topology, "cluster": ClusterTopology, "sentinel": SentinelTopology}
    return kinds[url.kind](url, replicas)
