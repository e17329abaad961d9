"""What the service needs of a store."""

from collections.abc import Callable, Sequence
from typing import NamedTuple, Protocol, TypeAlias

from msgspec import Struct

from sevens_service.storage.errors import StoreError
from sevens_service.storage.indexes import Indexes
from sevens_service.storage.transfer import Transfer

TAG_BYTES = 24
"""A state's tag is its first bytes, which differ from those of every other commit."""


class Change(Struct, frozen=True):
    """One commit, as a subscriber hears of it."""

    state: bytes
    entries: Sequence[bytes]
    """All that it appended to the log."""


Subscriber: TypeAlias = Callable[[Change | None], None]
"""Called with a game's new commit, or with None if the game should be read again."""


class Stored(NamedTuple):
    """A game's state, and the receipt asked for, as of one instant."""

    state: bytes
    receipt: bytes | None


class Commit(NamedTuple):
    """One write to one game, applied whole or not at all."""

    game_id: str
    before: bytes | None
    """The state that it replaces, or None for a new game."""
    state: bytes
    entries: Sequence[bytes]
    """To append to the log."""
    receipt: tuple[bytes, bytes] | None
    """An idempotency key's digest, and what to remember of its request."""
    ttl: int
    """Seconds until the game expires."""


class Store(Protocol):
    """A store is used from one event loop. Calls made at the same time share a round trip.

    A call for many games returns a `StoreError` for each that failed. The other calls raise it.
    """

    location: str
    """Where games are kept, for people, with no password."""

    @property
    def indexes(self) -> Indexes:
        """The queues, lists and registers that it keeps beside the games."""

    @property
    def transfer(self) -> Transfer:
        """Its reads and writes in bulk, for export and import."""

    def shards(self) -> Sequence[str]:
        """A name for each part of the store that can fail alone: "" if there is only one.

        A register with such a name in braces is kept on that shard.
        """

    def shard_of(self, game_id: str) -> str:
        """The name of the shard that keeps a game."""

    async def check(self) -> list[str]:
        """Raise `StartupError` unless the store can do all that is needed. Returns any warnings."""

    async def load(
        self, lookups: Sequence[tuple[str, bytes | None]]
    ) -> Sequence[Stored | StoreError | None]:
        """Each game, with the receipt for a key's digest. None for one that is not there."""

    async def commit(self, commits: Sequence[Commit]) -> Sequence[StoreError | None]:
        """Write each game, renew its expiry and notify its subscribers: a compare-and-set.

        None for one that is written. `Conflict` for one whose state is no longer `before`, or that
        already has the receipt's key. `StoreFull` for a new game if the store is nearly full.
        """

    async def read_log(self, game_id: str, start: int, count: int) -> list[bytes]:
        """Up to `count` entries of a game's log, from number `start`, counting from 0."""

    async def delete(self, game_id: str, state: bytes = b"") -> None:
        """Remove all of a game, and notify its subscribers.

        If a state is given and the game has another, this raises `Conflict`.
        """

    def subscribe(self, game_id: str, subscriber: Subscriber) -> None:
        """Set a game's one subscriber in this process.

        It is called after every commit by any process, possibly before `commit` has returned. It
        gets None once the subscription is active, whenever a change may have been missed, and for
        a change that is not sent whole: a creation, a deletion, or a very long commit.
        """

    def unsubscribe(self, game_id: str) -> None:
        """Remove a game's subscriber."""

    async def count(self, counter: str, seconds: int, amount: int = 1) -> tuple[int, int]:
        """Add to a counter of new games that lasts so many seconds. Its value, and seconds left.

        A store that is nearly full refuses any amount but 0, as it would refuse the games.
        """

    async def ping(self) -> None:
        """Raise unless some shard answers and accepts writes. A full store passes."""

    async def close(self) -> None:
        """Close the connections, and stop the background tasks."""
