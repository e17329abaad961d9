"""A few connections, shared by many threads."""

from collections.abc import Iterable
from contextlib import suppress
from queue import Empty, SimpleQueue
from typing import Generic, TypeVar

T = TypeVar("T")


class Pool(Generic[T]):
    """A thread waits its turn for as long as the store keeps answering.

    A time limit on the wait would turn a burst of requests into an outage. Instead, when one
    connection times out, all who are waiting give up together.
    """

    def __init__(self, connections: Iterable[T]) -> None:
        self._idle: SimpleQueue[T] = SimpleQueue()
        self._stalls = 0
        for connection in connections:
            self._idle.put(connection)

    def take(self) -> T | None:
        """A connection, or none if the store stalled during the wait."""
        stalls = self._stalls
        connection = self._idle.get()
        if stalls == self._stalls:
            return connection
        self._idle.put(connection)
        return None

    def take_idle(self) -> list[T]:
        """Every connection that is not in use."""
        idle = []
        with suppress(Empty):
            while True:
                idle.append(self._idle.get_nowait())
        return idle

    def give_back(self, connection: T) -> None:
        """Return a connection."""
        self._idle.put(connection)

    def note_stall(self) -> None:
        """Say that the store did not answer in time, before giving its connection back."""
        self._stalls += 1
