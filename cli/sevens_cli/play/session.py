"""The interface through which the game loop plays, locally or on a server."""

from collections.abc import Sequence
from typing import Protocol

from sevens_engine import GameView, Record
from sevens_engine.events import EventView


class Session(Protocol):
    """The player's seat in a game, and in its rematches."""

    can_fill_seats: bool
    """Whether this is a rematch whose empty seats the player may give to bots."""

    def poll(self) -> tuple[Sequence[EventView], GameView]:
        """The events since the last poll, and the view after them."""

    def wait(self, seconds: float | None = None) -> bool:
        """Return when another seat has done something, or with False after so long."""

    def deal(self) -> None:
        """Deal the next hand, with bots in any empty seats that the player may fill."""

    def move(self, move: str) -> None:
        """Play a card or pass. Raises `Illegal`, with the reason."""

    def resign(self) -> None:
        """Give the game up."""

    def rematch(self) -> None:
        """Go on to a new game with the same players."""

    def record(self) -> Record:
        """The finished hands."""
