"""Collects many tables' moves into one `POST /v1/moves` request."""

from contextlib import closing
from itertools import count, zip_longest

import gevent
from gevent.event import AsyncResult
from gevent.queue import Queue

from sevens_cli.loadtest.api_client import BATCH, ApiClient, BatchResult, BatchResults
from sevens_cli.loadtest.connection import Failure, Problem
from sevens_cli.loadtest.run_state import RunState
from sevens_engine import GameView


class MoveBatcher:
    """Keeps one request in flight for every `batch_size` tables, with whatever moves are ready."""

    def __init__(self, state: RunState) -> None:
        self._state, self._ready, self._senders = state, Queue(), 0

    def move(self, token: str, view: GameView, move: str) -> GameView:
        """Make a move in the next batch, and wait for the game that follows."""
        if self._senders * self._state.options.batch_size < len(self._state.tables):
            self._senders += 1
            self._state.background_tasks.spawn(self._send_batches)
        game_id, version = view["id"], view["version"]
        entry = {"game_id": game_id, "token": token, "move": move, "expected_version": version}
        tries = count()
        return self._state.retry(lambda: self._try(entry, is_repeat=next(tries) > 0))

    def _try(self, entry: object, is_repeat: bool) -> GameView:
        future = AsyncResult()
        self._ready.put((entry, future))
        result: BatchResult | Failure = future.get()
        if isinstance(result, Failure):
            raise result
        error = result.error
        # A batch has no idempotency key. A stale repeat shows that the first try was applied.
        if result.game and (not error or (is_repeat and error.code == "stale_version")):
            return result.game
        error = error or Problem(200, "bad_answer", "A move of a batch got no result.")
        failure = Failure(error.status, error.code, error.detail)
        self._state.count_error(failure.code, failure.detail, BATCH)
        raise failure

    def _send_batches(self) -> None:
        with closing(ApiClient(self._state)) as client:
            while self._ready.peek():
                gevent.sleep(0)  # The tables that were just answered choose their moves first.
                if size := min(self._ready.qsize(), self._state.options.batch_size):
                    moves, futures = zip(*(self._ready.get() for _ in range(size)), strict=True)
                    try:
                        results = client.send(BATCH, BatchResults, {"moves": moves}, {}).results
                    except Failure as failure:
                        results = [failure] * size
                    for future, result in zip_longest(futures, results[:size]):
                        future.set(result or BatchResult(None, None))
