"""What export and import need of a store, besides what play does."""

from collections.abc import AsyncIterator, Mapping, Sequence
from typing import NamedTuple, Protocol, TypeAlias

from sevens_engine.events import Millis

Receipts: TypeAlias = list[tuple[bytes, bytes]]
"""Each idempotency key's digest, and what is remembered of its request."""

GAMES_PER_READ = 100
REGISTERS_PER_READ = 1000


class WholeGame(NamedTuple):
    """All that a store keeps under a game's id, as of one instant."""

    id: str
    expires_at: Millis
    state: bytes
    log: list[bytes]
    receipts: Receipts


class Register(NamedTuple):
    """A register, as `Indexes.swap` keeps it."""

    name: str
    value: str
    expires_at: Millis


class NewTask(NamedTuple):
    """A task, as `Indexes.enqueue` takes it."""

    queue: str
    game_id: str
    due: Millis
    version: int = 0
    notes: str = ""


class Transfer(Protocol):
    """Reads and writes in bulk. Each call raises a `StoreError` if it fails."""

    def games(self) -> AsyncIterator[list[WholeGame]]:
        """Every game that is there throughout, at least once. A damaged one may have no state."""

    def registers(self) -> AsyncIterator[list[Register]]:
        """Every register that is there throughout, at least once."""

    async def queued(self, queue: str, game_ids: Sequence[str]) -> set[str]:
        """Those of these games that have a task in a queue."""

    async def states(self, game_ids: Sequence[str]) -> dict[str, bytes]:
        """The state of each of these games that is there. A damaged one's may be empty."""

    async def put(
        self, games: Sequence[WholeGame], before: Mapping[str, bytes], now: Millis
    ) -> set[str]:
        """Write each game whole, by a compare-and-set. Returns the ids of those that conflict.

        `before` has the states to replace, and the other games are new. The time that each has left
        is counted from `now`. Raises `StoreFull` if the store is nearly full.
        """

    async def add_to_lists(self, entries: Sequence[tuple[str, str]]) -> None:
        """As `Indexes.add`, for many pairs of a list's name and an entry."""

    async def enqueue(self, tasks: Sequence[NewTask], now: Millis) -> None:
        """As `Indexes.enqueue`, for many tasks."""
