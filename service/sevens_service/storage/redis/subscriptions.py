"""Pub/sub: hears of changes made by any process, over one connection to each server.

No change is missed, because a subscriber also gets an empty message when its subscription starts
or is lost.
"""

import asyncio
from collections import Counter
from collections.abc import Callable
from contextlib import suppress

from redis import RedisError, exceptions
from redis.crc import key_slot

from sevens_service.storage.redis.server import RedisServer, pack
from sevens_service.storage.redis.topology import Topology

TICK_SECONDS = 0.5
"""How often a connection is checked, and how soon a lost subscription is made again."""
QUIET_TICKS = 3
"""After this much silence the server is pinged, and after as much again it is given up."""


class Subscriptions:
    """This process's subscribers, by channel. It keeps each subscribed through any failure."""

    def __init__(self, topology: Topology) -> None:
        self.topology = topology
        self._subscribers: dict[bytes, Callable[[bytes], None]] = {}
        self._connections: dict[RedisServer, PubSubConnection] = {}
        self._connection_of: dict[bytes, PubSubConnection] = {}
        self._resubscribing: asyncio.TimerHandle | None = None

    def add(self, channel: bytes, subscriber: Callable[[bytes], None]) -> None:
        """Set a channel's subscriber."""
        self._subscribers[channel] = subscriber
        self._subscribe(channel)

    def remove(self, channel: bytes) -> None:
        """Remove a channel's subscriber."""
        self._subscribers.pop(channel, None)  # A feed may outlast `close`.
        if connection := self._connection_of.pop(channel, None):
            connection.unsubscribe(channel)

    def notify(self, channel: bytes, message: bytes) -> None:
        """Call a channel's subscriber, if it still has one."""
        if subscriber := self._subscribers.get(channel):
            subscriber(message)

    def lose(self, connection: "PubSubConnection", slot: int | None = None) -> None:
        """Note that a connection has lost its subscriptions: all of them, or those in one slot."""
        if slot is None:
            del self._connections[connection.server]
        for channel, its_connection in list(self._connection_of.items()):
            if its_connection is connection and (slot is None or slot == key_slot(channel)):
                del self._connection_of[channel]
                self.notify(channel, b"")
        self._resubscribe_soon()

    async def close(self) -> None:
        """Close every connection."""
        self._subscribers.clear()
        if self._resubscribing:
            self._resubscribing.cancel()
        for connection in list(self._connections.values()):
            connection.task.cancel()
            await asyncio.wait([connection.task])

    def _subscribe(self, channel: bytes) -> None:
        if not (server := self.topology.server_for(channel)):
            return self._resubscribe_soon()
        if server not in self._connections:
            self._connections[server] = PubSubConnection(server, self)
        self._connection_of[channel] = self._connections[server]
        return self._connections[server].subscribe(channel)

    def _resubscribe_soon(self) -> None:
        if not self._resubscribing:
            self.topology.refresh()
            loop = asyncio.get_running_loop()
            self._resubscribing = loop.call_later(TICK_SECONDS, self._resubscribe)

    def _resubscribe(self) -> None:
        self._resubscribing = None
        for channel in self._subscribers.keys() - self._connection_of.keys():
            self._subscribe(channel)


class PubSubConnection:
    """One subscribed connection. It lasts until the connection fails."""

    def __init__(self, server: RedisServer, subscriptions: Subscriptions) -> None:
        self.server = server
        self._subscriptions = subscriptions
        self._connection = server.new_connection()
        self._commands: list[tuple[bytes, ...]] = []
        self._has_commands = asyncio.Event()
        self._unsubscribing: Counter[bytes] = Counter()
        self._quiet_ticks = 0
        self.task = asyncio.create_task(self._run())

    def subscribe(self, channel: bytes) -> None:
        """Subscribe to a channel, soon."""
        self._queue(self._prefix(channel) + b"SUBSCRIBE", channel)

    def unsubscribe(self, channel: bytes) -> None:
        """Unsubscribe from a channel, soon."""
        if prefix := self._prefix(channel):
            self._unsubscribing[channel] += 1
        self._queue(prefix + b"UNSUBSCRIBE", channel)

    def _prefix(self, channel: bytes) -> bytes:
        """On a cluster, a channel with a hash tag is sharded."""
        return b"S" * (self._subscriptions.topology.is_sharded and b"{" in channel)

    def _queue(self, *command: bytes) -> None:
        self._commands.append(command)
        self._has_commands.set()

    async def _run(self) -> None:
        try:
            async with asyncio.TaskGroup() as tasks:
                tasks.create_task(self._check_health())
                await self._connection.connect()
                tasks.create_task(self._send_commands())
                while True:
                    await self._receive()
        except* RedisError:
            self._subscriptions.lose(self)
        finally:
            with suppress(RedisError):
                await self._connection.disconnect(nowait=True)

    async def _check_health(self) -> None:
        demotions = self.server.demotions
        while self._quiet_ticks < 2 * QUIET_TICKS and self.server.demotions == demotions:
            await asyncio.sleep(TICK_SECONDS)
            self._quiet_ticks += 1
            if self._quiet_ticks == QUIET_TICKS:
                self._queue(b"PING")
        raise exceptions.ConnectionError("The server is silent, or is no longer the primary")

    async def _send_commands(self) -> None:
        while await self._has_commands.wait():
            self._has_commands.clear()
            commands, self._commands = self._commands, []
            await self._connection.send_packed_command(pack(commands), check_health=False)

    async def _receive(self) -> None:
        try:
            kind, channel, *payload = await self._connection.read_response()
        except exceptions.MovedError as moved:
            for channel in [c for c in self._unsubscribing if key_slot(c) == moved.slot_id]:
                del self._unsubscribing[channel]
            return self._subscriptions.lose(self, moved.slot_id)
        self._quiet_ticks = 0
        if kind in (b"message", b"smessage"):
            self._subscriptions.notify(channel, payload[0])
        elif kind in (b"subscribe", b"ssubscribe"):
            self._subscriptions.notify(channel, b"")
        elif kind == b"sunsubscribe" and (asked := self._unsubscribing.pop(channel, 0)) != 1:
            if asked:
                self._unsubscribing[channel] = asked - 1
            else:  # Nobody here asked for this, so the slot has gone to another shard.
                self._subscriptions.lose(self, key_slot(channel))
        return None
