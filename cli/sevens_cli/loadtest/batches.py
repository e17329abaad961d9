"""Gathering many tables' moves into one request."""

from itertools import count

import gevent
from gevent.event import AsyncResult
from gevent.queue import Queue

from sevens_cli.loadtest import routes
from sevens_cli.loadtest.caller import BatchMove, BatchResult, Caller
from sevens_cli.loadtest.connection import Failure
from sevens_cli.loadtest.room import Room
from sevens_engine import GameView


class Batches:
    """Keeps one request under way for every `batch_size` tables, with whatever moves are ready."""

    def __init__(self, room: Room) -> None:
        self._room = room
        self._ready = Queue()
        self._senders = 0

    def move(self, token: str, view: GameView, move: str) -> GameView:
        """Make a move in the next batch, and wait for the game that follows."""
        if self._senders * self._room.plan.batch_size < len(self._room.tables):
            self._senders += 1
            self._room.helpers.spawn(self._send_batches)
        entry = BatchMove(view["id"], token, move, view["version"])
        tries = count()
        return self._room.persist(lambda: self._try(entry, is_repeat=next(tries) > 0))

    def _try(self, entry: BatchMove, is_repeat: bool) -> GameView:
        promise = AsyncResult()
        self._ready.put((entry, promise))
        result: BatchResult = promise.get()
        error = result.error
        # A batch has no idempotency key. A repeat that is stale shows that the first try landed.
        if result.game and (not error or (is_repeat and error.code == "stale_version")):
            return result.game
        if error:
            failure = Failure(error.status, error.code, error.detail)
        else:
            failure = Failure(200, "bad_answer", "A move of a batch got no result.")
        self._room.count_error(routes.BATCH, failure)
        raise failure

    def _send_batches(self) -> None:
        caller = Caller(self._room)
        try:
            while self._ready.peek():
                gevent.sleep(0)  # The tables that were just answered choose their moves first.
                if size := min(self._ready.qsize(), self._room.plan.batch_size):
                    self._send(caller, [self._ready.get() for _ in range(size)])
        finally:
            caller.hang_up()

    def _send(self, caller: Caller, batch: list[tuple[BatchMove, AsyncResult]]) -> None:
        try:
            results = iter(caller.move_many([entry for entry, _ in batch]))
        except Failure as failure:
            for _, promise in batch:
                promise.set_exception(failure)
        else:
            for _, promise in batch:
                promise.set(next(results, BatchResult(None, None)))
