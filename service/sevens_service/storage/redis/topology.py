"""Which server holds a key: the only one, or the primary of the key's slot in a cluster."""

import random
import threading
import time
from collections.abc import Mapping
from typing import Any

from redis.crc import key_slot

from sevens_service.storage.redis.node import Node

SURVEY_PAUSE_SECONDS = 0.25


class Server:
    """A single Redis."""

    publish, subscribe, unsubscribe = b"PUBLISH", b"SUBSCRIBE", b"UNSUBSCRIBE"

    def __init__(self, options: Mapping[str, Any]) -> None:
        self.first = Node(options)

    def node_for(self, key: bytes) -> Node:
        """Where to send a command about this key."""
        return self.first

    def nodes(self) -> list[Node]:
        """Every server known."""
        return [self.first]

    def refresh_slots(self) -> None:
        """Note that a server has failed, or has lost a key to another."""


class Cluster(Server):
    """A Redis Cluster. Its notifications stay within a game's shard."""

    publish, subscribe, unsubscribe = b"SPUBLISH", b"SSUBSCRIBE", b"SUNSUBSCRIBE"

    def __init__(self, options: Mapping[str, Any]) -> None:
        super().__init__(options)
        self._options = options
        self._nodes = {(options.get("host", "localhost"), options.get("port", 6379)): self.first}
        self._primaries: dict[int, Node] = {}
        self._surveying = threading.Lock()

    def node_for(self, key: bytes) -> Node:
        return self._primaries.get(key_slot(key), self.first)

    def nodes(self) -> list[Node]:
        return list(self._nodes.values())

    def node_at(self, host: str, port: int) -> Node:
        """The server at an address that the cluster gave."""
        host = host or self._options.get("host", "localhost")
        if (host, port) not in self._nodes:
            node = Node({**self._options, "host": host, "port": port})
            self._nodes.setdefault((host, port), node)
        return self._nodes[host, port]

    def moved(self, slot: int, host: str, port: int) -> None:
        """Note a slot's new primary. Where one has moved, others may have."""
        self._primaries[slot] = self.node_at(host, port)
        self.refresh_slots()

    def refresh_slots(self) -> None:
        # In the background, so that a frozen server costs a request one time-out and no more.
        if self._surveying.acquire(blocking=False):
            threading.Thread(target=self._survey, name="redis-survey", daemon=True).start()

    def _survey(self) -> None:
        """Ask any server that answers which primary has each slot, and who the replicas are."""
        try:
            nodes = self.nodes()
            random.shuffle(nodes)
            for node in nodes:
                [ranges] = node.exchange([("CLUSTER", "SLOTS")])
                if ranges and isinstance(ranges, list):
                    self._learn(ranges)
                    break
            time.sleep(SURVEY_PAUSE_SECONDS)
        finally:
            self._surveying.release()

    def _learn(self, ranges: list[Any]) -> None:
        for first, last, *servers in ranges:
            shard = [self.node_at((host or b"").decode(), port) for host, port, *_ in servers]
            self._primaries.update(dict.fromkeys(range(first, last + 1), shard[0]))
