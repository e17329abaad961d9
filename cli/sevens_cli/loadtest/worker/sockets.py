"""A seat or a spectator on a game's WebSocket, with the methods of `HttpClient` that they use."""

import asyncio
import ssl
from collections.abc import Callable
from functools import cache
from time import perf_counter
from typing import Any, TypedDict, cast
from urllib.parse import urlsplit
from uuid import uuid4

import msgspec

from sevens_cli.loadtest.worker.games import can_act, move_request
from sevens_cli.loadtest.worker.http import decode
from sevens_cli.loadtest.worker.run_state import RunState
from sevens_client.errors import from_problem
from sevens_client.generated.shapes import Game, Problem
from sevens_client.websocket import AsyncWebSocket

_tls = cache(ssl.create_default_context)


class _Message(TypedDict, total=False):
    id: str | None
    game: Game
    error: Problem


class SocketClient:
    """Connects for each game, and again after a failure. A retry has its request's id."""

    def __init__(self, state: RunState, sent_at: dict[int, float]) -> None:
        self._state, self._sent_at = state, sent_at
        self._socket: Any = None
        self._view: Any = None

    async def follow(self, game_id: str, token: Any, after: int | None = None) -> Game:
        done = can_act if after is None else lambda view: view["version"] > after
        view = await self._follow(game_id, token, done)
        if after:
            self._state.count_request("WS game", self._sent_at.get(after, 0))
        return view

    async def move(self, token: str, view: Game, move: str) -> Game:
        action, body = move_request(view, move)
        request = {"type": action, "id": str(uuid4()), **body}
        return await self._follow(view["id"], token, bool, request)

    async def aclose(self) -> None:
        socket, self._socket, self._view = self._socket, None, None
        if socket:
            await socket.close()

    async def _follow(
        self, game_id: str, token: str, done: Callable[[Any], bool], request: Any = None
    ) -> Game:
        """Connect if need be, send any request, and return the first view that is `done`."""
        if not self._view or self._view["id"] != game_id:
            await self.aclose()

        async def attempt() -> Game:
            try:
                if not self._view:
                    await self._ask(game_id, {"type": "hello", "token": token or None})
                if request:
                    await self._ask(game_id, request)
                while not done(self._view):
                    await self._receive()
            except Exception:
                await self.aclose()
                raise
            return cast(Game, self._view)

        kind = request["type"] if request else "game" if self._view else "hello"
        return await self._state.retry(f"WS {kind}", attempt)

    async def _ask(self, game_id: str, request: dict[str, Any]) -> None:
        sent_at = perf_counter()
        async with asyncio.timeout(self._state.options.timeout):
            self._socket = self._socket or await self._open(game_id)
            await self._socket.send(msgspec.json.encode(request), text=True)
            while await self._receive() != request.get("id"):
                pass
        self._state.count_request(f"WS {request['type']}", sent_at)

    async def _receive(self) -> str | None:
        """Take the next message's view, and return the id of the request that it answers."""
        message = decode(await self._socket.recv(decode=False), _Message)
        if "error" in message:
            raise from_problem(message["error"])
        self._view = message.get("game", self._view)
        return message.get("id")

    def _open(self, game_id: str) -> AsyncWebSocket:
        """A new WebSocket, with the same certificates, headers and proxy as a request."""
        url, headers, proxy = urlsplit(self._state.url), {**self._state.headers}, self._state.proxy
        headers.pop("Connection", None)
        is_secure, host = url.scheme == "https", headers.pop("Host", url.netloc)
        target: Any = {"host": url.hostname, "port": url.port or (443 if is_secure else 80)}
        return AsyncWebSocket(
            f"{'wss' if is_secure else 'ws'}://{host}{url.path}/v1/games/{game_id}/socket",
            additional_headers=headers,
            ssl=_tls() if is_secure else None,
            compression=None,
            ping_interval=None,
            open_timeout=None,
            close_timeout=0,
            **{"proxy": proxy} if proxy else {"proxy": None, **target},
        )
