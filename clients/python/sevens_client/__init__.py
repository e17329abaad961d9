"""A Python client for the Sevens service.

    game = Sevens(url).create_game(seats=[{}, {"bot": "expert"}], auto_deal=True)
    final_view = game.seat(0).run(bot)

`AsyncSevens` has the same methods, to await. `sevens_client.generated` has the bare operations.
"""

from sevens_client.aio.game import AsyncGame
from sevens_client.aio.sevens import AsyncSevens
from sevens_client.aio.socket import AsyncGameSocket
from sevens_client.errors import (
    Conflict,
    ConnectionFailed,
    Forbidden,
    InvalidRequest,
    NotFound,
    RateLimited,
    SevensError,
    Unauthorized,
    Unavailable,
)
from sevens_client.generated.sync.game import Game
from sevens_client.generated.sync.sevens import Sevens
from sevens_client.generated.sync.socket import GameSocket
from sevens_client.shapes import (
    AsyncBot,
    Bot,
    CreationResult,
    GameEvent,
    GameRecord,
    GameView,
    MoveResult,
    RecordResult,
)

__all__ = [
    "AsyncBot",
    "AsyncGame",
    "AsyncGameSocket",
    "AsyncSevens",
    "Bot",
    "Conflict",
    "ConnectionFailed",
    "CreationResult",
    "Forbidden",
    "Game",
    "GameEvent",
    "GameRecord",
    "GameSocket",
    "GameView",
    "InvalidRequest",
    "MoveResult",
    "NotFound",
    "RateLimited",
    "RecordResult",
    "Sevens",
    "SevensError",
    "Unauthorized",
    "Unavailable",
]
