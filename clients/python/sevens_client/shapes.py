"""The types that the client returns. Responses are plain dicts, exactly as the API sends them."""

from collections.abc import Awaitable, Callable
from typing import Generic, NamedTuple, TypeAlias, TypeVar

from sevens_client.errors import SevensError
from sevens_client.generated import shapes

Handle = TypeVar("Handle")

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


class CreationResult(NamedTuple, Generic[Handle]):
    """What became of one game in `create_games`: its host's handle, or else an error."""

    game: Handle | None
    error: SevensError | None


class RecordResult(NamedTuple):
    """One game's record in `get_records`, or else an error."""

    record: GameRecord | None
    error: SevensError | None
