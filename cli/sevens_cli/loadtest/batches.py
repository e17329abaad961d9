"""Collects many tables' moves into one `POST /v1/moves` request."""

from contextlib import closing
from functools import lru_cache
from itertools import count

import gevent
from gevent.event import AsyncResult
from gevent.queue import Queue

from sevens_cli.loadtest.api_client import BATCH, ApiClient, BatchMove, BatchResult
from sevens_cli.loadtest.connection import Failure
from sevens_cli.loadtest.run_state import RunState
from sevens_engine import GameView


class MoveBatcher:
    """Keeps one request in flight for every `batch_size` tables, with whatever moves are ready."""

    def __init__(self, state: RunState) -> None:
        self._state = state
        self._ready = Queue()
        self._senders = 0

    def move(self, token: str, view: GameView, move: str) -> GameView:
        """Make a move in the next batch, and wait for the game that follows."""
        if self._senders * self._state.options.batch_size < len(self._state.tables):
            self._senders += 1
            self._state.background_tasks.spawn(self._send_batches)
        game_id, version = view["id"], view["version"]
        entry = {"game_id": game_id, "token": token, "move": move, "expected_version": version}
        tries = count()
        return self._state.retry(lambda: self._try(entry, is_repeat=next(tries) > 0))

    def _try(self, entry: BatchMove, is_repeat: bool) -> GameView:
        future = AsyncResult()
        self._ready.put((entry, future))
        result: BatchResult = future.get()
        error = result.error
        # A batch has no idempotency key. A stale repeat shows that the first try was applied.
        if result.game and (not error or (is_repeat and error.code == "stale_version")):
            return result.game
        if error:
            failure = Failure(error.status, error.code, error.detail)
        else:
            failure = Failure(200, "bad_answer", "A move of a batch got no result.")
        self._state.count_error(BATCH, failure)
        raise failure

    def _send_batches(self) -> None:
        with closing(ApiClient(self._state)) as client:
            while self._ready.peek():
                gevent.sleep(0)  # The tables that were just answered choose their moves first.
                if size := min(self._ready.qsize(), self._state.options.batch_size):
                    self._send(client, [self._ready.get() for _ in range(size)])

    def _send(self, client: ApiClient, batch: list[tuple[BatchMove, AsyncResult]]) -> None:
        try:
            results = iter(client.move_many([entry for entry, _ in batch]))
        except Failure as failure:
            for _, future in batch:
                future.set_exception(failure)
        else:
            for _, future in batch:
                future.set(next(results, BatchResult(None, None)))


batcher_of = lru_cache(maxsize=1)(MoveBatcher)
"""The batcher that the tables of a run share."""
