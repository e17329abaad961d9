"""The tasks that keep games going and lists small."""

import asyncio

from sevens_engine.events import Millis
from sevens_service.background.queue_worker import Queue
from sevens_service.clock import Clock
from sevens_service.games.game import Game
from sevens_service.games.indexing import ARCHIVING, LIST_CLEANUP
from sevens_service.storage import Indexes, Task


def timers(name: str, clock: Clock) -> Queue:
    """Time-outs and timed starts. Loading the game has done them, so a task only finds the next."""

    async def find_next(task: Task, game: Game | None) -> Millis | None:
        timer = game.next_timer() if game else None
        return timer and max(timer, clock() + 100)

    return Queue(name, 2, find_next)  # The lease is under the 5 s after which a turn starts again.


def list_cleanup(indexes: Indexes, clock: Clock) -> Queue:
    """Takes a game out of its lists once it has expired or been deleted."""

    async def clean_up(task: Task, game: Game | None) -> Millis | None:
        if game:
            # An operator can keep a game past its time, as with Redis's PERSIST.
            now = clock()
            if game.pending_result:  # A store that fails over may have lost its task.
                await indexes.enqueue(ARCHIVING, game.id, now, game.version, now, ())
            return max(game.expires_at, now + 1000 + (now - game.expires_at))
        entries = (note.split(":") for note in task.notes.split())
        await asyncio.gather(*(indexes.remove(name, entry) for name, entry in entries))
        return None

    return Queue(LIST_CLEANUP, 10, clean_up)
