"""The load test's API client. It retries with idempotency keys, and times every request."""

from time import perf_counter
from typing import Any, cast
from uuid import uuid4

import msgspec

from sevens_cli.loadtest.connection import Connection, Failure, Problem
from sevens_cli.loadtest.run_state import RunState, T
from sevens_engine import GameView, Record

LONGEST_WAIT_SECONDS = 30
GAME = "/v1/games/{game_id}"
BATCH, RECORD = "POST /v1/moves", f"GET {GAME}/record"


class Created(msgspec.Struct):
    game: GameView
    host_token: str
    seat_tokens: list[str | None]


class BatchResult(msgspec.Struct):
    game: GameView | None
    error: Problem | None


class BatchResults(msgspec.Struct):
    results: list[BatchResult]


class ApiClient:
    """One client, on its own connection.

    With `sent_at`, the time of the move that followed each version of the game, reads and moves
    are long polls. One is timed from the move that ended its wait, so that no turn is latency.
    """

    def __init__(self, state: RunState, sent_at: dict[int, float] | None = None) -> None:
        self._state, self._sent_at = state, sent_at
        self._connection = Connection(state.options.url)
        self.close = self._connection.close

    def create(self, body: object) -> Created:
        key = {"X-API-Key": self._state.api_key} if self._state.api_key else {}
        return self._call("POST /v1/games", Created, body, {"Idempotency-Key": str(uuid4())} | key)

    def wait_for_turn(self, game_id: str, token: str) -> GameView:
        return self._call(f"GET {GAME}?wait", GameView, None, _bearer(token), game_id)

    def move(self, token: str, view: GameView, move: str) -> GameView:
        action, body = move_request(view, move)
        route = f"POST {GAME}/{action}{'' if self._sent_at is None else '?wait'}"
        headers = _bearer(token) | {"Idempotency-Key": str(uuid4())}
        return self._call(route, GameView, body, headers, view["id"])

    def watch(self, game_id: str, after: int) -> GameView:
        """A spectator's view, once its version is past `after` or the wait is over."""
        return self._call(f"GET {GAME}?after&wait", GameView, None, {}, game_id, after)

    def record(self, game_id: str, token: str) -> Record:
        return self._call(RECORD, Record, None, _bearer(token), game_id)

    def send(
        self, route: str, shape: Any, body: object, headers: Any, game_id: str = "", after: int = 0
    ) -> Any:
        """One try at a request, whose answer has this shape. Raises `Failure`."""
        timeout, since = self._state.options.timeout, perf_counter()
        wait = min(timeout, LONGEST_WAIT_SECONDS) if route.endswith("wait") else 0
        target = route.replace("after", f"after={after}").replace("wait", f"wait={wait}")
        target = target.format(game_id=game_id)
        try:
            answer, size = self._connection.send(target, shape, timeout + wait, body, headers)
        except Failure as failure:
            self._state.count_failure(route, failure)
            raise
        if wait and self._sent_at is not None:
            timed_out = answer["version"] <= after if after else not can_act(answer)
            moved_at = self._sent_at.get(after or max(self._sent_at, default=0), 0)
            since = 0 if timed_out else max(since, moved_at)
        self._state.count_request(route, since, size)
        return answer

    def _call(self, route: str, shape: type[T], *request: Any) -> T:
        return self._state.retry(lambda: cast(T, self.send(route, shape, *request)))


def move_request(view: GameView, move: str) -> tuple[str, dict[str, object]]:
    """`play` or `pass`, and the fields of that request."""
    action, card = ("pass", {}) if move == "pass" else ("play", {"card": move})
    return action, {**card, "expected_version": view["version"]}


def can_act(view: GameView) -> bool:
    """Whether a seat's wait is over, since it is on turn or the game has ended."""
    return view["turn"] in (None, view["you"])


def _bearer(token: str) -> dict[str, str]:
    return {"Authorization": f"Bearer {token}"}
