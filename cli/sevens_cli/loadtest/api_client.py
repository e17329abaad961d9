"""The load test's API client. It retries with idempotency keys, and times every request."""

from collections.abc import Callable, Mapping
from time import perf_counter
from typing import Any, TypeVar
from uuid import uuid4

import msgspec

from sevens_cli.loadtest.connection import Connection, Failure, Problem
from sevens_cli.loadtest.run_state import RunState
from sevens_engine import GameView, Record

T = TypeVar("T")
Headers = Mapping[str, str]
BatchMove = dict[str, object]

LONGEST_WAIT_SECONDS = 30

BATCH = "POST /v1/moves"
RECORD = "GET /v1/games/{game_id}/record"


class Created(msgspec.Struct):
    game: GameView
    host_token: str
    seat_tokens: list[str | None]


class BatchResult(msgspec.Struct):
    game: GameView | None
    error: Problem | None


class _BatchResults(msgspec.Struct):
    results: list[BatchResult]


class ApiClient:
    """One client, on its own connection.

    With `latest_move_at`, each read and move long-polls for the seat's turn. Such a request is
    timed from the move that ended its wait, so the other seats' turns do not count as latency.
    """

    def __init__(self, state: RunState, latest_move_at: Callable[[], float] | None = None) -> None:
        self._state = state
        self._latest_move_at = latest_move_at
        self._wait = "?wait" if latest_move_at else ""
        self._connection = Connection(state.options.url)

    def create(self, body: Mapping[str, object]) -> Created:
        key = self._state.api_key
        headers = {"Idempotency-Key": str(uuid4())} | ({"X-API-Key": key} if key else {})
        return self._call("POST /v1/games", Created, "", body, headers)

    def get_game(self, game_id: str, token: str) -> GameView:
        route = "GET /v1/games/{game_id}" + self._wait
        return self._call(route, GameView, game_id, None, _bearer(token))

    def move(self, token: str, view: GameView, move: str) -> GameView:
        action, card = ("pass", {}) if move == "pass" else ("play", {"card": move})
        route = "POST /v1/games/{game_id}/" + action + self._wait
        body = {**card, "expected_version": view["version"]}
        headers = _bearer(token) | {"Idempotency-Key": str(uuid4())}
        return self._call(route, GameView, view["id"], body, headers)

    def record(self, game_id: str, token: str) -> Record:
        return self._call(RECORD, Record, game_id, None, _bearer(token))

    def move_many(self, moves: list[BatchMove]) -> list[BatchResult]:
        """One try at a batch. Raises `Failure`, and each table sends its own move again."""
        return self._send(BATCH, _BatchResults, "", {"moves": moves}, {}).results

    def close(self) -> None:
        self._connection.close()

    def _call(self, route: str, shape: type[T], *request: Any) -> T:
        return self._state.retry(lambda: self._send(route, shape, *request))

    def _send(self, route: str, shape: type[T], game_id: str, body: object, headers: Headers) -> T:
        timeout = self._state.options.timeout
        wait = min(timeout, LONGEST_WAIT_SECONDS) if route.endswith("?wait") else 0
        target = route.format(game_id=game_id) + (f"={wait}" if wait else "")
        sent_at = perf_counter()
        try:
            answer = self._connection.send(target, shape, timeout + wait, body, headers)
        except Failure as failure:
            self._state.count_failure(route, failure)
            raise
        seconds: float | None = perf_counter() - sent_at
        if wait and self._latest_move_at:
            released_at = max(sent_at, self._latest_move_at())
            seconds = perf_counter() - released_at if _ends_a_wait(answer) else None
        self._state.count_request(route, seconds, self._connection.bytes_read)
        return answer


def _ends_a_wait(view: object) -> bool:
    """Whether a long poll returned because the seat can act, and not because it timed out."""
    return isinstance(view, dict) and view["turn"] in (None, view["you"])


def _bearer(token: str) -> dict[str, str]:
    return {"Authorization": f"Bearer {token}"}
