"""The handlers that keep games going and lists small."""

import asyncio

from sevens_engine.events import Millis
from sevens_service.clock import Clock
from sevens_service.games.game import Game
from sevens_service.games.indexing import LIST_CLEANUP, TIMERS
from sevens_service.storage import Indexes, Task


class Timers:
    """Time-outs and timed starts. Reading the game has done them, so this only finds the next."""

    queue = TIMERS
    poll_seconds = 0.4
    lease_seconds = 2.0  # With the poll, it is under the 5 s after which a turn starts again.
    concurrency = 200

    def __init__(self, clock: Clock) -> None:
        self._clock = clock

    async def handle(self, task: Task, game: Game | None) -> Millis | None:
        timer = game.next_timer() if game else None
        return timer and max(timer, self._clock() + 100)


class ListCleanup:
    """Takes a game out of its lists once it has expired or been deleted."""

    queue = LIST_CLEANUP
    poll_seconds = 2.0
    lease_seconds = 10.0
    concurrency = 50

    def __init__(self, indexes: Indexes, clock: Clock) -> None:
        self._indexes = indexes
        self._clock = clock

    async def handle(self, task: Task, game: Game | None) -> Millis | None:
        if game:
            # An operator can keep a game past its time, as with Redis's PERSIST.
            now = self._clock()
            return max(game.expires_at, now + 1000 + (now - game.expires_at))
        entries = (note.split(":") for note in task.notes.split())
        await asyncio.gather(*(self._indexes.remove(name, entry) for name, entry in entries))
        return None
