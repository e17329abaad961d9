"""Which server holds a key: the only one, a cluster's shard, or the one that Sentinel names."""

import asyncio
import itertools
import random
import re
from collections.abc import Sequence
from typing import Any

from redis import RedisError, exceptions
from redis.asyncio import ConnectionPool, Redis
from redis.crc import REDIS_CLUSTER_HASH_SLOTS, key_slot

from sevens_service.storage.redis.server import FIXED_OPTIONS, TIMEOUTS, RedisServer
from sevens_service.storage.redis.url import Address, RedisUrl

REFRESH_PAUSE_SECONDS = 0.25


class Topology:
    """A single server. The subclasses have several, and find out which one to use."""

    is_sharded = False
    publish = b"PUBLISH"
    """The command that announces a commit."""
    poll_seconds: float | None = None
    """How often the servers are looked for when nothing has failed."""

    def __init__(self, url: RedisUrl, replicas: int | None) -> None:
        self.url = url
        self.replicas = replicas
        self.addresses = url.addresses
        """Every address from which the servers can be found."""
        self.failure: RedisError = exceptions.ConnectionError("No server is known for this key")
        """Why the latest search for the servers failed."""
        self._servers: dict[Address | None, RedisServer] = {}
        self._primary: RedisServer | None = None
        self._refreshing: asyncio.Task[None] | None = None
        self._polling: asyncio.TimerHandle | None = None
        self._next_refresh = 0.0
        if url.kind == "server":
            self._primary = self.server_at(url.addresses[0] if url.addresses else None)

    def server_for(self, key: bytes) -> RedisServer | None:
        """The primary that holds a key, if it is known."""
        return self._primary

    def server_at(self, address: Address | None) -> RedisServer:
        """The server at an address. With none, the one at the URL's Unix socket."""
        if address not in self._servers:
            options = self.url.options | (
                {"host": address[0], "port": address[1]} if address else {}
            )
            self._servers[address] = RedisServer(options, self.replicas, self._is_primary)
        return self._servers[address]

    def shards(self) -> Sequence[str]:
        """As `Store.shards`."""
        return [""]

    def shard_of(self, key: bytes) -> str:
        """The name of the shard that holds a key."""
        return ""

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
        if self._polling:
            self._polling.cancel()
        for server in list(self._servers.values()):
            await server.disconnect()

    async def _refresh(self) -> None:
        loop = asyncio.get_running_loop()
        if self._polling:
            self._polling.cancel()
        await asyncio.sleep(self._next_refresh - loop.time())
        try:
            await self._discover()
        except RedisError as error:
            self.failure = error
        self._next_refresh = loop.time() + REFRESH_PAUSE_SECONDS
        if self.poll_seconds:
            self._polling = loop.call_later(self.poll_seconds, self.refresh)

    async def _discover(self) -> None:
        """Find the primaries. A single server is where its URL says."""

    async def _is_primary(self, server: RedisServer) -> bool:
        """Whether a server that has lost a replica is still the primary.

        In Redis's own failovers, the old primary stops taking writes first.
        """
        return True


class ClusterTopology(Topology):
    """A Redis Cluster. If its seeds are down, any other node that was once seen will do."""

    is_sharded = True
    publish = b"SPUBLISH"  # It keeps a message within its game's shard.
    poll_seconds = 5  # To learn of a new replica before it is the only node left.

    def __init__(self, url: RedisUrl, replicas: int | None) -> None:
        super().__init__(url, replicas)
        self._slots: list[RedisServer | None] = [None] * REDIS_CLUSTER_HASH_SLOTS
        self._names: dict[RedisServer | None, str] = {}

    def server_for(self, key: bytes) -> RedisServer | None:
        return self._slots[key_slot(key)]

    def shards(self) -> Sequence[str]:
        return [*self._names.values()] or ["0"]

    def shard_of(self, key: bytes) -> str:
        return self._names.get(self.server_for(key), "0")

    async def _discover(self) -> None:
        # In a random order, so that a node with an old view is not the only one ever asked.
        errors = []
        for address in random.sample(self.addresses, len(self.addresses)):
            server = self.server_at(address)
            slots, nodes = await server.commands.submit(
                [("CLUSTER", "SLOTS"), ("CLUSTER", "NODES")]
            )
            if slots and isinstance(slots, list):
                self._learn(address[0], slots, nodes if isinstance(nodes, bytes) else b"")
                if server not in self._names:
                    await server.disconnect()
                return
            errors.append(slots or exceptions.ClusterDownError("no node has a slot"))
        # A node's refusal says more than another's silence.
        raise min(errors, key=lambda error: type(error) is exceptions.ConnectionError)

    def _learn(self, own_host: str, slot_ranges: list[Any], nodes: bytes) -> None:
        """Take in a node's replies. It leaves out a host that is the same as its own."""
        slots: list[RedisServer | None] = [None] * REDIS_CLUSTER_HASH_SLOTS
        found: list[Address] = []
        for first, last, *members in slot_ranges:
            shard = [((host or b"").decode() or own_host, port) for host, port, *_ in members]
            slots[first : last + 1] = [self.server_at(shard[0])] * (last + 1 - first)
            found += shard
        # CLUSTER SLOTS leaves out a replica until it has reported some of its primary's writes.
        listed = re.findall(r"^\w+ (\S+):(\d+)@", nodes.decode(), re.MULTILINE)
        found += [(host, int(port)) for host, port in listed]
        self.addresses = [*dict.fromkeys(self.url.addresses + found)]
        if slots != self._slots:
            self._slots, self._names = slots, _name_shards(slots)


