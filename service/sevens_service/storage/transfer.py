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


class Transfer(Protocol):
    """Reads and writes in bulk. Each call raises a `StoreError` if it fails."""

    def games(self) -> AsyncIterator[list[WholeGame]]:
        """Every game that is there throughout, at least once. A damaged one may have no state."""

    def registers(self) -> AsyncIterator[list[Register]]:
        """Every register that is there throughout, at least once."""

    async def queued(self, queue: str, game_ids: Sequence[str]) -> set[str]:
        """Those of these games that have a task in a queue."""

    async def add_receipts(self, receipts: Mapping[str, Receipts]) -> None:
        """Give games, by id, the receipts that they lack. A game that is gone gets none."""

    async def add_to_lists(self, entries: Sequence[tuple[str, str]]) -> None:
        """As `Indexes.add`, for many pairs of a list's name and an entry."""
