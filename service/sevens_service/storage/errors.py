"""The ways in which a store fails. The API turns each into an HTTP problem."""


class StoreError(Exception):
    """The base of the errors below."""


class Conflict(StoreError):
    """A commit lost its compare-and-set, and wrote nothing."""


class StoreUnavailable(StoreError):
    """The store did not answer, so a write may or may not have been applied.

    The message is for the log alone.
    """


class StoreFull(StoreError):
    """The store refused a write for lack of room, and wrote nothing."""


class GameDamaged(StoreError):
    """A game's stored bytes are not what was written."""


class GameTooNew(StoreError):
    """A game was stored by a newer release. The message completes "This game ..."."""
