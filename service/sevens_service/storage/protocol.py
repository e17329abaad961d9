"""What the service needs of a store."""

from collections.abc import Sequence
from contextlib import AbstractContextManager
from typing import NamedTuple, Protocol

from sevens_service.storage.errors import StoreError
from sevens_service.storage.watches import Watch


class Stored(NamedTuple):
    """A game's state, and the receipt asked for, as of one instant."""

    state: bytes
    receipt: bytes | None


class Commit(NamedTuple):
    """One write to one game, applied whole or not at all."""

    game_id: str
    before: bytes | None
    """The state that it replaces, or none for a new game."""
    state: bytes
    """Unlike that of any other commit."""
    entries: Sequence[bytes]
    """To append to the log."""
    receipt: tuple[bytes, bytes] | None
    """An idempotency key's digest, and what to remember of its request."""


class Store(Protocol):
    """Calls for many games give each its own `StoreError` on failure. The others raise it."""

    location: str
    """Where games are kept, for people, with no password."""

    def check(self) -> None:
        """Raise `StartupError` unless the store can be used."""

    def load(self, lookups: Sequence[tuple[str, bytes | None]]) -> list[Stored | StoreError | None]:
        """Each game, with the receipt for a key's digest. None for one that is not there."""

    def commit(self, commits: Sequence[Commit], ttl: int) -> list[bool | StoreError]:
        """Write each game, renew its expiry and notify its watches.

        False for one whose state is no longer `before`, or that already has the receipt's key.
        """

    def read_log(self, game_id: str, start: int, count: int) -> list[bytes]:
        """Up to `count` entries of a game's log, from number `start`, counting from 0."""

    def delete(self, game_id: str) -> None:
        """Remove all of a game, and notify its watches."""

    def watch(self, game_id: str) -> AbstractContextManager[Watch]:
        """A watch that is notified once it is listening, and then after every change."""

    def count(self, counter: str, seconds: int) -> tuple[int, int]:
        """Add one to a counter that lasts so many seconds. Its value, and its seconds left."""

    def ping(self) -> None:
        """Raise unless the store answers."""

    def close(self) -> None:
        """Let go of connections and threads."""