def _name_shards(slots: list[RedisServer | None]) -> dict[RedisServer | None, str]:
    """For each primary, the lowest number whose slot it has."""
    names: dict[RedisServer | None, str] = {}
    primaries, numbers = set(slots) - {None}, map(str, itertools.count())
    while len(names) < len(primaries):
        if server := slots[key_slot((name := next(numbers)).encode())]:
            names.setdefault(server, name)
    return names


class SentinelTopology(Topology):
    """A primary that a group of sentinels names.

    In a failover, Sentinel promotes a replica while the old primary still takes writes.
    """

    poll_seconds = 1

    def __init__(self, url: RedisUrl, replicas: int | None) -> None:
        super().__init__(url, replicas)
        options: dict[str, Any] = TIMEOUTS | url.options | FIXED_OPTIONS
        options.update({"db": 0, "username": None, "password": None}, **url.sentinel_login)
        self._sentinels = [
            Redis.from_pool(ConnectionPool(host=host, port=port, **options))
            for host, port in url.addresses
        ]

    async def close(self) -> None:
        await super().close()
        for sentinel in self._sentinels:
            await sentinel.aclose()

    async def _discover(self) -> None:
        reports = await self._reports()
        if not (named := [report for report in reports if not report["is_sdown"]]):
            raise exceptions.ConnectionError(
                f"no sentinel knows a primary named {self.url.service_name!r} that is up"
            )
        # The sentinel that leads a failover names the old primary until the end of it.
        old, self._primary = self._primary, self._server_in(min(named, key=_is_failing_over))
        if old and old is not self._primary:
            await old.demote()

    async def _is_primary(self, server: RedisServer) -> bool:
        try:
            reports = await self._reports()
        except RedisError:
            return True
        about_it = [report for report in reports if self._server_in(report) is server]
        return not reports or (bool(about_it) and not any(map(_is_failing_over, about_it)))

    async def _reports(self) -> list[dict[str, Any]]:
        """What the sentinels with the latest configuration say of the primary."""
        asked = (sentinel.sentinel_masters() for sentinel in self._sentinels)
        replies = await asyncio.gather(*asked, return_exceptions=True)
        if not (answers := [reply for reply in replies if isinstance(reply, dict)]):
            is_refused = any(isinstance(each, exceptions.AuthenticationError) for each in replies)
            raise exceptions.ConnectionError(
                "a sentinel refused the login, so check the URL's sentinel_password"
                if is_refused
                else "no sentinel answers"
            )
        reports = [each[self.url.service_name] for each in answers if self.url.service_name in each]
        latest = max((int(report["config-epoch"]) for report in reports), default=0)
        return [report for report in reports if int(report["config-epoch"]) == latest]

    def _server_in(self, report: dict[str, Any]) -> RedisServer:
        return self.server_at((report["ip"], int(report["port"])))


def _is_failing_over(report: dict[str, Any]) -> bool:
    return "failover_in_progress" in report["flags"]


def topology_of(url: RedisUrl, replicas: int | None) -> Topology:
    """The topology that a URL names. `replicas` is as for `RedisServer`."""
    kinds = {"server": Topology, "cluster": ClusterTopology, "sentinel": SentinelTopology}
    return kinds[url.kind](url, replicas)
