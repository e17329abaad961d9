"""A game over a WebSocket, which reconnects by itself."""

import json
import os
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Self, TypedDict, Unpack

from sevens_client import checks, errors
from sevens_client.concurrency import AsyncBackground, AsyncLock
from sevens_client.errors import SevensError
from sevens_client.generated.shapes import OpenSeats, SocketError, SocketGame
from sevens_client.request import game_path, given, to_json
from sevens_client.shapes import GameEvent, GameView

if TYPE_CHECKING:
    from sevens_client.aio.game import AsyncGame

_FATAL_CODES = ("invalid_token", "token_required", "game_not_found")
"""The refusals of a request after which the server closes the socket."""


class _MoveOptions(TypedDict, total=False):
    seat: int | None
    expected_version: int | None
    idempotency_key: str | None


@dataclass(slots=True, eq=False)
class _Request:
    id: str
    text: str
    answer: SocketGame | SocketError | None = None


class AsyncGameSocket:
    """One caller's socket on a game: views to iterate, and moves. `connect` makes it.

    A lost connection is made again, and each unanswered move is then sent again under its id.
    """

    def __init__(self, game: "AsyncGame", after: int | None, options: dict[str, Any]) -> None:
        from sevens_client import websocket

        self.events: list[GameEvent] = []
        """With `after`, the events between the view last iterated and the one before it."""
        self._library = websocket
        self._game = game
        self._sender = sender = game._sender
        self._url = sender.url_of(game_path(game.id, "/socket"))
        self._arguments = websocket.arguments(self._url, sender.timeout, sender.proxy)
        if sender.api_key and not game.token:
            self._arguments["additional_headers"]["X-API-Key"] = sender.api_key
        self._arguments |= options
        self._reader = AsyncBackground()
        self._lock = AsyncLock()
        self._socket: Any = None
        self._requests: list[_Request] = []
        self._view: GameView | None = None
        self._is_view_new = False
        self._new_events: list[GameEvent] = []
        self._after = after
        self._rolled_back_from: int | None = None
        self._opened_by: int | None = None
        self._failure: Exception | None = None

    @property
    def _is_open(self) -> bool:
        """False after a fork too, since the connection and its reader stay with the parent."""
        return self._opened_by == os.getpid()

    async def __aenter__(self) -> Self:
        if self._is_open or self._view or self._failure:
            raise RuntimeError("This socket has been used. Call connect() again.")
        self._opened_by = os.getpid()
        self._reader.start(self._stay_connected)
        try:
            await self._wait_for(lambda: self._view)
        except BaseException:
            await self.aclose()
            raise
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.aclose()

    async def aclose(self) -> None:
        """Close the socket, which also ends its iteration."""
        if self._is_open:
            self._opened_by = None
            await self._disconnect()
            await self._reader.stop()

    async def __aiter__(self) -> AsyncIterator[GameView]:
        """The view now and after each change, to the game's end. A slow reader gets the latest."""
        if not self._view:
            self._check_open()
        while await self._wait_for(self._has_new_view):
            async with self._lock:
                if not (view := self._view) or not self._has_new_view():
                    continue
                self.events, self._new_events, self._is_view_new = self._new_events, [], False
            yield await self._give_to_caller(view)
            if view["status"] == "finished":
                return

    async def deal(
        self,
        hands: Sequence[Sequence[str]] | None = None,
        *,
        open_seats: OpenSeats | None = None,
        expected_version: int | None = None,
        idempotency_key: str | None = None,
    ) -> GameView:
        """Deal the next hand, as the handle's `deal` does."""
        stacked = None if hands is None else [list(hand) for hand in hands]
        return await self._ask(
            "deal",
            idempotency_key,
            hands=stacked,
            open_seats=open_seats,
            expected_version=expected_version,
        )

    async def play(self, card: str, **options: Unpack[_MoveOptions]) -> GameView:
        """Play a card. The options are those of the handle's `play`, but for `wait`."""
        return await self._move("play", card, **options)

    async def pass_turn(self, **options: Unpack[_MoveOptions]) -> GameView:
        """Pass."""
        return await self._move("pass", None, **options)

    async def move(self, move: str, **options: Unpack[_MoveOptions]) -> GameView:
        """Make a move as a bot gives it: a card, or `"pass"`."""
        if checks.is_pass(move):
            return await self.pass_turn(**options)
        return await self.play(move, **options)

    # Requests

    async def _move(
        self,
        kind: str,
        card: str | None,
        seat: int | None = None,
        expected_version: int | None = None,
        idempotency_key: str | None = None,
    ) -> GameView:
        guards = self._game._guards(seat, expected_version, idempotency_key)
        return await self._ask(kind, idempotency_key, card=card, **guards)

    async def _ask(self, kind: str, key: str | None, **fields: object) -> GameView:
        key = checks.key_or_new(key)
        text = to_json(given(type=kind, id=key, **fields))
        backoff = self._sender.patient().backoff()
        while True:
            try:
                return await self._give_to_caller(await self._ask_once(_Request(key, text)))
            except SevensError as error:
                if error is self._failure:
                    raise
                await self._pause(backoff.delay_after(error))

    async def _ask_once(self, request: _Request) -> GameView:
        self._check_open()
        self._requests.append(request)
        try:
            async with self._lock:
                if self._socket:
                    with suppress(*self._library.FAILURES):  # It is sent on the next connection.
                        await self._socket.send(request.text)
            answered = await self._wait_for(lambda: request.answer, self._sender.timeout)
        finally:
            self._requests.remove(request)
        if not answered or not request.answer:
            self._check_open()
            await self._disconnect()
            raise errors.no_answer(self._url, TimeoutError())
        if request.answer["type"] == "error":
            raise errors.from_problem(request.answer["error"])
        return request.answer["game"]

    # The reader

    async def _stay_connected(self) -> None:
        self._backoff = self._sender.patient().backoff()
        try:
            while self._is_open:
                await self._pause(self._backoff.delay_to_resume(await self._read_connection()))
        except Exception as failure:
            self._failure = failure
            self._reader.notify()

    async def _read_connection(self) -> SevensError | None:
        """Read one connection to its end. The result is None if it worked, and was then lost."""
        refusal, is_working = None, False
        version_before = self._game.version
        try:
            async with self._library.AsyncWebSocket(**self._arguments) as socket:
                await self._send_hello(socket)
                while self._is_open:
                    message = json.loads(await socket.recv())
                    if message["type"] == "game":
                        if not is_working and message["game"]["version"] < version_before:
                            self._rolled_back_from = version_before
                        is_working, self._backoff = True, self._sender.patient().backoff()
                        await self._store_view(message)
                    elif message["type"] == "error" and (
                        message["id"] is None or message["error"]["code"] in _FATAL_CODES
                    ):
                        refusal = errors.from_problem(message["error"])
                    self._answer(message)
        except self._library.FAILURES as failure:
            if not is_working:
                return refusal or self._library.error_for(failure, self._url)
        finally:
            self._socket = None
        return refusal

    async def _send_hello(self, socket: Any) -> None:
        hello = {"type": "hello", "token": self._game.token, "after": self._after}
        async with self._lock:
            await socket.send(to_json(hello))
            for request in [*self._requests]:
                await socket.send(request.text)
            self._socket = socket

    async def _store_view(self, message: SocketGame) -> None:
        view, events = message["game"], message["events"] or []
        async with self._lock:
            self._is_view_new |= view != self._view or bool(events)
            self._view = view
            if self._after is not None:
                if view["version"] < self._after:
                    self._new_events = [e for e in self._new_events if e["seq"] <= view["version"]]
                self._new_events += events
                self._after = events[-1]["seq"] if events else min(self._after, view["version"])

    def _answer(self, message: SocketGame | SocketError) -> None:
        for request in [*self._requests]:
            if request.id == message.get("id") and not request.answer:
                request.answer = message
        self._reader.notify()

    # Both

    def _has_new_view(self) -> bool:
        """A long history comes in pages, and its view waits for the last."""
        lacks_events = (
            self._view and self._after is not None and self._after < self._view["version"]
        )
        return self._is_view_new and not lacks_events

    async def _give_to_caller(self, view: GameView) -> GameView:
        """The handle's version follows what the caller has seen, and not what has arrived."""
        known_before, self._rolled_back_from = self._rolled_back_from, None
        return await self._game._note_view(view, known_before)

    async def _wait_for(
        self, condition: Callable[[], object], seconds: float | None = None
    ) -> bool:
        """Whether the condition came true, in time and before the socket was closed."""
        await self._reader.wait_for(
            lambda: condition() or self._failure or not self._is_open, seconds
        )
        if self._is_open and self._failure and not condition():
            raise self._failure
        return self._is_open and bool(condition())

    async def _pause(self, seconds: float) -> None:
        await self._reader.wait_for(lambda: self._failure or not self._is_open, seconds)

    async def _disconnect(self) -> None:
        if socket := self._socket:
            await socket.close()

    def _check_open(self) -> None:
        if not self._is_open:
            raise RuntimeError(
                "The socket is not open in this process. Use it in `with game.connect() as socket`."
            )
        if self._failure:
            raise self._failure
