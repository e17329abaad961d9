"""What the terminal needs of a game, wherever the game is kept."""

from typing import NamedTuple, Protocol

from sevens_engine import GameView, Record
from sevens_engine.shapes import HandResultView, OccupantView


class News(NamedTuple):
    """The part of an event that a player is told."""

    type: str
    seat: int | None
    card: str | None = None
    timed_out: bool = False
    result: HandResultView | None = None
    occupant: OccupantView | None = None


class Table(Protocol):
    """A game, from the player's seat."""

    def look(self) -> tuple[list[News], GameView]:
        """What has happened since the last look, and where that leaves the game."""

    def wait(self) -> None:
        """Return when someone else has done something."""

    def deal(self) -> None:
        """Deal the next hand."""

    def move(self, move: str) -> None:
        """Play a card or pass. Raises `Illegal`, with the reason."""

    def rematch(self) -> None:
        """Go on to a new game with the same players."""

    def record(self) -> Record:
        """The finished hands."""
