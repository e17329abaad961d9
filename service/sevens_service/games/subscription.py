"""A subscription to one game, which needs no read for a commit made by this process."""

from typing import Protocol

from sevens_service.games.game import Game
from sevens_service.storage import TAG_BYTES, Change, StoreError, StoreUnavailable

REMEMBERED_TAGS = 8


class Observer(Protocol):
    """Whoever follows a game through the repository."""

    def committed(self, game: Game) -> None:
        """This process has stored this game. Nobody may change the object from now on."""

    def changed(self) -> None:
        """The stored game may have changed in some other way, so it should be read again."""


class Subscription:
    """Passes a store's notifications to an observer, less those that it already knows of."""

    __slots__ = ("_known_tags", "_observer")

    def __init__(self, observer: Observer) -> None:
        self._observer = observer
        self._known_tags: tuple[bytes, ...] = ()

    def notify(self, change: Change | None) -> None:
        """The store's subscriber."""
        tag = change.state[:TAG_BYTES] if change else b""
        if tag not in self._known_tags:
            if tag:
                self.expect(tag)
            self._observer.changed()

    def expect(self, state: bytes) -> None:
        """Note a state that is about to be committed, as its notification may outrun the reply."""
        self._known_tags = (*self._known_tags[1 - REMEMBERED_TAGS :], state[:TAG_BYTES])

    def conclude(self, game: Game, state: bytes, written: bool | StoreError) -> None:
        """Note how the commit of an expected state ended."""
        if written is True:
            self._observer.committed(game)
            return
        self._known_tags = tuple(tag for tag in self._known_tags if tag != state[:TAG_BYTES])
        if isinstance(written, StoreUnavailable):  # It may have been applied all the same.
            self._observer.changed()
