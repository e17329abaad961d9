"""The load test's API client. It retries with idempotency keys, and times every request."""

from collections.abc import Callable, Mapping
from time import perf_counter
from typing import TypeVar
from uuid import uuid4

import msgspec

from sevens_cli.loadtest import routes
from sevens_cli.loadtest.config import API_KEY_VARIABLE
from sevens_cli.loadtest.connection import Connection, Failure, Problem
from sevens_cli.loadtest.routes import Route
from sevens_cli.loadtest.run_state import RunState
from sevens_engine import GameView, Record

T = TypeVar("T")

LONGEST_WAIT_SECONDS = 30


class Created(msgspec.Struct):
    game: GameView
    host_token: str
    seat_tokens: list[str | None]


class BatchMove(msgspec.Struct):
    game_id: str
    token: str
    move: str
    expected_version: int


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
        self._connection = Connection(state.config.url)

    def create(self, options: Mapping[str, object]) -> Created:
        key = self._state.api_key
        headers = {"Idempotency-Key": str(uuid4())} | ({"X-API-Key": key} if key else {})

        def attempt() -> Created:
            try:
                return self._send(routes.CREATE, "", Created, options, headers)
            except Failure as failure:
                if failure.code == "invalid_api_key":
                    cause = "refused the API key" if key else "wants an API key"
                    self._state.abort(f"The service {cause}. Put one in {API_KEY_VARIABLE}.")
                raise

        return self._state.retry(attempt)

    def get_game(self, game_id: str, token: str) -> GameView:
        return self._call(self._polling(routes.GET_GAME), game_id, GameView, None, _bearer(token))

    def move(self, token: str, view: GameView, move: str) -> GameView:
        route, card = (routes.PASS, {}) if move == "pass" else (routes.PLAY, {"card": move})
        body = {**card, "expected_version": view["version"]}
        headers = _bearer(token) | {"Idempotency-Key": str(uuid4())}
        return self._call(self._polling(route), view["id"], GameView, body, headers)

    def record(self, game_id: str, token: str) -> Record:
        return self._call(routes.RECORD, game_id, Record, None, _bearer(token))

    def move_many(self, moves: list[BatchMove]) -> list[BatchResult]:
        """One try at a batch. Raises `Failure`, and each table sends its own move again."""
        return self._send(routes.BATCH, "", _BatchResults, {"moves": moves}, {}).results

    def close(self) -> None:
        self._connection.close()

    def _polling(self, route: Route) -> Route:
        return route.waiting() if self._latest_move_at else route

    def _call(
        self, route: Route, game_id: str, shape: type[T], body: object, headers: Mapping[str, str]
    ) -> T:
        return self._state.retry(lambda: self._send(route, game_id, shape, body, headers))

    def _send(
        self, route: Route, game_id: str, shape: type[T], body: object, headers: Mapping[str, str]
    ) -> T:
        timeout = self._state.config.timeout
        wait = min(timeout, LONGEST_WAIT_SECONDS) if route.waits else 0
        path = route.path.format(game_id=game_id) + (f"={wait}" if wait else "")
        sent_at = perf_counter()
        try:
            answer = self._connection.send(route.method, path, shape, timeout + wait, body, headers)
        except Failure as failure:
            self._state.count_failure(route, failure)
            raise
        seconds: float | None = perf_counter() - sent_at
        if wait and self._latest_move_at:
            released_at = max(sent_at, self._latest_move_at())
            seconds = perf_counter() - released_at if _ends_a_wait(answer) else None
        self._state.count_answer(route, seconds, self._connection.bytes_read)
        return answer


def _ends_a_wait(view: object) -> bool:
    """Whether a long poll returned because the seat can act, and not because it timed out."""
    return isinstance(view, dict) and view["turn"] in (None, view["you"])


def _bearer(token: str) -> dict[str, str]:
    return {"Authorization": f"Bearer {token}"}
