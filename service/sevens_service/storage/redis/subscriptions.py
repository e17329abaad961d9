"""Hears of changes made by other processes, over one connection to each server.

A process subscribes only to the games that it has waiters for. No wake-up is lost, because a
game's watches are notified whenever its subscription starts or is lost,
and waiters read again.
"""

import selectors
import socket
import threading
import time
from collections import deque
from contextlib import suppress

from redis import Connection, RedisError, exceptions
from redis.crc import key_slot

from sevens_service.storage.redis.node import Node, pack
from sevens_service.storage.redis.scripts import game_id_in, state_key
from sevens_service.storage.redis.topology import Cluster, Server
from sevens_service.storage.watches import Watch, Watches

QUIET_SECONDS = 1.5
"""After this much silence the server is pinged, and after as much again it is given up."""
RECONNECT_SECONDS = 0.5


class Subscriptions(Watches):
    """Watches that changes from any process notify."""

    def __init__(self, topology: Server) -> None:
        super().__init__()
        self.topology = topology
        self._listeners: dict[Node, Listener] = {}
        self._listener_of: dict[str, Listener] = {}

    def listen(self, game_id: str, watch: Watch) -> None:
        with self.lock:
            if game_id in self._listener_of:
                return
            watch.clear()
            channel = state_key(game_id)
            node = self.topology.node_for(channel)
            if node not in self._listeners:
                self._listeners[node] = Listener(node.new_connection(), self)
            listener = self._listener_of[game_id] = self._listeners[node]
            listener.order(self.topology.subscribe, channel)

    def stop_listening(self, game_id: str) -> None:
        if listener := self._listener_of.pop(game_id, None):
            listener.order(self.topology.unsubscribe, state_key(game_id))

    def lose(self, listener: "Listener", slot: int | None = None) -> None:
        """Forget a listener's subscriptions, or those in one slot. Their waiters make new ones."""
        with self.lock:
            for game_id, its_listener in list(self._listener_of.items()):
                if its_listener is listener and slot in (None, key_slot(state_key(game_id))):
                    del self._listener_of[game_id]
                    self.notify(game_id)

    def close(self) -> None:
        """Stop every listener."""
        with self.lock:
            for listener in self._listeners.values():
                listener.close()


class Listener:
    """The one thread that uses a subscribed connection, which TLS does not let threads share."""

    def __init__(self, connection: Connection, subscriptions: Subscriptions) -> None:
        self._connection = connection
        self._subscriptions = subscriptions
        self._orders: deque[tuple[bytes, bytes]] = deque()
        self._leaving: deque[bytes] = deque()
        self._wakeup_socket, self._wakeup_writer = socket.socketpair()
        self._wakeup_writer.setblocking(False)
        self._closed = False
        threading.Thread(target=self._run, name="redis-listener", daemon=True).start()

    def order(self, verb: bytes, channel: bytes) -> None:
        """Subscribe to a channel, or unsubscribe, soon."""
        self._orders.append((verb, channel))
        with suppress(OSError):  # If the socket is full, a wake-up is already pending.
            self._wakeup_writer.send(b"!")

    def close(self) -> None:
        """End the thread."""
        self._closed = True
        self._wakeup_writer.close()

    def _run(self) -> None:
        # With no connection, there is nothing to do before the next order.
        while self._wakeup_socket.recv(4096):
            started = time.monotonic()
            with suppress(RedisError, OSError):
                self._listen()
            self._connection.disconnect()
            if self._closed:
                break
            self._subscriptions.topology.refresh_slots()
            time.sleep(max(0, started + RECONNECT_SECONDS - time.monotonic()))
            with self._subscriptions.lock:
                self._orders.clear()
                self._leaving.clear()
                self._subscriptions.lose(self)
        self._wakeup_socket.close()

    def _listen(self) -> None:
        connection = self._connection
        connection.connect()
        assert connection._sock is not None
        with selectors.DefaultSelector() as selector:
            selector.register(self._wakeup_socket, selectors.EVENT_READ)
            selector.register(connection._sock, selectors.EVENT_READ)
            heard, pinged = time.monotonic(), False
            while not self._closed:
                self._send_orders()
                while connection.can_read():
                    self._hear()
                    heard, pinged = time.monotonic(), False
                if time.monotonic() > heard + QUIET_SECONDS:
                    if pinged:
                        return
                    connection.send_command("PING")
                    heard, pinged = time.monotonic(), True
                for ready, _ in selector.select(heard + QUIET_SECONDS - time.monotonic()):
                    if ready.fileobj is self._wakeup_socket:
                        self._wakeup_socket.recv(4096)

    def _send_orders(self) -> None:
        orders = [self._orders.popleft() for _ in range(len(self._orders))]
        if orders:
            self._leaving += [channel for verb, channel in orders if verb == b"SUNSUBSCRIBE"]
            self._connection.send_packed_command(pack(orders))

    def _hear(self) -> None:
        subscriptions = self._subscriptions
        try:
            message = self._connection.read_response()
        except exceptions.MovedError as moved:
            if not isinstance(subscriptions.topology, Cluster):
                raise
            subscriptions.topology.moved(moved.slot_id, moved.host, moved.port)
            self._leaving = deque(c for c in self._leaving if key_slot(c) != moved.slot_id)
            subscriptions.lose(self, moved.slot_id)
            return
        match message:
            case [b"message" | b"smessage" | b"subscribe" | b"ssubscribe", channel, _]:
                subscriptions.notify(game_id_in(channel))
            case [b"sunsubscribe", channel, _] if channel in self._leaving:
                self._leaving.remove(channel)
            case [b"sunsubscribe", channel, _]:
                # Nobody here asked for this: the slot has gone to another shard.
                subscriptions.lose(self, key_slot(channel))
