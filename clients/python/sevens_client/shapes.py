"""The types that the client returns. Responses are plain dicts, exactly as the API sends them."""

from collections.abc import Awaitable, Callable
from typing import NamedTuple, TypeAlias

from sevens_client.errors import SevensError
from sevens_client.generated import shapes

GameView: TypeAlias = shapes.Game
GameEvent: TypeAlias = shapes.Event
GameRecord: TypeAlias = shapes.Record

Bot: TypeAlias = Callable[[GameView], str]
"""From a seat's view of its turn to a card, or `"pass"`."""
AsyncBot: TypeAlias = Callable[[GameView], str | Awaitable[str]]


class MoveResult(NamedTuple):
    """What became of one move in a batch. A `Conflict` comes with a view, and no other error."""

    view: GameView | None
    error: SevensError | None
