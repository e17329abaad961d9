"""What a store keeps beside its games: task queues, sorted lists and registers.

None can share a game's transaction on a cluster. So an entry is written before its game is
committed, and checked against the game when it is read: it may be needless, but is never missing.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Protocol, TypeAlias

from sevens_engine.events import Millis

Watcher: TypeAlias = Callable[[str | None, Millis], None]
"""Called with a queue and when a task in it is due, or with None and 0 to look at every queue."""


@dataclass(slots=True)
class Task:
    """A game's entry in a queue. A queue has at most one for each game."""

    queue: str
    game_id: str
    version: int = 0
    """The highest version that it was enqueued for. That commit may be yet to come."""
    enqueued_at: Millis = 0
    notes: str = ""
    """Every word that it was enqueued with, separated by spaces."""
    serial: str = ""
    """Changes each time that it is enqueued."""
    done: int = -1
    """For its handler: the version that it has been done for."""
    attempts: int = 0
    """For its handler: how often in a row it has failed."""


class Indexes(Protocol):
    """Each call raises a `StoreError` if it fails."""

    async def enqueue(
        self, queue: str, game_id: str, due: Millis, version: int, now: Millis, notes: Sequence[str]
    ) -> None:
        """Make sure that a game's task is due no later than this, or than the end of its lease."""

    async def claim(self, queue: str, now: Millis, until: Millis, limit: int) -> list[Task]:
        """Lease up to `limit` of the tasks that are due. At `until` they are due again."""

    async def finish(self, task: Task, due: Millis | None, now: Millis) -> None:
        """End a lease, and make the task due again or remove it. If re-enqueued, it is due now."""

    async def next_due(self, queue: str) -> Millis | None:
        """When a queue's earliest task is due, leased or not. None if it has none.

        While a part of the queue cannot be read, that is no later than a second from now.
        """

    def watch(self, watcher: Watcher) -> None:
        """Set this process's one watcher, so that it can sleep until `next_due`.

        It hears when any process makes a task due earlier than the rest of its queue, and perhaps
        of other tasks. It gets None once it is active, and whenever it may have missed one.
        """

    async def queue_size(self, queue: str) -> int:
        """How many tasks a queue holds."""

    async def add(self, list_name: str, entry: str) -> None:
        """Put an entry in a sorted list."""

    async def remove(self, list_name: str, entry: str) -> None:
        """Take an entry out of a sorted list, if it is there."""

    async def page(self, list_name: str, before: str | None, count: int) -> list[str]:
        """The `count` highest entries of a list that are below `before`, highest first."""

    async def read(self, register: str) -> str:
        """A register's value."""

    async def swap(self, register: str, old: str, new: str, seconds: int) -> str:
        """Compare-and-set a register, which is "" until it is set. Returns its value afterwards.

        It then lasts for so many seconds. It fails whenever the store refuses moves.
        """
