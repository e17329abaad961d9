"""A seat or a spectator on a game's WebSocket. It has the methods of `ApiClient` that they use."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from time import perf_counter
from typing import Any, cast
from uuid import uuid4

import gevent
import msgspec
from gevent.queue import Queue

from sevens_cli.loadtest.api_client import can_act, move_request
from sevens_cli.loadtest.connection import Connection, Failure, Problem, decode, transport_errors
from sevens_cli.loadtest.run_state import RunState
from sevens_engine import GameView


class _Message(msgspec.Struct):
    id: str | None
    game: GameView | None = None
    error: Problem | None = None


class SocketClient:
    """Connects for each game, and again after a failure. A retry has its request's id."""

    def __init__(self, state: RunState, sent_at: dict[int, float]) -> None:
        self._state, self._sent_at, self._connection = state, sent_at, Connection(state.options.url)
        self._socket: Any = None
        self._view: Any = None

    def wait_for_turn(self, game_id: str, token: str) -> GameView:
        """The seat's view, once it can move or the game is over."""
        return self._state.retry(lambda: self._follow(game_id, token, can_act))

    def move(self, token: str, view: GameView, move: str) -> GameView:
        """Make a move, and then wait for the seat's next turn."""
        action, body = move_request(view, move)
        request = {"type": action, "id": str(uuid4()), **body}
        self._state.retry(lambda: self._ask(view["id"], token, request))
        return self.wait_for_turn(view["id"], token)

    def watch(self, game_id: str, after: int) -> GameView:
        """A spectator's view, once its version is past `after`."""
        view = self._state.retry(lambda: self._follow(game_id, "", lambda v: v["version"] > after))
        self._state.count_request("WS game", self._sent_at.get(after, 0))
        return view

    def close(self) -> None:
        if self._socket:
            self._reader.kill()
            self._socket.close(timeout=0)
            self._socket.shutdown()
        self._socket = self._view = None

    def _follow(self, game_id: str, token: str, done: Callable[[Any], bool]) -> GameView:
        if not self._view or self._view["id"] != game_id:
            self.close()
            self._ask(game_id, token, {"type": "hello", "token": token or None})
        with self._counting_failure("WS game", None):
            while not done(self._view):
                self._receive()
        return cast(GameView, self._view)

    def _ask(self, game_id: str, token: str, request: dict[str, Any]) -> None:
        if request["type"] != "hello":
            self._follow(game_id, token, bool)  # It connects again, if it has to.
        route, sent_at = f"WS {request['type']}", perf_counter()
        with self._counting_failure(route, self._state.options.timeout):
            if not self._socket:
                self._socket = self._connection.open_socket(f"/v1/games/{game_id}/socket")
                self._inbox, self._reader = Queue(), gevent.spawn(self._read)
            self._socket.send(msgspec.json.encode(request))
            while self._receive() != request.get("id"):
                pass
        self._state.count_request(route, sent_at)

    @contextmanager
    def _counting_failure(self, route: str, seconds: int | None) -> Iterator[None]:
        try:
            with transport_errors(seconds):
                yield
        except Failure as failure:
            self.close()
            self._state.count_failure(route, failure)
            raise

    def _read(self) -> None:
        """Read all the time, so that pings are answered while the seat thinks."""
        try:
            while text := self._socket.recv():
                self._inbox.put(text)
            self._inbox.put(ConnectionError("the service closed the socket"))
        except Exception as error:
            self._inbox.put(error)

    def _receive(self) -> str | None:
        """Take the next message's view, and return the id of the request that it answers."""
        if isinstance(text := self._inbox.get(), Exception):
            raise text
        message = decode(text, _Message)
        if message.error:
            raise Failure(message.error.status, message.error.code, message.error.detail)
        self._view = message.game or self._view
        return message.id
